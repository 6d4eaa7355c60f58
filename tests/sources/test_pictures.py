import os
import struct
import subprocess
import sys
import tracemalloc
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from cakeref.errors import CakerefError
from cakeref.sources import SourceError, SourceKind, limits, load_picture, open_source, save_picture
from tests.sources.media import PICTURE_FORMS, card, cut, difference, noise, pillow, save_turned, write_video


def refusal(path):
    with pytest.raises(SourceError) as caught:
        load_picture(path)
    message = str(caught.value)
    assert path.name in message
    assert "\n" not in message
    return message


@pytest.mark.parametrize("name", PICTURE_FORMS)
def test_every_form_gives_the_same_picture(tmp_path, name):
    PICTURE_FORMS[name](tmp_path / name, card())
    assert difference(load_picture(tmp_path / name), card()) < 4
    assert open_source(tmp_path / name).kind is SourceKind.PICTURE


@pytest.mark.parametrize("name", ["iphone.HEIC", "web.avif"])
def test_heif_and_avif_that_begin_alike_both_open(tmp_path, name):
    path = tmp_path / name
    PICTURE_FORMS[name](path, card())
    data = path.read_bytes()
    path.write_bytes(data[:8] + b"mif1" + data[12:])
    assert difference(load_picture(path), card()) < 4


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff"])
@pytest.mark.parametrize("orientation", range(10))
def test_orientation_is_honoured_and_an_invalid_one_ignored(tmp_path, orientation, suffix):
    path = save_turned(tmp_path / f"side.{suffix}", card(), orientation)
    assert difference(load_picture(path), card()) < 6


def test_a_jpeg_has_exactly_the_pixels_that_opencv_gives(demo):
    image = load_picture(demo / "table.jpg")
    assert difference(image, cv2.imread(str(demo / "table.jpg"))) < 0.1
    assert image.flags.c_contiguous
    assert image.flags.writeable


def test_sixteen_bit_grey_is_scaled_and_not_clipped(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)).save(tmp_path / "grey.png")
    assert (load_picture(tmp_path / "grey.png") == 100).all()


def test_what_is_wholly_transparent_is_not_seen(tmp_path):
    alpha = np.full(card().shape[:2], 255, np.uint8)
    alpha[:, :80] = 0
    cv2.imwrite(str(tmp_path / "half.png"), np.dstack([card(), alpha]))
    image = load_picture(tmp_path / "half.png")
    assert np.ptp(image[:, :80]) == 0
    assert (image[:, 80:] == card()[:, 80:]).all()


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_damaged_exif_and_colour_profile_do_not_matter(tmp_path):
    pillow(card()).save(tmp_path / "a.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\xff\xff", icc_profile=b"nonsense")
    assert difference(load_picture(tmp_path / "a.jpg"), card()) < 4


def test_48_megapixels_keep_their_size(tmp_path):
    cv2.imwrite(str(tmp_path / "large.jpg"), card(8000, 6000))
    image = load_picture(tmp_path / "large.jpg")
    assert image.shape == (6000, 8000, 3)
    assert difference(image[::50, ::50], card(160, 120)) < 3


@pytest.mark.parametrize("name", PICTURE_FORMS)
@pytest.mark.parametrize("share", [0.05, 0.3])
def test_a_cut_off_picture_is_refused(tmp_path, capfd, name, share):
    PICTURE_FORMS[name](tmp_path / name, noise(1)[0])
    assert "cut off" in refusal(cut(tmp_path / name, share))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}, {"subsampling": 0}])
def test_a_jpeg_needs_every_pixel_but_no_end_marker(tmp_path, capfd, options):
    path = tmp_path / "a.jpg"
    pillow(noise(1)[0]).save(path, **options)
    data, whole = path.read_bytes(), load_picture(path)
    for missing in (1, 2):
        path.write_bytes(data[:-missing])
        assert difference(load_picture(path), whole) < 0.5
    at_restart = data.rfind(b"\xff\xd1")
    for end in (-12, -200, *([at_restart] if "restart_marker_rows" in options else [])):
        path.write_bytes(data[:end])
        assert "cut off" in refusal(path)
    assert capfd.readouterr().err == ""


def test_each_fault_has_its_cause(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "notes.jpg").write_text("Ada won")
    (tmp_path / "folder.jpg").mkdir()
    assert "no such file" in refusal(tmp_path / "missing.jpg")
    assert "is empty" in refusal(tmp_path / "empty.jpg")
    assert "not a picture" in refusal(tmp_path / "notes.jpg")
    assert "is a folder" in refusal(tmp_path / "folder.jpg")
    assert "is a video" in refusal(write_video(tmp_path / "game.mp4", [card()]))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_instead_of_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    assert "a device or a pipe" in refusal(tmp_path / "pipe.jpg")


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    data = bytearray(cv2.imencode(".png", card())[1])
    data[16:24] = struct.pack(">II", 30_000, 30_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "huge.png").write_bytes(data)
    assert f"{limits.PICTURE_MEGAPIXELS} megapixels" in refusal(tmp_path / "huge.png")


def test_too_many_bytes_are_refused_unread(tmp_path):
    path = tmp_path / "huge.webp"
    pillow(card()).save(path)
    os.truncate(path, (limits.PICTURE_MEGABYTES + 1) * 1_000_000)
    tracemalloc.start()
    try:
        assert f"{limits.PICTURE_MEGABYTES} MB" in refusal(path)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()
        path.unlink()


def test_saving_takes_any_path_and_names_its_faults(tmp_path):
    save_picture(tmp_path / "Stůl č. 1.PNG", card())
    assert (load_picture(tmp_path / "Stůl č. 1.PNG") == card()).all()
    for name in ("out.txt", "out"):
        with pytest.raises(SourceError, match="End the name in"):
            save_picture(tmp_path / name, card())
    with pytest.raises(CakerefError, match="folder does not exist"):
        save_picture(tmp_path / "nowhere" / "out.png", card())


def test_reading_a_jpeg_loads_neither_ffmpeg_nor_heif(demo):
    code = (
        "import sys; from cakeref.sources import open_source; open_source(sys.argv[1]);"
        "assert not {'av', 'pillow_heif', 'PySide6'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, demo / "table.jpg"], check=True)


@pytest.mark.parametrize("orientation", range(2, 9))
def test_real_orientations(shared, orientation):
    upright, turned = (load_picture(shared / f"real/formats/Landscape_{n}.jpg") for n in (1, orientation))
    assert difference(turned, upright) < 6  # each has its own number printed on it


def test_real_formats(shared):
    formats = shared / "real/formats"
    assert difference(load_picture(formats / "flower.webp"), load_picture(formats / "flower.jpg")) < 10
    assert load_picture(formats / "RGB_16__128x128.png").std() > 20
    assert load_picture(formats / "pil_sample_cmyk.jpg").shape == (100, 100, 3)
    assert load_picture(formats / "arrow.heic").shape == (4032, 3024, 3)


def test_an_iphones_wide_colours_become_srgb(shared, tmp_path):
    import pillow_heif

    display_p3 = pillow_heif.open_heif(shared / "real/formats/arrow.heic").info["icc_profile"]
    Image.new("RGB", (8, 8), (234, 51, 35)).save(tmp_path / "red.png", icc_profile=display_p3)
    assert np.abs(load_picture(tmp_path / "red.png")[0, 0].astype(int) - (0, 0, 255)).max() < 6
