from dataclasses import replace

import cv2
import numpy as np
import pytest

from cakeref.errors import CakerefError
from cakeref.rules import Colour
from cakeref.vision import Lesson, Reader, teach_pieces
from cakeref.vision.detection.crops import ROOM_SIDE, Pyramid
from cakeref.vision.detection.taught_maps import taught_maps
from cakeref.vision.teaching.distractors import DISTRACTORS
from cakeref.vision.tracking.change_detection import ChangeDetector
from cakeref.vision.tracking.top_view import TopView
from tests.vision.helpers import TABLES, picture, under_arm
from tests.vision.lesson_helpers import fit_quickly, lesson


def relisted(number, change):
    return replace(lesson(number), rooms=tuple(map(change, lesson(number).rooms)))


def emptied(room):
    return replace(room, subjects={}, cakes={}, tokens=frozenset())


def with_colours_swapped(room):
    first, second = sorted({colour for each in lesson(0).rooms for colour in each.subjects})
    other = {first: second, second: first}
    subjects, cakes = ({other[colour]: n for colour, n in counts.items()} for counts in (room.subjects, room.cakes))
    return replace(room, subjects=subjects, cakes=cakes)


def rooms_right(reader, shown):
    read = {room.cell: room for room in reader.read(shown.image).reading.rooms}
    return sum((read[r.cell].subjects, read[r.cell].cakes) == (r.subjects, r.cakes) for r in shown.rooms)


@pytest.fixture(scope="module")
def result():
    """Taught from three lessons, one of which lists a subject in an empty room."""
    empty = next(room for room in lesson(0).rooms if not (room.subjects or room.tokens))
    slip = relisted(0, lambda room: replace(room, subjects={Colour.RED: 1}) if room == empty else room)
    with pytest.MonkeyPatch.context() as monkeypatch:
        fit_quickly(monkeypatch)
        return teach_pieces([slip, lesson(1), lesson(2)], Reader())


def test_three_lessons_teach_a_set_of_miniatures(result):
    assert result.improved
    assert rooms_right(Reader(), lesson(3)) <= 10
    assert rooms_right(Reader(result.palette, None, result.pieces), lesson(3)) >= 13


def test_one_wrong_room_is_left_out_with_a_warning(result):
    (warning,) = result.warnings
    assert warning.startswith("0.jpg: the room at row 0, x ")
    assert "fewer pieces" in warning
    assert result.rooms == len(result.pieces.rooms) == 44


def test_tokens_and_hands_do_not_become_pieces(result):
    crops = cv2.imread(str(DISTRACTORS)).reshape(-1, ROOM_SIDE, ROOM_SIDE, 3)[:45]
    assert (taught_maps(crops, result.pieces.head)[..., :2].max(-1) > 0).mean() < 0.005


def test_pieces_that_are_read_right_teach_nothing():
    image = picture(TABLES / "plain-00.jpg")
    taught = teach_pieces([Lesson("box.jpg", image, Reader().read(image).reading.rooms)], Reader())
    assert (taught.improved, taught.pieces, taught.warnings) == (False, None, ())


@pytest.mark.parametrize(
    ("lessons", "message"),
    [
        (lambda: [relisted(0, emptied)], "0.jpg: no pieces are listed"),
        (lambda: [lesson(1), replace(relisted(1, emptied), name="copy.jpg")], "copy.jpg: the same picture as 1.jpg"),
        (lambda: [lesson(1), relisted(2, emptied)], "2.jpg: the list .* more pieces"),
        (lambda: [lesson(0), lesson(1), relisted(2, with_colours_swapped)], "2.jpg.* about the colours"),
        (
            lambda: [lesson(1), relisted(2, lambda room: replace(room, subjects=room.cakes, cakes=room.subjects))],
            "2.jpg: its subjects look like the cakes in 1.jpg",
        ),
        (lambda: [replace(lesson(1), rooms=lesson(1).rooms[1:])], "1.jpg: the room .* is not listed"),
        (lambda: [replace(lesson(1), image=np.zeros((360, 640, 3), np.uint8))], "1.jpg: no lab"),
    ],
)
def test_bad_lessons_are_refused_by_name(lessons, message):
    with pytest.raises(CakerefError, match=message):
        teach_pieces(lessons(), Reader())


@pytest.mark.parametrize("faint_pieces", [False, True])
def test_with_faint_pieces_a_room_is_read_again_after_a_hand(faint_pieces):
    image = lesson(0).image
    seen = Reader().read(image)
    cells, piece = tuple(room.cell for room in seen.reading.rooms), seen.view.to_pixels(np.array([(3.0, 1.5)]))[0]
    clear, covered = (TopView(Pyramid(each), seen.view, cells) for each in (image, under_arm(image, piece)))
    changes = ChangeDetector(clear, faint_pieces)
    changes.update(clear, cells, 0, 0.3)
    for cell in cells:
        changes.mark_examined(cell, 0, readable=True, remember=True)
    changes.update(covered, cells, 1, 0.3)
    touched = changes.touched
    for time in (2, 3):
        changes.update(clear, cells, time, 0.3)
    assert changes.due <= touched
    assert bool(changes.due) == faint_pieces
