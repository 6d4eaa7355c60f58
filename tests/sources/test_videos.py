import gc
import os
import socket
import weakref
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from cakeref.sources import SourceError, SourceKind, decoding, load_picture, open_source
from tests.sources.media import CODECS, card, cut, difference, noise, write_video


def times(source):
    return [frame.time for frame in source]


@pytest.mark.parametrize(
    ("suffix", "options"),
    [(suffix, {}) for suffix in CODECS]
    + [
        ("avi", {"codec": "libx264"}),
        ("avi", {"codec": "mjpeg", "pixels": "yuvj422p", "full_range": True}),
        ("mov", {"codec": "png", "pixels": "rgb24"}),
        ("mp4", {"bt709": True}),
        ("mp4", {"full_range": True}),
        ("webm", {"bt709": True, "full_range": True}),
        ("mp4", {"pixels": "yuv420p10le", "bt709": True}),
        ("mp4", {"rotation": 90}),
        ("mov", {"rotation": -90}),
        ("mp4", {"rotation": 180}),
        ("mp4", {"mirrored": True}),
        ("mp4", {"rotation": 90, "mirrored": True}),
    ],
    ids=str,
)
def test_every_form_gives_the_same_frames(tmp_path, suffix, options):
    source = open_source(write_video(tmp_path / f"game.{suffix}", [card()] * 12, **options))
    frames = list(source)
    assert source.kind is SourceKind.VIDEO
    assert [frame.time for frame in frames] == pytest.approx(np.arange(12) / 10)
    assert source.duration == pytest.approx(1.2, abs=0.25)
    assert (source.progress, source.warnings) == (1, [])
    assert frames[-1].size == (160, 96)
    assert difference(frames[-1].image, card()) < 3.5
    grey = cv2.cvtColor(card(), cv2.COLOR_BGR2GRAY)
    assert np.corrcoef(frames[-1].thumbnail.ravel(), grey.ravel())[0, 1] > 0.95


def test_a_tag_that_is_not_utf8_does_no_harm(tmp_path):
    path = write_video(tmp_path / "old.mkv", [card()] * 2)
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Stůl".encode("cp1250")))
    assert times(open_source(path)) == pytest.approx([0, 0.1])


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    path = write_video(tmp_path / "camcorder.mp4", [card(120, 96)] * 2, aspect=Fraction(4, 3))
    assert difference(next(iter(open_source(path))).image, card()) < 4


@pytest.mark.parametrize("name", ["Hra č. 1.MP4", "game.jpg", "game.avi", "100%d"])
def test_the_name_does_not_matter(tmp_path, name):
    path = write_video(tmp_path / "a.mp4", [card()] * 3).rename(tmp_path / name)
    assert len(times(open_source(path))) == 3


def test_variable_rate_takes_time_from_the_frames(tmp_path):
    stamps = [5.0, 5.033, 5.3, 5.35, 5.8]
    source = open_source(write_video(tmp_path / "phone.mkv", noise(5), stamps))
    assert times(source) == pytest.approx([0, 0.033, 0.3, 0.35, 0.8])


def test_one_long_frame_is_repeated(tmp_path):
    frames = list(open_source(write_video(tmp_path / "screen.mkv", noise(3), [0, 0.1, 1.1])))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(12) / 10)
    assert frames[10].image is frames[1].image


def test_no_duration_still_has_progress(tmp_path):
    source = open_source(write_video(tmp_path / "browser.webm", noise(20), live="1"))
    progress = [source.progress for _ in source]
    assert source.duration is None
    assert len(progress) == 20
    assert progress == sorted(progress)
    assert 0.2 < progress[10] < 0.9
    assert source.warnings == []


def test_a_real_browsers_webm(shared):
    source = open_source(shared / "real/formats/no_duration.webm")
    assert times(source)[-1] == pytest.approx(4.9, abs=0.1)
    assert source.warnings == []


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("mp4", {"movflags": "faststart"}),
        ("mp4", {"movflags": "frag_keyframe+empty_moov"}),
        ("mov", {"movflags": "faststart"}),
        ("avi", {}),
        ("mkv", {}),
        ("webm", {}),
        ("webm", {"live": "1"}),
        ("ts", {"codec": "libx264"}),
        ("flv", {"codec": "libx264"}),
    ],
    ids=str,
)
def test_a_cut_off_video_gives_what_is_there_and_says_so(tmp_path, capfd, suffix, options):
    source = open_source(cut(write_video(tmp_path / f"game.{suffix}", noise(40), **options), 0.501))
    assert 8 < len(times(source)) < 30
    (warning,) = source.warnings
    assert f"game.{suffix}: the video is cut off at 0:0" in warning
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("suffix", "options"), [("mp4", {"movflags": "faststart"}), ("avi", {}), ("mkv", {})], ids=str)
def test_a_cut_between_two_frames_is_noticed(tmp_path, suffix, options):
    path = write_video(tmp_path / f"game.{suffix}", noise(40), **options)
    with av.open(str(path)) as container:
        middle = list(container.demux())[20]
    os.truncate(path, middle.pos + middle.size + (4 if suffix == "mkv" else 0))  # A Matroska block has a header.
    source = open_source(path)
    assert len(times(source)) >= 20
    assert "cut off at 0:02" in source.warnings[0]


