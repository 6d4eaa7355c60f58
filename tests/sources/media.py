"""Small pictures and videos for the tests, written in every form that people bring."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pillow_heif
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

ORIENTATION, EXIF, DATE_TAKEN, SUBSECONDS, OFFSET_TAKEN = 0x0112, 0x8769, 0x9003, 0x9291, 0x9011
# How a picture is stored so that each EXIF orientation shows it upright.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
CODECS = {"mp4": "libx264", "mov": "libx264", "avi": "mpeg4", "mkv": "libx264", "webm": "libvpx-vp9"}
_QUICK = {
    "libx264": {"preset": "veryfast", "crf": "18"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "20", "b": "0"},
    "mpeg4": {"qmin": "2", "qmax": "3"},
    "mjpeg": {"qmin": "2", "qmax": "3"},
}


def card(width=160, height=96):
    """Four strong colours, so that any turn, flip or wrong colour matrix shows."""
    corners = np.array([[(40, 40, 210), (200, 70, 30)], [(40, 200, 220), (60, 180, 50)]], np.uint8)
    return cv2.resize(corners, (width, height), interpolation=cv2.INTER_NEAREST)


def difference(one, other):
    assert one.shape == other.shape
    assert one.dtype == np.uint8
    return cv2.absdiff(one, other).mean()


def pillow(image):
    return Image.fromarray(image[..., ::-1])


def save_turned(path, image, orientation, **options):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    stored = pillow(image).transpose(STORED[orientation]) if orientation in STORED else pillow(image)
    stored.save(path, exif=exif.tobytes(), **options)
    return path


def save_taken(path, shade, taken=None, subseconds=None, offset=None):
    exif = Image.Exif()
    if taken:
        exif[EXIF] = {DATE_TAKEN: taken} | ({SUBSECONDS: subseconds} if subseconds else {})
        exif[EXIF] |= {OFFSET_TAKEN: offset} if offset else {}
    Image.new("RGB", (16, 16), (shade,) * 3).save(path, exif=exif)


def _transparent(path, image):
    alpha = np.full(image.shape[:2], 200, np.uint8)
    path.write_bytes(cv2.imencode(".png", np.dstack([image, alpha]))[1])


def _heic(path, image):
    pillow_heif.from_pillow(pillow(image)).save(path, quality=70, enc_params={"preset": "ultrafast"})


def _mpo(path, image):
    pillow(image).save(path, "MPO", save_all=True, append_images=[pillow(255 - image)], quality=95)


PICTURE_FORMS = {
    "plain.jpg": lambda path, image: pillow(image).save(path, quality=95),
    "progressive.jpg": lambda path, image: pillow(image).save(path, quality=95, progressive=True),
    "cmyk.jpg": lambda path, image: pillow(image).convert("CMYK").save(path, quality=95),
    "stereo.mpo": _mpo,
    "iphone.HEIC": _heic,
    "web.webp": lambda path, image: pillow(image).save(path, quality=95, method=0),
    "sixteen.png": lambda path, image: path.write_bytes(cv2.imencode(".png", image.astype(np.uint16) * 257)[1]),
    "transparent.png": _transparent,
    "web.avif": lambda path, image: pillow(image).save(path, quality=90, speed=10),
    "scan.tiff": lambda path, image: pillow(image).save(path),
    "paint.bmp": lambda path, image: pillow(image).save(path),
    "Stůl č. 1.JPG": lambda path, image: pillow(image).save(path, quality=95),
    "really a png.jpg": lambda path, image: pillow(image).save(path, "PNG", compress_level=1),
    "really a jpeg.mp4": lambda path, image: pillow(image).save(path, "JPEG", quality=95),
    "no extension 表 %d": lambda path, image: pillow(image).save(path, "JPEG", quality=95),
}


def write_video(
    path,
    images,
    times=None,
    codec=None,
    rotation=0,
    mirrored=False,
    pixels="yuv420p",
    bt709=False,
    full_range=False,
    aspect=None,
    sound_seconds=0,
    metadata=None,
    **container_options,
):
    """Writes BGR `images` at 10 a second or at `times`. The anticlockwise `rotation` turns them upright."""
    codec = codec or CODECS[path.suffix[1:]]
    unit = Fraction(1, 10 if times is None else 1000)
    colour_range = ColorRange.JPEG if full_range else ColorRange.MPEG
    with av.open(str(path), "w", container_options=container_options) as container:
        container.metadata.update(metadata or {})
        track = container.add_stream(codec, rate=10, options=dict(_QUICK.get(codec, {})))
        track.codec_context.pix_fmt = pixels
        track.codec_context.time_base = unit
        track.codec_context.color_range = colour_range
        if bt709:
            track.codec_context.colorspace = 1
        if aspect:
            track.codec_context.sample_aspect_ratio = aspect
        if rotation or mirrored:
            track.set_display_rotation(rotation, hflip=mirrored)
        sound = container.add_stream("mp2", rate=48000, layout="mono") if sound_seconds else None
        for index, image in enumerate(images):
            stored = np.rot90(image[:, ::-1] if mirrored else image, -rotation // 90)
            if index == 0:
                track.codec_context.height, track.codec_context.width = stored.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(stored), "bgr24").reformat(
                format=pixels,
                dst_colorspace=Colorspace.ITU709 if bt709 else Colorspace.ITU601,
                dst_color_range=colour_range,
            )
            frame.pts, frame.time_base = index if times is None else round(times[index] * 1000), unit
            container.mux(track.encode(frame))
        container.mux(track.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 48000 * sound_seconds), np.int16), "s16", "mono")
            silence.sample_rate, silence.pts = 48000, 0
            container.mux([*sound.encode(silence), *sound.encode()])
    return path


def noise(count, seed=0):
    """Frames that do not compress, so that half of the file is half of the video."""
    return np.random.default_rng(seed).integers(0, 256, (count, 48, 64, 3), np.uint8)


def cut(path, share=0.5):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path
