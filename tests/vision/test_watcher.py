import json

import cv2
import numpy as np
import pytest

from cakeref.rules.parts import Cell
from cakeref.sources import Frame, open_source
from cakeref.vision import Advice, LabStatus, Reader, Watcher
from cakeref.vision.detection import networks
from cakeref.vision.tracking.frame_monitor import FrameMonitor
from tests.vision.helpers import (
    HAND,
    MOVED,
    START,
    Film,
    after_turn,
    answer,
    cut_left,
    demo_frame,
    lit,
    moved,
    picture,
    pieces,
    room,
    swayed,
    true_pieces,
    true_rewards,
    under_arm,
)

TRUTH = true_pieces(answer())
RECYCLED = after_turn(1)


@pytest.fixture
def looks(monkeypatch):
    """How many crops each network has been shown."""
    counts, run = dict.fromkeys(("finder", "tile", "wall", "room"), 0), networks.run

    def counting(name, inputs):
        counts[name] += len(inputs)
        return run(name, inputs)

    monkeypatch.setattr(networks, "run", counting)
    return counts


def noisy(image, seed):
    return cv2.add(image, np.random.default_rng(seed).integers(0, 12, image.shape, np.uint8))


def test_a_still_table_is_read_once_whatever_the_exposure_does(film, looks):
    image = picture()
    assert [pieces(observation) for observation in film.show(image)] == [TRUTH]
    before = dict(looks)
    for step in range(20):
        assert film.show(noisy(lit(image, *[1 - step / 70] * 3), step), 0.1) == []
    assert looks == before
    assert film.watcher.status is LabStatus.AT_REST


def covered(observation):
    return {room.cell for room in observation.reading.rooms if room.covered}


def test_a_hand_that_rests_on_the_lab_is_neither_news_nor_trouble(film):
    (start,) = film.show(demo_frame(START))
    assert all(pieces(observation) == pieces(start) for observation in film.show(demo_frame(HAND), 15))
    observation = film.watcher.observation
    assert (film.watcher.status, observation.reading.trouble, pieces(observation)) == (
        LabStatus.COVERED,
        None,
        pieces(start),
    )
    assert {room(observation, cell).seen for cell in covered(observation)} == {0.8}
    assert {room.seen for room in observation.reading.rooms if not room.covered} == {observation.reading.time}


def test_a_hand_that_only_passes_is_not_even_looked_at(film, looks):
    (start,) = film.show(picture())
    before, (x, y) = looks["room"], start.view.centre((1, 5))
    assert film.play(under_arm(picture(), (x, y + 70 * abs(step))) for step in range(-4, 2)) == []
    assert film.watcher.status is LabStatus.MOVING
    assert film.show(picture()) == []
    assert looks["room"] == before


def test_a_move_is_read_promptly_from_the_rooms_that_changed(film, looks):
    (start,) = film.show(demo_frame(START))
    film.show(demo_frame(HAND), 0.2)
    looks.update(finder=0, room=0)
    (after,) = film.show(demo_frame(MOVED))
    assert looks["finder"] == 0
    assert looks["room"] < 10
    assert after.reading.time < 2
    assert pieces(after) == pieces(Reader().read(demo_frame(MOVED))) != pieces(start)


def test_a_move_is_read_while_a_hand_fidgets_elsewhere(film):
    (start,) = film.show(demo_frame(START))
    x, y = start.view.centre(far := min(pieces(start), key=lambda cell: (cell.row, -cell.x)))
    *_, after = film.play(under_arm(demo_frame(MOVED), (x + 12 * (step % 3), y)) for step in range(15))
    assert pieces(after) == pieces(Reader().read(demo_frame(MOVED)))
    assert far in covered(after)
    (confirmed,) = film.show(demo_frame(MOVED), 3)
    assert not covered(confirmed)
    assert film.show(demo_frame(MOVED), 3) == []


@pytest.mark.parametrize("colour", [(95, 125, 185), (40, 60, 95), (160, 60, 110), (245, 245, 245)])
def test_a_room_under_an_arm_keeps_its_pieces_and_its_tile(film, colour):
    (start,) = film.show(picture())
    for cell in ((2, 0), (1, 5), (2, 10)):
        film.show(under_arm(picture(), start.view.centre(cell), colour, 130), 4)
        assert pieces(film.watcher.observation) == TRUTH
        assert cell in covered(film.watcher.observation)


def test_a_place_for_a_new_tile_is_hidden_while_an_arm_moves_over_it(film):
    (start,) = film.show(picture())
    assert not start.reading.hidden
    x, y = start.view.centre((2, -2))
    film.play(under_arm(picture(), (x + 25 * (step % 2), y)) for step in range(5))
    assert (2, -2) in film.watcher.observation.reading.hidden