def test_an_interrupted_avi_recording_is_cut_off(tmp_path):
    path = write_video(tmp_path / "game.avi", noise(10))
    data = bytearray(path.read_bytes().partition(b"idx1")[0])
    frame_count = data.index(b"strh") + 40
    data[frame_count : frame_count + 4] = bytes(4)
    path.write_bytes(data)
    source = open_source(path)
    assert len(times(source)) == 10
    assert "cut off" in source.warnings[0]


@pytest.mark.parametrize("suffix", ["mp4", "mov", "avi", "mkv"])
@pytest.mark.parametrize("trailer", [b"", b"\r\n", bytes(4096)], ids=len)
def test_longer_sound_and_trailing_bytes_are_not_a_cut(tmp_path, suffix, trailer):
    path = write_video(tmp_path / f"game.{suffix}", noise(10), sound_seconds=3)
    path.write_bytes(path.read_bytes() + trailer)
    source = open_source(path)
    assert (len(times(source)), source.warnings) == (10, [])


@pytest.mark.parametrize("suffix", ["avi", "mkv", "webm"])
def test_a_video_cut_off_in_its_header_is_not_called_another_kind_of_file(tmp_path, suffix):
    path = write_video(tmp_path / f"game.{suffix}", noise(2))
    os.truncate(path, 100)
    with pytest.raises(SourceError, match="cut off or damaged, and has no frame"):
        times(open_source(path))


def test_an_mp4_that_lost_its_index_says_so(tmp_path):
    with pytest.raises(SourceError, match="cut off or damaged. Its index is missing"):
        open_source(cut(write_video(tmp_path / "game.mp4", noise(20))))


def test_damage_in_the_middle_is_passed_over(tmp_path):
    path = write_video(tmp_path / "game.mov", noise(30), codec="mjpeg", pixels="yuvj420p", full_range=True)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) * 2 // 3] = bytes(len(data) * 2 // 3 - len(data) // 2)
    path.write_bytes(data)
    source = open_source(path)
    assert times(source)[-1] == pytest.approx(2.9)
    assert "damaged at 0:01" in source.warnings[0]


@pytest.mark.parametrize("name", ["notes.txt", "notes.mp4", "notes.m3u8"])
@pytest.mark.parametrize(
    "text",
    [
        "Ada won\n" * 400,
        "Games of the year\n" * 18,  # An MPEG-TS packet also begins with a G.
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
    ids=["notes", "short", "concat", "hls"],
)
def test_text_and_playlists_are_not_taken_for_a_video(tmp_path, name, text):
    write_video(tmp_path / "other.ts", [card()] * 10, codec="libx264")
    (tmp_path / name).write_text(text)
    with pytest.raises(SourceError, match=f"{name}: this is not a picture or a video"):
        open_source(tmp_path / name)


def test_a_playlist_fetches_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/game.ts"
        path = tmp_path / "game.m3u8"
        path.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n")
        for read in (open_source, load_picture):
            with pytest.raises(SourceError, match="not a picture"):
                read(path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("suffix", CODECS)
def test_frames_past_the_limit_are_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(decoding, "MAX_PIXELS", 10_000)
    monkeypatch.setitem(decoding.DECODER_OPTIONS, "max_pixels", "10000")
    with pytest.raises(SourceError, match="megapixels"):
        open_source(write_video(tmp_path / f"wall.{suffix}", [card()] * 2))


def test_frames_are_not_kept(tmp_path):
    gc.disable()
    try:
        seen = []
        for frame in open_source(write_video(tmp_path / "game.mp4", noise(30))):
            seen.append(weakref.ref(frame))
            assert frame.thumbnail.any()
            assert sum(each() is not None for each in seen) <= 2
    finally:
        gc.enable()


def test_a_thumbnail_makes_no_colour_picture(tmp_path, monkeypatch):
    monkeypatch.delattr(decoding.FrameConverter, "_to_bgr")
    frame = next(iter(open_source(write_video(tmp_path / "game.mp4", [card(640, 360)], rotation=90))))
    assert frame.thumbnail.shape == (180, 320)
    assert frame.size == (640, 360)


def test_closing_ends_the_loop(tmp_path):
    source = open_source(write_video(tmp_path / "game.mp4", noise(10)))
    assert len([source.close() for _ in source]) == 1
