from itertools import islice

import cv2
import numpy as np

from cakeref.reading import Cause
from cakeref.sources import Frame, open_source
from cakeref.vision import Advice, Reader, Watcher
from tests.vision.helpers import (
    MOVED,
    START,
    after_turn,
    answer,
    demo_frame,
    grey,
    moved,
    picture,
    pieces,
    room,
    true_pieces,
    under_arm,
)

TRUTH = true_pieces(answer())


def troubles(observations):
    return [observation.reading.trouble for observation in observations]


def all_covered_since(observation, time):
    return {(room.covered, room.seen) for room in observation.reading.rooms} == {(True, time)}


def test_a_covered_lens_is_reported_and_so_is_the_end_of_it(film):
    film.show(demo_frame(START))
    (lost,) = film.show(np.zeros((720, 1280, 3), np.uint8), 10)
    assert lost.reading.trouble is Cause.NO_LAB
    assert all_covered_since(lost, 0.8)
    assert film.watcher.advice == (Advice.NO_LAB, Advice.DARK)
    *_, found = film.show(demo_frame(MOVED), 2)
    assert found.reading.trouble is None
    assert pieces(found) == pieces(Reader().read(demo_frame(MOVED)))


def test_nothing_is_read_from_a_grey_picture(film):
    (start,) = film.show(demo_frame(START))
    (night,) = film.show(grey(demo_frame(MOVED)), 5)
    assert (night.reading.trouble, night.advice, pieces(night)) == (Cause.NO_COLOUR, (Advice.NO_COLOUR,), pieces(start))
    assert all_covered_since(night, 0.8)
    assert troubles(film.show(demo_frame(START))) == [None]


def test_traces_of_colour_that_a_compressed_video_keeps_are_no_colour(film):
    film.show(picture())
    assert troubles(film.show(cv2.addWeighted(picture(), 0.15, grey(picture()), 0.85, 0), 3)) == [Cause.NO_COLOUR]


def test_a_source_that_begins_grey_shows_a_lab_that_cannot_be_read(film):
    (night,) = film.show(grey(picture()), 3)
    assert night.reading.trouble is Cause.NO_COLOUR
    assert all_covered_since(night, None)
    (day,) = film.show(picture(), 2)
    assert (pieces(day), day.reading.trouble) == (TRUTH, None)


def test_a_grey_photograph_is_reported_at_once():
    watcher, images = Watcher(Reader()), (picture(), grey(picture()), picture())
    observations = [
        watcher.feed(Frame(time, image, is_photograph=True)).observation for time, image in enumerate(images)
    ]
    assert troubles(observations) == [None, Cause.NO_COLOUR, None]


def test_rooms_out_of_view_keep_their_pieces(film):
    film.show(picture())
    *_, observation = film.show(moved(picture(), dx=-answer()[2, 0]["centre"][0] - 60), 8)
    assert (observation.reading.trouble, observation.advice) == (
        Cause.OUT_OF_VIEW,
        (Advice.OUT_OF_VIEW, Advice.SLIDE_RIGHT),
    )
    assert pieces(observation) == TRUTH
    assert room(observation, (2, 0)).covered
    assert not room(observation, (2, 0)).in_view
    assert troubles(film.show(picture(), 2))[-1] is None


def test_a_lab_that_stays_mostly_covered_is_reported(film):
    (start,) = film.show(picture())
    edge = round(start.view.centre((1, 3))[0])
    *_, observation = film.show(cv2.rectangle(picture(), (edge, 0), (1280, 720), (150, 90, 40), -1), 10)
    assert observation.reading.trouble is Cause.COVERED
    assert pieces(observation).keys() == TRUTH.keys()


def test_a_long_think_at_a_still_table_is_no_trouble(film):
    assert troubles(film.show(demo_frame(START), 60) + film.show(demo_frame(MOVED))) == [None, None]


def with_noise(image, frames):
    random = np.random.default_rng(0)
    return [cv2.add(image, random.integers(0, 3, image.shape, np.uint8)) for _ in range(frames)]


def test_a_feed_that_loses_its_noise_has_stuck(film):
    noisy = with_noise(picture(), 20)
    assert troubles(film.play(noisy * 5)) == [None]
    (stuck,) = film.show(noisy[-1], 10)
    assert stuck.reading.trouble is Cause.FROZEN
    assert max(room.seen for room in stuck.reading.rooms) < 10


def test_a_feed_whose_compression_hides_the_noise_raises_one_alarm_at_most(film):
    film.play(with_noise(picture(), 20))
    assert troubles(film.show(picture(), 10)) == [Cause.FROZEN]
    assert troubles(film.show(cv2.add(picture(), (8, 8, 8, 0)), 30))[-1] is None


def test_a_feed_that_sticks_while_a_hand_moves_is_reported(film):
    (start,) = film.show(picture())
    x, y = start.view.centre((1, 5))
    reach = [under_arm(picture(), (x, y + 100 * step)) for step in range(3, -3, -1)]
    assert troubles(film.play(reach) + film.show(reach[-1], 9))[-1] is Cause.FROZEN
    assert troubles(film.show(picture()))[-1] is None


def test_a_leap_of_several_turns_shows_that_the_feed_was_stuck(film):
    film.show(demo_frame(START), 10)
    stuck, later = film.show(demo_frame(after_turn(3)))
    assert troubles((stuck, later)) == [Cause.FROZEN, None]
    assert all_covered_since(stuck, 0)
    assert {(0, -2), (1, -1)} <= pieces(later).keys()


def test_a_feed_that_loops_is_reported_for_as_long_as_it_does(film, demo):
    with open_source(demo / "demo.mp4") as source:
        frames = [frame.image for frame in islice(source, round(after_turn(2) * 10))]
    end = round(after_turn(1) * 10)
    loop = frames[15:end]
    assert not any(troubles(film.play(loop)))
    assert troubles(film.play(loop))[-1] is Cause.FROZEN
    assert film.play(loop) == []
    assert troubles(film.play(frames[end:]))[-1] is None
