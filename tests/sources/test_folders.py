from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from cakeref.sources import SourceError, SourceKind, open_source
from cakeref.sources.file_order import in_order
from cakeref.sources.name_times import time_in_name
from tests.sources.media import card, cut, noise, pillow, save_taken, write_video


def shades(source):
    return [round(frame.image.mean() / 10) for frame in source]


def test_names_sort_naturally(tmp_path):
    for place, name in enumerate(["img_2.png", "IMG_9.JPG", "IMG_10.jpg", "IMG_10 (1).jpg", "IMG_100.jpg"]):
        save_taken(tmp_path / name, place * 10)
    source = open_source(tmp_path)
    assert source.kind is SourceKind.FOLDER
    assert shades(source) == [0, 1, 2, 3, 4]
    assert source.progress == 1
    assert all(frame.is_photograph for frame in source)


def test_capture_time_comes_before_the_name(tmp_path):
    save_taken(tmp_path / "IMG_9999.jpg", 0, "2024:05:01 23:59:50")
    save_taken(tmp_path / "IMG_0002.jpg", 10, "2024:05:02 00:00:20", "25")
    save_taken(tmp_path / "IMG_0001.jpg", 20, "2024:05:02 00:00:20", "5")
    source = open_source(tmp_path)
    assert shades(source) == [0, 1, 2]
    assert [frame.time for frame in source] == [0, 30.25, 30.5]


def test_a_picture_with_no_time_stays_after_the_one_named_before_it(tmp_path):
    save_taken(tmp_path / "b1.jpg", 0, "2024:05:01 20:00:00")
    save_taken(tmp_path / "b2.jpg", 10, "0000:00:00 00:00:00")
    save_taken(tmp_path / "a1.jpg", 20, "2024:05:01 20:00:01")
    source = open_source(tmp_path)
    assert shades(source) == [0, 1, 2]
    times = [frame.time for frame in source]
    assert times == sorted(set(times))


ZONES = {
    "two zones": ["b1 20:00+01:00", "a1 23:02+04:00", "b2 20:04+01:00", "a2 23:06+04:00"],
    "the clocks go back": ["a1 02:56+02:00", "b1 02:58+02:00", "a2 02:00+01:00", "b2 02:02+01:00"],
    "they go back unstated": ["a1 02:56", "a2 02:58", "a4 02:00", "a5 02:02"],
    "two phones state nothing": ["a1 20:00", "b7 20:02", "a2 20:54", "b8 20:56"],
    "one states a zone": ["b1 20:00+09:00", "a1 20:02", "b2 20:04+09:00", "a2 20:06"],
    "a third states none": ["b1 20:00+01:00", "a1 23:02+04:00", "c1 20:04", "a2 23:06+04:00"],
    "the other is abroad": ["b1 20:00+01:00", "a1 14:02", "b2 20:04+01:00", "a2 14:06"],
    "one takes over": ["b1 20:00+01:00", "b2 20:02+01:00", "a1 20:20", "a2 20:22"],
}


@pytest.mark.parametrize("photographs", ZONES.values(), ids=ZONES)
def test_the_real_instant_decides(tmp_path, photographs):
    for place, photograph in enumerate(photographs):
        name, time = photograph.split()
        save_taken(tmp_path / f"{name}.jpg", place * 10, f"2026:10:25 {time[:5]}:00", offset=time[5:])
    source = open_source(tmp_path)
    assert shades(source) == [0, 1, 2, 3]
    assert 0 < source.duration < 3600


@pytest.mark.parametrize(
    "name",
    [
        "WhatsApp Image 2026-12-25 at 1.04.10 PM",
        "WhatsApp Image 2026-12-25 at 13.04.10 (1)",
        "WhatsApp Bild 2026-12-25 um 13.04.10_4f2a9c",
        "Imagen de WhatsApp 2026-12-25 a las 1.04.10 p. m.",
        "Screenshot 2026-12-25 at 1.04.10\u202fpm",
        "Snímek obrazovky 2026-12-25 v 1.04.10 odp.",
        "스크린샷 2026-12-25 오후 1.04.10",
        "photo_2026-12-25_13-04-10",
        "photo_7@25-12-2026_13-04-10",
        "signal-2026-12-25-130410_002",
        "viber_image_2026-12-25_13-04-10-123",
        "IMG_20261225_130410_HDR",
        "IMG20261225130410",
        "20261225T130410",
        "WIN_20261225_13_04_10_Pro",
        "Photo Dec 25 2026, 1 04 10 PM",
        "Photo 25 December 2026, 13 04 10",
        "Photo 12-25-26, 1 04 10 PM",
        "Foto 25. 12. 2026 13.04.10",
        "vlcsnap-2026-12-25-13h04m10s123",
    ],
)
def test_times_in_names(name):
    assert time_in_name(name).replace(microsecond=0) == datetime(2026, 12, 25, 13, 4, 10)


