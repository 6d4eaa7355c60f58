import cv2
import numpy as np
import pytest

from cakeref.sources import Frame
from cakeref.vision import Reader, Scene, Watcher
from cakeref.vision.detection import networks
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


def test_rewards_are_remembered_from_when_the_tile_lay_empty(film):
    (first,) = film.show(picture())
    x, y = first.view.to_pixels([(8 * 0.866, -0.5)])[0].astype(int)
    film.watcher.look_again()
    (sight,) = film.show(cv2.ellipse(picture(), (x, y), (36, 20), 14, 0, 360, (20, 20, 20), -1))
    assert room(sight, (0, 8)).rewards == true_rewards(answer()[0, 8])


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


def test_photographs_are_each_at_rest():
    watcher = Watcher(Reader())
    rests = [watcher.feed(Frame(k, demo_frame(at), alone=True)) for k, at in enumerate((START, START, MOVED))]
    assert [rest is not None for rest in rests] == [True, False, True]