def test_rooms_keep_their_cells_as_the_lab_crawls_which_shows_the_direction_of_play():
    film = Film(Watcher(Reader(), right_to_left=True))
    (start,) = film.show(demo_frame(START))
    *_, after = film.show(demo_frame(RECYCLED))
    assert len(pieces(after)) == 15
    assert len(pieces(start).keys() & pieces(after).keys()) == 14
    assert min(cell.x for cell in pieces(after)) < 0
    assert not film.watcher.right_to_left


def test_a_time_lapse_is_read_from_rests_of_two_frames():
    film = Film(Watcher(Reader()), rate=30)
    film.show(demo_frame(START), 4)
    observations = film.play(map(demo_frame, (HAND, MOVED, MOVED, HAND)))
    assert pieces(observations[-1]) == pieces(Reader().read(demo_frame(MOVED)))


@pytest.mark.parametrize(("frames_a_turn", "every_frame"), [(7, True), (100, False)])
def test_turns_that_nobody_could_play_so_fast_show_a_time_lapse(frames_a_turn, every_frame):
    feed, image, glanced = FrameMonitor(), picture(), []
    for number in range(1, 120):
        glanced.append(feed.sample(Frame(number / 10, image)))
        if number % frames_a_turn == 0:
            feed.note_turn()
    assert all(glanced) is every_frame


@pytest.mark.parametrize("shove", [{"dx": 125, "dy": 35}, {"dx": -60, "dy": -40, "degrees": 9}, {"scale": 0.8}])
def test_a_slide_or_a_bump_changes_no_cell(film, shove):
    (before,) = film.show(picture())
    film.show(moved(picture(), **shove))
    assert pieces(film.watcher.observation) == TRUTH
    assert film.watcher.observation.view != before.view


@pytest.mark.parametrize("cell", [(1, 7), (1, 3), (2, 6)])
def test_a_slide_by_exactly_a_tile_changes_no_cell(film, cell):
    (before,) = film.show(picture())
    slide = before.view.moved(1 - cell[0], 5 - cell[1]).matrix @ np.linalg.inv(before.view.matrix)
    slid = cv2.warpPerspective(picture(), slide, before.view.size, borderMode=cv2.BORDER_REPLICATE)
    assert all(pieces(observation) == TRUTH for observation in [*film.show(slid), film.watcher.observation])
    assert film.watcher.observation.view.centre((1, 5)) == pytest.approx(before.view.centre(cell), abs=5)


def test_a_swaying_camera_is_followed_without_reading_anything_again(film, looks):
    film.show(picture())
    before = looks["room"]
    assert film.play(swayed(picture(), min(step, 29)) for step in range(32)) == []
    assert looks["room"] == before
    expected = Reader().read(swayed(picture(), 29)).view.centre((1, 5))
    assert film.watcher.observation.view.centre((1, 5)) == pytest.approx(expected, abs=2)


def test_a_switched_light_changes_nothing(film):
    film.show(picture())
    lamp = (picture() * np.linspace(0.4, 0.9, 1280)[:, None] * (0.6, 0.85, 1.1)).astype(np.uint8)
    assert all(pieces(observation) == TRUTH for observation in film.show(lamp))
    assert film.watcher.status is LabStatus.AT_REST


def test_the_grid_does_not_jitter(film):
    (first,) = film.show(picture())
    for seed in range(3):
        film.watcher.look_again()
        (again,) = film.show(noisy(picture(), seed))
        assert again.view == first.view


@pytest.mark.parametrize(
    ("turn", "advice"),
    [(0, Advice.SLIDE_RIGHT), (1, Advice.SLIDE_UP), (2, Advice.SLIDE_LEFT), (3, Advice.SLIDE_DOWN)],
)
def test_it_says_which_way_to_slide_a_lab_that_will_crawl_out_of_view(film, turn, advice):
    (observation,) = film.show(np.ascontiguousarray(np.rot90(cut_left(picture(), 90), turn)))
    assert observation.advice == (advice,)


def test_rewards_are_remembered_from_when_the_tile_lay_empty(film):
    (first,) = film.show(picture())
    x, y = first.view.to_pixels([(8 * 0.866, -0.5)])[0].astype(int)
    film.watcher.look_again()
    (observation,) = film.show(cv2.ellipse(picture(), (x, y), (36, 20), 14, 0, 360, (20, 20, 20), -1))
    assert room(observation, (0, 8)).rewards == true_rewards(answer()[0, 8])