@pytest.mark.parametrize("name", ["IMG_0012", "IMG-20261225-WA0012", "turn 12", "2026-12-25", "2026-13-45 10.00"])
def test_names_with_no_time(name):
    assert time_in_name(name) is None


@pytest.mark.parametrize(
    "names",
    [
        ["a 2026-12-25 at 11.58 AM", "a 2026-12-25 at 12.58 PM", "a 2026-12-25 at 1.00 PM"],
        ["a 2026-12-25 at 11.58.00 PM", "a 2026-12-26 at 12.01.00 AM", "a 2026-12-26 at 1.00.00 AM"],
        ["a 31-12-2026 23.58", "a 01-01-2027 00.01"],
        ["a 12-01-2026 23.58", "a 12-02-2026 00.01", "a 12-02-2026 00.03"],
        ["PXL_20261225_190000123", "IMG_20261225_200200", "FB_IMG_1798225440000", "IMG_20261225_200600"],
        ["GX010007", "GX020007", "GX010008"],
        ["GOPR0007", "GP010007", "GOPR0008"],
    ],
)
def test_names_give_the_order(names):
    paths = [Path(f"{name}.jpg") for name in names]
    assert list(in_order(dict.fromkeys(reversed(paths)))) == paths


def film(path, shade, frames=3, created=None):
    return write_video(
        path, [np.full((32, 32, 3), shade, np.uint8)] * frames, metadata=created and {"creation_time": created}
    )


def test_a_folder_of_videos_is_one_recording(tmp_path):
    film(tmp_path / "b.mp4", 10, created="2026-12-25T20:00:00Z")
    film(tmp_path / "a.mp4", 20, created="2026-12-25T20:10:00Z")
    (tmp_path / "c.mp4").write_bytes(b"no video")
    (tmp_path / "a.lrv").write_bytes((tmp_path / "a.mp4").read_bytes())
    source = open_source(tmp_path)
    assert (source.kind, shades(source), source.progress) == (SourceKind.VIDEO, [1, 1, 1, 2, 2, 2], 1)
    assert [frame.time for frame in source] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, 0.5])
    assert not any(frame.is_photograph for frame in source)
    assert ["c.mp4" in warning for warning in source.warnings] == [True]


@pytest.mark.parametrize("photographs, used", [(1, "videos"), (2, "photographs")])
def test_a_mixed_folder_says_what_it_used(tmp_path, photographs, used):
    film(tmp_path / "game.mp4", 10, frames=60)
    for number in range(photographs):
        save_taken(tmp_path / f"{number}.jpg", 10)
    (warning,) = open_source(tmp_path).warnings
    assert f"the {used} in this folder were used" in warning


def test_stray_files_are_ignored_and_broken_pictures_named(tmp_path):
    save_taken(tmp_path / "1.jpg", 10)
    save_taken(tmp_path / "4.jpg", 40)
    pillow(noise(1)[0]).save(tmp_path / "2.jpg")
    cut(tmp_path / "2.jpg")
    (tmp_path / "3.jpg").touch()
    for stray in ("Thumbs.db", ".DS_Store", "._1.jpg", "notes.txt"):
        (tmp_path / stray).write_bytes(b"\0\5stray")
    (tmp_path / "older").mkdir()
    write_video(tmp_path / "1.mov", [card()])
    pillow(card()).save(tmp_path / "1.dng", "TIFF")
    source = open_source(tmp_path)
    assert shades(source) == [1, 4]
    assert len(source.warnings) == 2
    assert "3.jpg: the file is empty" in source.warnings[0]
    assert "2.jpg: the picture is cut off" in source.warnings[1]


def test_a_folder_without_pictures_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("none")
    with pytest.raises(SourceError, match="no pictures"):
        open_source(tmp_path)


def test_a_dropped_file_address_is_a_path(tmp_path):
    save_taken(tmp_path / "Stůl 1.jpg", 30)
    assert shades(open_source((tmp_path / "Stůl 1.jpg").as_uri())) == [3]
