"""Pictures with no colour or wrong ones, with two labs, or in the wrong shape."""

import math

import cv2
import numpy as np
import pytest

import cakeref
from cakeref.reading import Cause
from cakeref.sources import Frame
from cakeref.vision import Advice, Reader, Watcher
from cakeref.vision.observation import TWO_LABS_ADVICE
from tests.vision.helpers import (
    MOVED,
    START,
    TABLES,
    after_turn,
    answer,
    demo_frame,
    grey,
    lit,
    picture,
    pieces,
    true_pieces,
)

TRUTH = true_pieces(answer())
ALARMS = {Advice.NO_COLOUR, Advice.WRONG_COLOURS, Advice.SQUASHED, *TWO_LABS_ADVICE}
SEPIA = np.array([[0.131, 0.534, 0.272], [0.168, 0.686, 0.349], [0.189, 0.769, 0.393]])


def exchanged(image):
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)


def sepia(image):
    return cv2.transform(image, SEPIA)


def night_green(image):
    return lit(grey(image), 0.5, 1, 0.4)


def grey_with_a_clock(image):
    return cv2.rectangle(grey(image), (0, 0), (300, 50), (0, 220, 255), -1)


def squeezed(image, across=1.0, down=1.0):
    return cv2.resize(image, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)


def smaller(image):
    """At 0.6 of the size, on as high a picture."""
    return cv2.copyMakeBorder(squeezed(image, 0.6, 0.6), 144, 144, 0, 0, cv2.BORDER_CONSTANT, value=(45, 55, 80))


def saved(path, image):
    cv2.imwrite(str(path), image)
    return path


BAD_COLOURS = [
    (grey, "no-colour", "no colour"),
    (sepia, "no-colour", "no colour"),
    (night_green, "no-colour", "no colour"),
    (grey_with_a_clock, "no-colour", "no colour"),
    (exchanged, "wrong-colours", "red and blue"),
]


@pytest.mark.parametrize(("spoil", "cause", "words"), BAD_COLOURS)
def test_no_result_comes_from_a_picture_with_bad_colours(tmp_path, spoil, cause, words):
    path = saved(tmp_path / "table.jpg", spoil(picture()))
    table = cakeref.read_picture(path)
    assert words in table.warnings[0]
    assert (table.unsure, table.leaders, table.game_over) == (table.game.lab.shape, (), False)
    replay = cakeref.replay(path)
    assert any(words in warning for warning in replay.warnings)
    assert (replay.winners, replay.game_over, replay.trusted) == ((), False, False)
    assert [gap.cause for gap in replay.gaps] == [cause]


@pytest.mark.parametrize(("spoil", "cause", "words"), BAD_COLOURS)
def test_a_photograph_with_bad_colours_is_skipped(tmp_path, spoil, cause, words):
    first, second = demo_frame(after_turn(1)), demo_frame(after_turn(2))
    for number, image in enumerate((demo_frame(START), first, spoil(second), second)):
        saved(tmp_path / f"{number}.jpg", image)
    replay = cakeref.replay(tmp_path)
    assert any("skipped" in warning and words in warning for warning in replay.warnings)
    assert [gap.cause for gap in replay.gaps] == [cause]
    assert (len(replay.turns), replay.game_over) == (2, False)


@pytest.mark.parametrize(("spoil", "cause"), [(sepia, Cause.NO_COLOUR), (exchanged, Cause.WRONG_COLOURS)])
def test_a_video_is_not_read_while_its_colours_are_bad(film, spoil, cause):
    (start,) = film.show(demo_frame(START))
    (spoilt,) = film.show(spoil(demo_frame(MOVED)), 4)
    assert (spoilt.reading.trouble, spoilt.advice, pieces(spoilt)) == (cause, (cause,), pieces(start))
    *_, mended = film.show(demo_frame(MOVED), 3)
    assert (mended.reading.trouble, pieces(mended)) == (None, pieces(Reader().read(demo_frame(MOVED))))


def test_a_video_that_begins_with_exchanged_colours_is_never_read(film):
    (observation,) = film.show(exchanged(picture()), 3)
    assert (observation.reading.trouble, observation.detections) == (Cause.WRONG_COLOURS, ())


@pytest.mark.parametrize("path", sorted(TABLES.glob("*.jpg")), ids=lambda path: path.stem)
@pytest.mark.parametrize("lamp", [(1, 1, 1), (0.6, 0.85, 1.1), (1.2, 0.95, 0.7)], ids=["white", "warm", "blue"])
def test_ordinary_pictures_raise_no_alarm(path, lamp):
    assert ALARMS.isdisjoint(Reader().read(lit(picture(path), *lamp)).advice)


@pytest.mark.parametrize(("axis", "other"), [(1, demo_frame), (0, demo_frame), (1, lambda at: smaller(demo_frame(at)))])
@pytest.mark.parametrize("order", [1, -1])
def test_of_two_labs_the_one_taken_is_named(axis, other, order):
    images = [picture(), other(START)][::order]
    observation = Reader().read(np.concatenate(images, axis))
    (in_first,) = {observation.view.centre(r.cell)[1 - axis] < images[0].shape[axis] for r in observation.reading.rooms}
    names = [(Advice.TOOK_LOWER_LAB, Advice.TOOK_UPPER_LAB), (Advice.TOOK_RIGHT_LAB, Advice.TOOK_LEFT_LAB)]
    assert ALARMS.intersection(observation.advice) == {names[axis][in_first]}
    assert len(observation.reading.rooms) == 15


def test_a_replay_and_a_watcher_also_name_the_lab(tmp_path, film):
    both = np.hstack([picture(), demo_frame(START)])
    assert any("two labs" in warning for warning in cakeref.replay(saved(tmp_path / "both.jpg", both)).warnings)
    film.show(both)
    assert film.watcher.advice[0] in TWO_LABS_ADVICE


def test_a_mirror_image_and_a_lab_in_two_parts_are_one_lab():
    image = picture()
    middle = round(answer()[1, 5]["centre"][0])
    apart = np.hstack([image[:, :middle], np.full((720, 250, 3), 60, np.uint8), image[:, middle:]])
    for one_lab in (np.hstack([image, image[:, ::-1]]), apart):
        assert set(TWO_LABS_ADVICE).isdisjoint(Reader().read(one_lab).advice)


@pytest.mark.parametrize("factors", [(9 / 16, 1), (2 / 3, 1), (1, 9 / 16)])
def test_a_squashed_picture_is_restored_and_keeps_its_own_pixels(factors):
    observation = Reader().read(squeezed(picture(), *factors))
    assert (pieces(observation), observation.advice) == (TRUTH, (Advice.SQUASHED,))
    for cell, room in answer().items():
        assert math.dist(observation.view.centre(cell), np.multiply(room["centre"], factors)) < 4


def test_a_squashed_video_and_photograph_are_restored(film):
    square = squeezed(picture(), 9 / 16)
    photograph = Watcher(Reader()).feed(Frame(0, square, is_photograph=True)).observation
    for observation in (*film.show(square, 2), photograph):
        assert (pieces(observation), observation.advice) == (TRUTH, (Advice.SQUASHED,))
        assert observation.view.size == (720, 720)
