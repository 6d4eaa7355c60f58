"""Whatever form the file has, the table reads as it does in the clean one."""

import cv2
import numpy as np
import pytest

from cakeref.sources import load_picture, open_source
from cakeref.vision import Reader, Watcher
from tests.sources.media import CODECS, PICTURE_FORMS, cut, save_turned, write_video


@pytest.fixture(scope="module")
def table(demo):
    return load_picture(demo / "table.jpg")


@pytest.fixture(scope="module")
def clean(table):
    return Reader().read(table)


def contents(observation):
    return {room.cell: (room.subjects, room.cakes, room.tokens) for room in observation.reading.rooms}


def centres(observation):
    return np.array([observation.view.centre(cell) for cell in sorted(contents(observation))])


def rests(path):
    watcher = Watcher(Reader())
    return [rest.observation for rest in [*map(watcher.feed, open_source(path)), watcher.flush()] if rest]


def assert_same(observation, clean):
    assert contents(observation) == contents(clean)
    assert centres(observation) == pytest.approx(centres(clean), abs=4)


@pytest.mark.parametrize("name", PICTURE_FORMS)
def test_picture_forms(tmp_path, table, clean, name):
    PICTURE_FORMS[name](tmp_path / name, table)
    assert_same(Reader().read(load_picture(tmp_path / name)), clean)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientations(tmp_path, table, clean, orientation):
    path = save_turned(tmp_path / "phone.jpg", table, orientation, quality=95)
    assert_same(Reader().read(load_picture(path)), clean)


def test_48_megapixels(tmp_path, table, clean):
    cv2.imwrite(str(tmp_path / "large.jpg"), cv2.resize(table, None, fx=7.25, fy=7.25))
    observation = Reader().read(load_picture(tmp_path / "large.jpg"))
    assert contents(observation) == contents(clean)
    assert centres(observation) / 7.25 == pytest.approx(centres(clean), abs=4)


def test_a_mirrored_feed_is_told_from_the_print(tmp_path, table, clean):
    mirrored = np.ascontiguousarray(table[:, ::-1])
    for observation in (Reader().read(mirrored), rests(write_video(tmp_path / "selfie.mp4", [mirrored] * 8))[-1]):
        assert contents(observation) == contents(clean)
        assert (table.shape[1] - 1, 0) + centres(observation) * (-1, 1) == pytest.approx(centres(clean), abs=4)


@pytest.mark.parametrize(
    ("suffix", "options"),
    [(suffix, {}) for suffix in CODECS]
    + [
        ("mov", {"rotation": -90, "bt709": True}),
        ("mp4", {"times": [0, 0.03, 0.2, 0.25, 1.4, 1.45, 1.5, 2]}),
        ("webm", {"live": "1"}),
    ],
    ids=str,
)
def test_video_forms(tmp_path, table, clean, suffix, options):
    assert_same(rests(write_video(tmp_path / f"game.{suffix}", [table] * 8, **options))[-1], clean)


def test_a_cut_off_video(tmp_path, table, clean):
    path = write_video(tmp_path / "game.avi", [table] * 16, codec="mjpeg", pixels="yuvj420p", full_range=True)
    assert_same(rests(cut(path, 0.55))[-1], clean)


def test_drifting_exposure_and_white_balance_change_nothing(tmp_path, table, clean):
    gains = np.linspace((1.0, 1.0, 1.0), (0.72, 0.8, 0.88), 30)
    observations = rests(write_video(tmp_path / "evening.mp4", (cv2.transform(table, np.diag(gain)) for gain in gains)))
    assert observations
    assert all(contents(observation) == contents(clean) for observation in observations)
