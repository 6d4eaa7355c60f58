import pytest

from cakeref.sources import SourceError, SourceKind, open_source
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
