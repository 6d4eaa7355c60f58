from dataclasses import replace

import cv2
import numpy as np
import pytest

from cakeref.errors import CakerefError
from cakeref.reading import Piece
from cakeref.rules.parts import Cell, Colour
from cakeref.vision import Reader, teach_room, teach_start
from cakeref_calibration.palette import BOXED, KEPT, Palette, Swatch
from tests.vision.helpers import demo_frame, picture, pieces, room


def repainted(image, old, new, within=24):
    """Every strongly coloured pixel within some degrees of one hue gets another."""
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    paint = (np.abs(hsv[..., 0].astype(int) - old // 2) < within / 2) & (hsv[..., 1] > 60)
    hsv[..., 0][paint] = new // 2
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)


def test_the_start_position_teaches_four_swatches_of_each_colour():
    palette = teach_start(Reader().read(demo_frame(1)))
    assert sorted(swatch.colour for swatch in palette.swatches) == sorted([*Colour] * 4)


@pytest.mark.parametrize(("old", "new"), [(280, 232), (56, 125)], ids=["purple nearly blue", "yellow painted green"])
def test_one_start_position_carries_colours_never_seen(old, new):
    reader = Reader(teach_start(Reader().read(repainted(demo_frame(1), old, new))))
    for seconds in (36, 84):
        assert pieces(reader.read(repainted(demo_frame(seconds), old, new))) == pieces(
            Reader().read(demo_frame(seconds))
        )


def test_pointing_at_a_piece_names_its_colour():
    sight = Reader().read(demo_frame(1))
    red = next(seen for seen in sight.sightings if seen.piece.colour == Colour.RED)
    again = Reader(teach_start(sight, pointed={Colour.BLUE: red.foot})).read(demo_frame(1))
    assert (
        min(again.sightings, key=lambda seen: np.hypot(*np.subtract(seen.foot, red.foot))).piece.colour == Colour.BLUE
    )


def test_pointing_at_nothing_is_refused():
    with pytest.raises(CakerefError, match="No subject stands at 5,5"):
        teach_start(Reader().read(demo_frame(1)), pointed={Colour.RED: (5, 5)})


def test_a_game_in_play_is_no_lesson():
    with pytest.raises(CakerefError, match="not a start position"):
        teach_start(Reader().read(picture()))


def test_a_correction_teaches_every_piece_of_that_paint():
    image = repainted(picture(), 290, 130, within=44)
    palette = teach_room(Reader().read(image), Cell(2, 2), {Colour.PURPLE: 1}, {}, Palette())
    sight = Reader(palette).read(image)
    assert room(sight, (2, 4)).subjects == {Colour.PURPLE: 1}
    assert room(sight, (0, 10)).subjects == {Colour.RED: 1, Colour.BLUE: 1}


def test_one_piece_renamed_leaves_the_others_of_its_old_colour_alone():
    sight = Reader().read(picture())
    blue = next(seen for seen in sight.sightings if seen.piece == Piece("subject", Colour.BLUE))
    purple = next(seen for seen in sight.sightings if seen.cell == (2, 2))
    bluish = replace(purple, piece=blue.piece, shade=tuple(np.average([blue.shade, purple.shade], 0, (3, 1))))
    misread = replace(sight, sightings=tuple(bluish if seen is purple else seen for seen in sight.sightings))
    palette = teach_room(misread, Cell(2, 2), {Colour.PURPLE: 1}, {}, Palette())
    assert Swatch("purple", "subject", bluish.shade) in palette.swatches
    assert pieces(Reader(palette).read(picture())) == pieces(sight)


def test_a_correction_of_a_count_teaches_nothing():
    assert teach_room(Reader().read(picture()), Cell(2, 2), {Colour.RED: 2}, {}, Palette()) == Palette()


def test_a_palette_keeps_only_its_newest_swatches():
    swatches = [Swatch("red", "subject", (k / 100, *BOXED["red"][1:])) for k in range(KEPT + 3)]
    assert Palette().added(swatches).swatches == tuple(swatches[3:])
