"""Loads picture files as upright 8-bit BGR, and saves them."""

import contextlib
import importlib
import io
import struct
import warnings
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import cv2
import numpy as np

from cakeref.message import Message
from cakeref.sources import limits
from cakeref.sources.files import open_file
from cakeref.sources.frame import Frame, Image, Orientation
from cakeref.sources.source import Source, SourceError, SourceKind
from cakeref.storage import too_large, write_atomically

if TYPE_CHECKING:
    from PIL.Image import Image as PillowImage
    from PIL.ImageCms import ImageCmsTransform
    from PIL.ImageFile import ImageFile

# PIL.Image.open is not used, because it refuses the largest phone photographs unless a process-wide limit is raised,
# and it reports a picture that is cut off early as an unknown format.
_PILLOW_PLUGINS = ("Jpeg", "Png", "WebP", "Tiff", "Gif", "Bmp", "Avif")
_PREFIX_BYTES = 16  # Pillow recognises a format by this many bytes.
_DECODING_ERRORS = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
_ORIENTATION, _EXIF, _DATE, _DATE_TAKEN, _SUBSECONDS = 0x0112, 0x8769, 0x0132, 0x9003, 0x9291
_OFFSET, _OFFSET_TAKEN = 0x9010, 0x9011
_JPEG_END = b"\xff\xd9"
_ORIENTATIONS = {
    2: Orientation(flip_x=True),
    3: Orientation(flip_x=True, flip_y=True),
    4: Orientation(flip_y=True),
    5: Orientation(transpose=True),
    6: Orientation(transpose=True, flip_x=True),
    7: Orientation(transpose=True, flip_x=True, flip_y=True),
    8: Orientation(transpose=True, flip_y=True),
}
_SAVED_SUFFIXES = (".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
_STRIP_PIXELS = 1 << 17
_TRANSPARENT_GREY = 128  # Fully transparent pixels become this grey.

warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")  # Damaged EXIF data is common, and harmless here.


class PictureSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(SourceKind.PICTURE, str(path))
        self._image = load_picture(path)

    def __iter__(self) -> Iterator[Frame]:
        if not self._closed.is_set():
            self.progress = 1.0
            yield Frame(0.0, self._image, is_photograph=True)


def is_picture(path: Path) -> bool:
    """Whether the file's contents are in a picture format, even if they are damaged. Its name does not count."""
    with open_file(path) as file:
        return any(_matching_readers(file))


def load_picture(path: str | Path, megapixels: float | None = None) -> Image:
    """The picture at its full size, turned as its file says. Raises SourceError with the file's name and the cause."""
    with _open_picture(Path(path), megapixels) as picture:
        to_srgb = _colour_transform(picture)
        plain_jpeg = picture.format == "JPEG" and picture.mode == "RGB" and to_srgb is None
        try:
            pixels = _decode_jpeg(Path(path)) if plain_jpeg else _to_bgr(picture, to_srgb)
        except (EOFError, OSError):
            if picture.format != "JPEG":
                raise
            pixels = _decode_unended_jpeg(Path(path), "progressive" in picture.info, to_srgb)
        # This must follow loading, because Pillow turns a TIFF or a HEIF upright as it loads, and clears the tag.
        orientation = _exif_orientation(picture)
    return orientation.apply(pixels)


def save_picture(path: str | Path, image: Image) -> None:
    """Writes the format that the extension names. Unlike cv2.imwrite it takes any path, and says why it failed."""
    path = Path(path)
    if path.suffix.lower() not in _SAVED_SUFFIXES:
        raise SourceError(Message("{file}: cannot be saved in this format. End the name in .png or .jpg.", file=path))
    write_atomically(path, cv2.imencode(path.suffix, image)[1].tobytes())


def capture_time(path: Path) -> datetime | None:
    """When the picture was taken, by its EXIF data and with any UTC offset. Raises SourceError for other files."""
    with _open_picture(path) as picture:
        if picture.format == "PNG" and "exif" not in picture.info:
            return None  # Pillow would decode the whole picture to search for EXIF data.
        try:
            exif = picture.getexif()
            details = exif.get_ifd(_EXIF)
            text = str(details.get(_DATE_TAKEN) or exif.get(_DATE_TAKEN) or exif.get(_DATE))
            taken = datetime.strptime(text[:19].replace("-", ":").replace("T", " "), "%Y:%m:%d %H:%M:%S")
        except _DECODING_ERRORS:
            return None
        with contextlib.suppress(ValueError):
            offset = str(details.get(_OFFSET_TAKEN) or details.get(_OFFSET)).strip("\0 ")
            taken = taken.replace(tzinfo=datetime.strptime(offset, "%z").tzinfo)
        fraction = str(details.get(_SUBSECONDS, "")).strip("\0 ")
        return taken + timedelta(seconds=float(f"0.{fraction}") if fraction.isdecimal() else 0)


def _matching_readers(file: BinaryIO) -> Iterator[type["ImageFile"]]:
    """The readers that recognise the file. Each is imported only when its turn comes, so a JPEG opens quickly."""
    import PIL.Image

    file.seek(0)
    prefix = file.read(_PREFIX_BYTES)
    for plugin in _PILLOW_PLUGINS:
        reader = getattr(importlib.import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
        _, recognises = PIL.Image.OPEN[reader.format]
        if recognises and recognises(prefix):
            yield reader
    import pillow_heif

    if pillow_heif.is_supported(prefix):
        yield pillow_heif.HeifImageFile


def _read_header(file: BinaryIO) -> "PillowImage":
    """Raises SyntaxError, as Pillow's readers do, if none of them understands the header."""
    for reader in _matching_readers(file):
        file.seek(0)
        with contextlib.suppress(SyntaxError):  # An AVIF and a HEIF file can begin alike, so the next reader may fit.
            return reader(file)
    raise SyntaxError


@contextlib.contextmanager
def _open_picture(path: Path, megapixels: float | None = None) -> Iterator["PillowImage"]:
    """The picture with only its header read, if it is within the limits."""
    from PIL.Image import DecompressionBombError

    megapixels = megapixels or limits.PICTURE_MEGAPIXELS
    with open_file(path) as file:
        if not any(_matching_readers(file)):
            from cakeref.sources.video_formats import is_video  # FFmpeg is slow to load.

            if is_video(path):
                raise SourceError(Message("{file}: this is a video, not a picture.", file=path))
            raise SourceError(Message("{file}: this is not a picture.", file=path))
        if path.stat().st_size > limits.PICTURE_MEGABYTES * 1e6:
            raise SourceError(too_large(path, limits.PICTURE_MEGABYTES))
        try:
            with contextlib.closing(_read_header(file)) as picture:
                if picture.width * picture.height > megapixels * 1e6:
                    raise SourceError(limits.too_many_pixels(path, megapixels))
                yield picture
        except DecompressionBombError:
            raise SourceError(limits.too_many_pixels(path, megapixels)) from None
        except MemoryError:
            raise SourceError(Message("{file}: there is not enough memory for this picture.", file=path)) from None
        except _DECODING_ERRORS:
            raise SourceError(Message("{file}: the picture is cut off or damaged.", file=path)) from None


def _exif_orientation(picture: "PillowImage") -> Orientation:
    try:
        return _ORIENTATIONS.get(picture.getexif().get(_ORIENTATION, 1), Orientation())
    except _DECODING_ERRORS:
        return Orientation()


def _decode_jpeg(path: Path) -> Image:
    """OpenCV decodes a plain JPEG straight to BGR, in two thirds of Pillow's time and under half of its memory."""
    pixels = cv2.imdecode(np.frombuffer(path.read_bytes(), np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None:
        raise EOFError
    return np.asarray(pixels, np.uint8)


def _decode_unended_jpeg(path: Path, progressive: bool, to_srgb: "ImageCmsTransform | None") -> Image:
    """Reads a JPEG that lacks only its end marker. Every pixel is there if the bytes that follow it change nothing."""
    # The decoder reads ahead. Only a progressive file is given an end, which in any other would excuse missing rows.
    data, end = path.read_bytes().rstrip(b"\xff"), _JPEG_END if progressive else b""
    pixels, again = (_to_bgr(_read_header(io.BytesIO(data + byte * 16 + end)), to_srgb) for byte in (b"\0", b"\xa5"))
    if not np.array_equal(pixels, again):
        raise EOFError
    return pixels


def _to_bgr(picture: "PillowImage", to_srgb: "ImageCmsTransform | None") -> Image:
    """Converts strip by strip, so that a large photograph is in memory at most twice."""
    picture.load()
    width, height = picture.size
    pixels = np.empty((height, width, 3), np.uint8)
    rows = max(1, _STRIP_PIXELS // width)
    for top in range(0, height, rows):
        strip = picture.crop((0, top, width, min(top + rows, height)))
        target = pixels[top : top + rows]
        if strip.mode.startswith("I"):  # This is 16-bit grey, which Pillow would clip instead of scaling.
            target[:] = (np.asarray(strip) >> 8)[..., None]
            continue
        alpha = strip.convert("RGBA") if strip.has_transparency_data else None
        colours = strip if alpha is None else alpha
        if to_srgb:
            colours = to_srgb.apply(colours if colours.mode == "CMYK" else colours.convert("RGB"))
        if colours.mode != "RGB":
            colours = colours.convert("RGB")
        target[:] = np.frombuffer(colours.tobytes("raw", "BGR"), np.uint8).reshape(target.shape)
        if alpha is not None:  # Partly transparent pixels are not blended, because that would tint the pieces.
            target[np.asarray(alpha.getchannel("A")) == 0] = _TRANSPARENT_GREY
    return pixels


def _colour_transform(picture: "PillowImage") -> "ImageCmsTransform | None":
    """The conversion from an embedded colour profile, such as an iPhone's Display P3, to sRGB, if one is needed."""
    data = picture.info.get("icc_profile")
    if not data:
        return None
    from PIL import ImageCms

    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(data))
        mode = "CMYK" if picture.mode == "CMYK" else "RGB"
        if profile.profile.xcolor_space.strip() != mode or "sRGB" in ImageCms.getProfileDescription(profile):
            return None
        return ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (ImageCms.PyCMSError, *_DECODING_ERRORS):
        return None