def test_a_tile_that_is_turned_over_in_its_place_gets_its_new_face(film):
    (first,) = film.show(picture())
    empty = [cell for cell, held in TRUTH.items() if not any(held) and not answer()[cell]["tokens"]]
    cell, other = empty[0], next(c for c in empty if answer()[c]["rewards"] != answer()[empty[0]]["rewards"])
    slide = first.view.moved(other[0] - cell[0], other[1] - cell[1]).matrix @ np.linalg.inv(first.view.matrix)
    mask = cv2.fillConvexPoly(np.zeros((720, 1280), np.uint8), first.view.outline(cell).astype(np.int32), 1)
    (observation,) = film.show(cv2.copyTo(cv2.warpPerspective(picture(), slide, (1280, 720)), mask, picture()), 3)
    assert room(observation, cell).rewards == true_rewards(answer()[other])


def test_movement_away_from_the_lab_is_ignored(film):
    observations = []
    for step in range(35):
        observations += film.show(cv2.circle(picture(), (1230, 30 + 40 * (step % 3)), 25, (255, 255, 255), -1), 0.1)
    assert [pieces(observation) for observation in observations] == [TRUTH]


def test_a_resumed_game_keeps_its_cells(film):
    film.show(demo_frame(START))
    *_, last = film.show(demo_frame(RECYCLED))
    later = Film(Watcher(Reader()))
    later.watcher.resume(last)
    later.show(moved(demo_frame(RECYCLED), dx=-90, degrees=5))
    assert pieces(later.watcher.observation) == pieces(last)


def test_dragged_centres_stand_and_move_with_the_lab(film):
    film.show(picture())
    cells = [(0, 2), (0, 10), (2, 0), (2, 10)]
    film.watcher.pin({Cell(*cell): tuple(np.add(answer()[cell]["centre"], (6, 0))) for cell in cells})
    (pinned,) = film.show(picture())
    film.watcher.look_again()
    assert film.show(picture())[0].view == pinned.view
    film.show(moved(picture(), dx=-25))
    assert film.watcher.observation.view.centre((0, 2))[0] == pytest.approx(pinned.view.centre((0, 2))[0] - 25, abs=2)


def test_photographs_are_each_at_rest():
    watcher = Watcher(Reader())
    rests = [watcher.feed(Frame(k, demo_frame(at), is_photograph=True)) for k, at in enumerate((START, START, MOVED))]
    assert [rest is not None for rest in rests] == [True, False, True]


def test_photographs_from_other_sides_and_of_other_sizes_keep_the_cells():
    watcher = Watcher(Reader())
    later = cv2.resize(moved(demo_frame(RECYCLED), degrees=170, scale=0.8), None, fx=1.3, fy=1.3)
    first, second = (
        watcher.feed(Frame(k, image, is_photograph=True)) for k, image in enumerate((demo_frame(START), later))
    )
    assert len(pieces(first.observation).keys() & pieces(second.observation).keys()) == 14
    assert second.observation.view.size == later.shape[1::-1]
    assert not second.observation.reading.after_gap


def test_another_lab_is_taken_with_a_warning_that_it_is_not_the_same(film):
    film.show(demo_frame(START))
    (observation,) = film.show(picture(), 5)
    assert observation.reading.after_gap
    assert [*pieces(observation).values()] == [held for _, held in sorted(TRUTH.items())]


def test_the_last_frame_is_read_however_short_its_rest(film):
    film.show(demo_frame(START))
    assert film.show(demo_frame(MOVED), 0.1) == []
    assert pieces(film.watcher.flush().observation) == pieces(Reader().read(demo_frame(MOVED)))


def readings_of(path):
    watcher = Watcher(Reader())
    with open_source(path) as source:
        return [capture.observation.reading for frame in source if (capture := watcher.feed(frame))]


def test_every_recycling_of_an_untidy_evening_is_seen_once_and_promptly(evening_video):
    readings, turns = readings_of(evening_video), json.loads(evening_video.with_suffix(".json").read_text())["turns"]
    cells = [{room.cell for room in reading.rooms} for reading in readings]
    laid = [reading.time for reading, old, new in zip(readings[1:], cells, cells[1:], strict=False) for _ in new - old]
    assert laid == pytest.approx([turn["time"] for turn in turns], abs=3)
    assert len(cells[-1]) == 15
    assert not any(reading.trouble for reading in readings)


def test_the_real_photograph_stays_one_table_while_it_sways(film, shared):
    photograph = cv2.resize(picture(shared / "real/portal/lab.png"), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    framed = cv2.copyMakeBorder(photograph, *[60] * 4, cv2.BORDER_REPLICATE)
    first, *others = film.play(swayed(framed, step) for step in range(60))
    assert len(pieces(first)) >= 14
    assert all(pieces(observation) == pieces(first) for observation in others)


def test_a_game_of_chess_is_no_lab(shared):
    assert readings_of(shared / "real/hands/emptyBoard001.avi") == []
