import math
import sys
from functools import cache

import cv2
import numpy as np
import pytest

from cakeref.errors import NoLabError
from cakeref.rules.parts import Cell
from cakeref.vision import Advice, Reader, draw_overlay
from cakeref.vision.detection import networks
from cakeref_calibration.errors import CalibrationError
from cakeref_calibration.lens import Lens
from tests.vision.helpers import (
    HAND,
    answer,
    cut_left,
    demo_frame,
    grey,
    lit,
    moved,
    picture,
    pieces,
    room,
    true_pieces,
)

TRUTH = true_pieces(answer())


def test_opencv_reads_the_same_where_there_is_no_onnxruntime(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(networks, "_shipped", cache(networks._shipped.__wrapped__))
    assert pieces(Reader().read(picture())) == TRUTH


def test_centres_are_where_the_rooms_are():
    view = Reader().read(picture()).view
    assert max(math.dist(view.centre(cell), known["centre"]) for cell, known in answer().items()) < 4


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_the_print_says_which_way_is_up(turns):
    observation = Reader().read(np.ascontiguousarray(np.rot90(picture(), turns)))
    assert pieces(observation) == TRUTH
    assert not observation.view.mirrored


def test_a_mirrored_feed_is_told_from_the_print():
    observation = Reader().read(cv2.flip(picture(), 1))
    assert pieces(observation) == TRUTH
    assert observation.view.mirrored
    x, y = answer()[2, 0]["centre"]
    assert math.dist(observation.view.centre((2, 0)), (1279 - x, y)) < 4


@pytest.mark.parametrize("gains", [(0.55, 0.85, 1.15), (1.2, 1, 0.8), (0.35, 0.35, 0.35)], ids=["lamp", "dusk", "dim"])
def test_the_light_changes_nothing(gains):
    assert pieces(Reader().read(lit(picture(), *gains))) == TRUTH


def test_a_lab_that_is_small_in_a_large_picture_is_found():
    wide = cv2.copyMakeBorder(picture(), 600, 600, 1200, 1200, cv2.BORDER_CONSTANT, value=(45, 55, 80))
    assert pieces(Reader().read(wide)) == TRUTH


def test_a_wide_angle_lens_with_and_without_calibration():
    lens = Lens(800, 800, 639.5, 359.5, (-0.3, 0.08, 0, 0, 0), (1280, 720))
    source = lens.undistort_points(np.dstack(np.meshgrid(np.arange(1280), np.arange(720))), lens.size)
    bent = cv2.remap(picture(), source.astype(np.float32), None, cv2.INTER_CUBIC)
    centres = lens.distort_points([known["centre"] for known in answer().values()], lens.size)
    for reader in (Reader(), Reader(lens=lens)):
        observation = reader.read(bent)
        assert pieces(observation) == TRUTH
        assert max(math.dist(observation.view.centre(cell), at) for cell, at in zip(answer(), centres, strict=True)) < 5


@pytest.mark.parametrize(
    "image",
    [
        np.zeros((480, 640, 3), np.uint8),
        np.full((1, 1, 3), 128, np.uint8),
        np.full((70, 9000, 3), 200, np.uint8),
        np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8),
        np.kron(np.indices((12, 16)).sum(0) % 2, np.full((40, 40), 220)).astype(np.uint8)[..., None].repeat(3, 2),
    ],
    ids=["black", "one pixel", "strip", "noise", "chessboard"],
)
def test_a_picture_with_no_lab_is_refused(image):
    with pytest.raises(NoLabError):
        Reader().read(image)


def test_real_photographs_of_other_things_are_refused(shared):
    paths = [p for folder in ("other-games", "table-tops", "hands") for p in (shared / "real" / folder).glob("*.jpg")]
    assert len(paths) > 10
    for path in paths:
        with pytest.raises(NoLabError):
            Reader().read(picture(path))


def test_dragged_centres_overrule_the_fit():
    pins = {Cell(*cell): tuple(np.add(answer()[cell]["centre"], (6, 0))) for cell in [(0, 2), (0, 10), (2, 0), (2, 10)]}
    observation = Reader().read(picture(), pins)
    assert pieces(observation) == TRUTH
    assert max(math.dist(observation.view.centre(cell), at) for cell, at in pins.items()) < 1


def test_centres_in_one_line_are_refused():
    pins = {Cell(0, x): tuple(answer()[0, x]["centre"]) for x in (2, 4, 6, 8)}
    with pytest.raises(CalibrationError, match="TOO_FEW_PINS"):
        Reader().read(picture(), pins)


def test_a_room_cut_by_the_edge_is_unsure():
    observation = Reader().read(cut_left(picture(), 25))
    assert Advice.OUT_OF_VIEW in observation.advice
    assert not room(observation, (2, 0)).sure
    assert room(observation, (1, 5)).sure


def glare(image):
    middle = tuple(map(round, answer()[1, 5]["centre"]))
    veil = cv2.GaussianBlur(cv2.circle(np.zeros(image.shape, np.float32), middle, 210, (0.88,) * 3, -1), (0, 0), 30)
    return (image * (1 - veil) + 255 * veil).astype(np.uint8)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda image: image, ()),
        (lambda image: cut_left(image, 90), (Advice.SLIDE_RIGHT,)),
        (lambda image: cv2.resize(image, None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA), (Advice.TOO_FAR,)),
        (lambda image: lit(image, 0.2, 0.2, 0.2), (Advice.DARK,)),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 4.5), (Advice.BLUR,)),
        (glare, (Advice.GLARE,)),
    ],
    ids=["good", "no space", "far", "dark", "blur", "glare"],
)
def test_advice_names_the_cause(spoil, advice):
    assert Reader().read(spoil(picture())).advice == advice


def test_a_low_camera_is_named():
    """Pins keep the flattened picture from being restored, so that it stands in for a low view."""
    flat = cv2.resize(picture(), None, fx=1, fy=0.45, interpolation=cv2.INTER_AREA)
    pins = {Cell(*cell): (known["centre"][0], known["centre"][1] * 0.45) for cell, known in answer().items()}
    assert Reader().read(flat, pins).advice == (Advice.TOO_LOW,)


def test_a_hand_is_noticed_and_its_rooms_are_unsure():
    observation = Reader().read(demo_frame(HAND))
    assert Advice.COVERED in observation.advice
    assert not all(room.sure for room in observation.reading.rooms)


def test_a_room_under_a_mug_is_covered():
    x, y = map(round, answer()[1, 5]["centre"])
    mug = cv2.circle(cv2.circle(picture(), (x, y), 58, (235, 235, 240), -1), (x, y), 46, (20, 45, 80), -1)
    rooms = Reader().read(mug).reading.rooms
    assert [(room.cell, room.sure) for room in rooms if room.covered] == [((1, 5), False)]


def test_rooms_under_a_reflection_that_pales_the_pieces_are_covered():
    image = picture()
    image[:, :640] = image[:, :640] * 0.45 + 115
    observation = Reader().read(image)
    assert Advice.GLARE in observation.advice
    assert room(observation, (2, 2)).covered
    assert not room(observation, (0, 10)).covered


def test_no_room_of_a_grey_picture_is_sure():
    observation = Reader().read(grey(picture()))
    assert Advice.NO_COLOUR in observation.advice
    assert not any(room.sure for room in observation.reading.rooms)


def test_the_overlay_marks_the_lab_and_leaves_the_original():
    image = moved(picture())
    changed = (draw_overlay(image, Reader().read(image)) != image).any(2)
    assert (image == moved(picture())).all()
    assert changed[200:600, 300:1000].sum() > 2000
    assert not changed[:100].any()
