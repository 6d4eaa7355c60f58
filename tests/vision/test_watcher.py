import cv2
import numpy as np
import pytest

from cakeref.rules.parts import Cell
from cakeref.sources import Frame, open_source
from cakeref.vision import Advice, Reader, Scene, Watcher
from cakeref.vision.detection import networks
from cakeref.vision.tracking.stillness import Stillness
from tests.vision.helpers import Film, answer, demo_frame, lit, moved, picture, pieces, room, true_pieces, true_rewards

TRUTH = true_pieces(answer())
START, HAND, MOVED, RECYCLED = 1, 3.6, 4.8, 8


@pytest.fixture
def film():
    return Film(Watcher(Reader()))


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
    assert [pieces(sight) for sight in film.show(image)] == [TRUTH]
    before = dict(looks)
    for step in range(20):
        assert film.show(noisy(lit(image, *[1 - step / 70] * 3), step), 0.1) == []
    assert looks == before
    assert film.watcher.scene is Scene.AT_REST


def test_a_hand_that_rests_on_the_lab_is_not_a_change(film):
    film.show(demo_frame(START))
    assert film.show(demo_frame(HAND), 5) == []
    assert film.watcher.scene is Scene.COVERED
    assert film.show(demo_frame(START)) == []
    assert film.watcher.scene is Scene.AT_REST


def test_a_move_is_read_from_the_rooms_that_changed(film, looks):
    (start,) = film.show(demo_frame(START))
    film.show(demo_frame(HAND), 0.2)
    looks.update(finder=0, room=0)
    (after,) = film.show(demo_frame(MOVED))
    assert pieces(after) != pieces(start)
    assert after.reading.time == pytest.approx(1.1)
    assert looks["finder"] == 0
    assert looks["room"] < 15


def test_rooms_keep_their_cells_as_the_lab_crawls(film):
    (start,) = film.show(demo_frame(START))
    (after,) = film.show(demo_frame(RECYCLED))
    assert len(pieces(start).keys() & pieces(after).keys()) == 14
    assert min(cell.x for cell in pieces(after)) < 0


@pytest.mark.parametrize("shove", [{"dx": 125, "dy": 35}, {"dx": -60, "dy": -40, "degrees": 9}, {"scale": 0.8}])
def test_a_slide_or_a_bump_changes_no_cell(film, shove):
    (before,) = film.show(picture())
    film.show(moved(picture(), **shove))
    assert pieces(film.watcher.sight) == TRUTH
    assert film.watcher.sight.view != before.view


def test_the_grid_does_not_jitter(film):
    (first,) = film.show(picture())
    for seed in range(3):
        film.watcher.look_again()
        (again,) = film.show(noisy(picture(), seed))
        assert again.view == first.view


def test_rooms_out_of_view_keep_their_pieces_after_a_warning(film):
    film.show(picture())
    film.show(moved(picture(), dx=-190))
    assert Advice.NO_SPACE in film.watcher.advice
    (sight,) = film.show(moved(picture(), dx=-340))
    assert Advice.OUT_OF_VIEW in sight.advice
    assert pieces(sight) == TRUTH
    assert not room(sight, (2, 0)).in_view


def test_rewards_are_remembered_from_when_the_tile_lay_empty(film):
    (first,) = film.show(picture())
    x, y = first.view.to_pixels([(8 * 0.866, -0.5)])[0].astype(int)
    film.watcher.look_again()
    (sight,) = film.show(cv2.ellipse(picture(), (x, y), (36, 20), 14, 0, 360, (20, 20, 20), -1))
    assert room(sight, (0, 8)).rewards == true_rewards(answer()[0, 8])


def test_it_goes_on_after_a_covered_camera_and_says_so(film):
    film.show(demo_frame(START))
    assert film.show(np.zeros((720, 1280, 3), np.uint8), 32) == []
    assert film.watcher.advice == (Advice.NO_LAB, Advice.DARK)
    (sight,) = film.show(demo_frame(MOVED))
    assert sight.reading.after_gap


def test_something_left_lying_on_the_lab_does_not_stop_the_game(film):
    (start,) = film.show(demo_frame(START))
    (sight,) = film.show(demo_frame(HAND), 15)
    assert pieces(sight).keys() == pieces(start).keys()
    assert not all(room.in_view for room in sight.reading.rooms)


def test_movement_away_from_the_lab_is_ignored(film):
    sights = []
    for step in range(35):
        sights += film.show(cv2.circle(picture(), (1230, 30 + 40 * (step % 3)), 25, (255, 255, 255), -1), 0.1)
    assert [pieces(sight) for sight in sights] == [TRUTH]


def test_a_resumed_game_keeps_its_cells(film):
    film.show(demo_frame(START))
    (last,) = film.show(demo_frame(RECYCLED))
    later = Film(Watcher(Reader()))
    later.watcher.resume(last)
    later.show(moved(demo_frame(RECYCLED), dx=-90, degrees=5))
    assert pieces(later.watcher.sight) == pieces(last)


def test_dragged_centres_stand_until_the_lab_moves(film):
    film.show(picture())
    cells = [(0, 2), (0, 10), (2, 0), (2, 10)]
    film.watcher.pin({Cell(*cell): tuple(np.add(answer()[cell]["centre"], (6, 0))) for cell in cells})
    (pinned,) = film.show(picture())
    film.watcher.look_again()
    assert film.show(picture())[0].view == pinned.view
    film.show(moved(picture(), dx=-25))
    assert film.watcher.sight.view.centre((0, 2))[0] == pytest.approx(answer()[0, 2]["centre"][0] - 25, abs=4)


def test_photographs_are_each_at_rest():
    watcher = Watcher(Reader())
    rests = [watcher.feed(Frame(k, demo_frame(at), alone=True)) for k, at in enumerate((START, START, MOVED))]
    assert [rest is not None for rest in rests] == [True, False, True]


def rests_in(path):
    """When the board in the middle of these videos is at rest."""
    stillness, flags = Stillness(), {}
    with open_source(path) as source:
        for frame in source:
            stillness.feed(frame)
            stillness.watch_only(np.array([(150, 35), (510, 35), (510, 370), (150, 370)]), frame.size)
            flags[round(frame.time, 2)] = stillness.at_rest
    return flags


def test_a_real_still_board_is_at_rest_throughout(shared):
    assert {flag for time, flag in rests_in(shared / "real/hands/emptyBoard001.avi").items() if time > 0.5} == {True}


def test_a_real_chess_game_comes_to_rest_between_moves_and_not_during_them(shared):
    flags = rests_in(shared / "real/hands/scholarsmate.avi")
    assert all(flags[time] for time in (6.5, 9.5, 10.7, 13.9, 16.5))
    assert not any(flags[time] for time in (2.1, 2.8, 4.6, 8.1, 9.8, 11.9))


def test_a_hand_that_only_pauses_is_not_even_looked_at(film, looks):
    film.show(demo_frame(START))
    before = dict(looks)
    film.show(demo_frame(HAND), 0.5)
    assert looks == before
    assert film.watcher.scene is Scene.MOVING
