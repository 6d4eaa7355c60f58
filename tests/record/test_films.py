import errno
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cakeref
from cakeref.record import games_folder
from cakeref.record.deleted_games import delete_records, restore_records
from cakeref.session import Keep, Session
from cakeref.session.footage import find_footage
from cakeref.sources import Frame, open_source
from cakeref.sources.video_seeking import VideoSeeker
from tests.record.filming import feed
from tests.session.table import Shown, StandIn, Webcam, observation_of, positions
from tests.sources.media import CODECS, write_video

CAMERA_CLOCK = 50.0  # The preview ran for so long before the game.


def grey(level, size=(320, 180)):
    return np.full((size[1], size[0], 3), level, np.uint8)


def filming(session=None):
    session = session or Session.new(Webcam(), keep=Keep.LIBRARY, watcher=StandIn())
    session.filming.switch(True)
    return session


def play(session, games, start=CAMERA_CLOCK, size=(320, 180)):
    """Two seconds of frames for each position, each lighter than the last."""
    for number, game in enumerate(games):
        shown = Shown(observation_of(game.lab, start + 2 * number, size))
        shown.image = grey(40 + 20 * number, size)
        feed(session, shown)
        for tenth in range(1, 20):
            feed(session, Frame(shown.time + tenth / 10, grey(40 + 20 * number + tenth, size)))


def films():
    return sorted(games_folder().glob("*.mp4"))


def test_a_film_killed_at_a_random_moment_gives_the_finished_turns_again(evening_video, tmp_path):
    moment, record = random.Random(15).uniform(45, 75), tmp_path / "game.cakeref"
    command = [sys.executable, "-m", "tests.record.filming", evening_video, record]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as child:
        next(line for line in child.stdout if float(line) >= moment)
        child.kill()
    live, again = (
        [(turn.player, turn.majority, turn.game.lab, [foul.rule for foul in turn.fouls]) for turn in game.turns]
        for game in map(cakeref.replay, (record, *tmp_path.glob("*.mp4")))
    )
    assert len(live) >= 3 and again[: len(live) - 1] == live[:-1]


def test_a_film_that_is_cut_off_anywhere_loses_about_a_second(tmp_path):
    with filming() as session:
        play(session, positions()[:5])
        unfinished = films()[0].read_bytes()
    lengths = []
    for size in sorted(random.Random(1).sample(range(len(unfinished) // 2, len(unfinished)), 8)):
        (tmp_path / "cut.mp4").write_bytes(unfinished[:size])
        lengths.append([frame.time for frame in open_source(tmp_path / "cut.mp4")][-1])
    (tmp_path / "cut.mp4").write_bytes(unfinished)
    assert lengths == sorted(lengths) and [frame.time for frame in open_source(tmp_path / "cut.mp4")][-1] > 8.5


def test_the_film_keeps_to_the_games_clock_through_a_pause_and_another_sitting():
    with filming() as session:
        play(session, positions()[:3])
        session.feeder.pause()
        for tenth in range(100):
            feed(session, Frame(CAMERA_CLOCK + 6 + tenth / 10, grey(255)))
        session.feeder.resume()
        play(session, positions()[2:4], CAMERA_CLOCK + 16)
    with filming(Session.open(session.path, write=True, watcher=StandIn())) as session:
        session.feeder.attach(Webcam())
        play(session, positions()[3:5], 1.0, size=(640, 360))
        snapshot = session.snapshot()
    footage = find_footage(snapshot.videos, [games_folder()], [])
    shades = [footage.image_at(one.reading.time + 0.5).mean() for one in snapshot.observations]
    assert shades == pytest.approx([45, 65, 85, 45, 65, 45, 65], abs=2)
    assert footage.image_at(12) is None and len(films()) == 2
    assert max(frame.image.mean() for film in films() for frame in open_source(film)) < 120


def test_a_film_of_pure_noise_stays_within_500_mb_an_hour():
    dice = np.random.default_rng(0)
    with filming() as session:
        play(session, positions()[:3], size=(640, 360))
        before = films()[0].stat().st_size
        for number in range(1200):  # from a camera with 30 frames a second
            feed(session, Frame(CAMERA_CLOCK + 6 + number / 30, dice.integers(100, 150, (360, 640, 3), np.uint8)))
    assert 100e6 < (films()[0].stat().st_size - before) * 3600 / 40 < 500e6


def test_a_write_that_fails_ends_the_film_and_not_the_game(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with filming() as session:
        play(session, positions()[:2])
        monkeypatch.setattr("cakeref.sources.film_writer.os", type("os", (), {"fsync": full}))
        play(session, positions()[2:7], CAMERA_CLOCK + 4)
        assert "disk is full" in session.filming.error and not session.filming.running
        assert len(session.verdict.turns) == 3 and session.save_error is None
    assert [frame.time for frame in open_source(films()[0])][-1] > 4


def test_a_film_is_deleted_and_restored_with_its_game():
    with filming() as session:
        play(session, positions()[:3])
    (games_folder() / "holiday.mp4").write_bytes(b"the user's own")
    before = films()
    deleted = delete_records([session.path])
    assert [film.name for film in films()] == ["holiday.mp4"]
    restore_records(deleted)
    assert films() == before and len(before) == 2


def test_no_film_is_left_of_a_game_that_never_began():
    with filming() as session:
        play(session, positions()[:1])
        assert films()
    assert not films()


def test_a_rematch_has_a_film_of_its_own():
    session = filming()
    play(session, positions()[:3])
    with session.rematch() as rematch:
        play(rematch, positions()[:3], CAMERA_CLOCK + 10)
        assert len(films()) == 2 and len(rematch.snapshot().videos) == 1


@pytest.mark.parametrize("name, codec", [*CODECS.items(), ("ts", "libx264")])
def test_any_frame_of_a_video_is_found_in_any_order(name, codec, tmp_path):
    path = write_video(
        tmp_path / f"video.{name}", [grey(20 + 2 * number, (64, 48)) for number in range(100)], codec=codec
    )
    frames, seeker = list(open_source(path)), VideoSeeker(path)
    for frame in random.Random(0).sample(frames, 20):
        assert seeker.frame_at(frame.time).image.mean() == pytest.approx(frame.image.mean(), abs=0.5)
    assert seeker.frame_at(60) is None
    seeker.close()


def test_a_file_that_is_no_video_has_no_frame(tmp_path):
    (tmp_path / "video.mp4").write_text("no video")
    assert VideoSeeker(tmp_path / "video.mp4").frame_at(0) is None
