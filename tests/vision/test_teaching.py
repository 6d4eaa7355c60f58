from dataclasses import replace

import cv2
import numpy as np
import pytest

from cakeref.errors import CakerefError
from cakeref.reading import Piece
from cakeref.rules.parts import Cell, Colour
from cakeref.vision import Reader, teach_room, teach_start
from cakeref_calibration.palette import DEFAULT_SHADES, MAX_SWATCHES, Palette, Swatch
from tests.vision.helpers import START, answer, demo_frame, picture, pieces, true_pieces, video_frame

CORRECTED, ITS_SUBJECTS = Cell(2, 10), {Colour.PURPLE: 1, Colour.RED: 1}  # a room of the demo's picture


def repainted(image, old, new, within=24):
    """Every strongly coloured pixel within some degrees of one hue gets another."""
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    paint = (np.abs(hsv[..., 0].astype(int) - old // 2) < within / 2) & (hsv[..., 1] > 60)
    hsv[..., 0][paint] = new // 2
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)


def test_the_start_position_teaches_four_swatches_of_each_colour(evening_video):
    palette = teach_start(Reader().read(video_frame(evening_video, START)))
    assert sorted(swatch.colour for swatch in palette.swatches) == sorted([*Colour] * 4)


@pytest.mark.parametrize(("old", "new"), [(280, 232), (56, 125)], ids=["purple nearly blue", "yellow painted green"])
def test_one_start_position_carries_colours_never_seen(evening_video, old, new):
    reader = Reader(teach_start(Reader().read(repainted(video_frame(evening_video, START), old, new))))
    for seconds in (53.6, 108):  # when no hand is over the lab
        image = video_frame(evening_video, seconds)
        assert pieces(reader.read(repainted(image, old, new))) == pieces(Reader().read(image))


def test_pointing_at_a_piece_names_its_colour():
    observation = Reader().read(demo_frame(START))
    red = next(seen for seen in observation.detections if seen.piece.colour == Colour.RED)
    again = Reader(teach_start(observation, pointed={Colour.BLUE: red.foot})).read(demo_frame(START))
    assert (
        min(again.detections, key=lambda seen: np.hypot(*np.subtract(seen.foot, red.foot))).piece.colour == Colour.BLUE
    )


def test_pointing_at_nothing_is_refused():
    with pytest.raises(CakerefError, match="No subject stands at 5,5"):
        teach_start(Reader().read(demo_frame(START)), pointed={Colour.RED: (5, 5)})


def test_a_game_in_play_is_no_lesson():
    with pytest.raises(CakerefError, match="not a start position"):
        teach_start(Reader().read(picture()))


def test_a_correction_teaches_every_piece_of_that_paint():
    image = repainted(picture(), 290, 130, within=44)
    palette = teach_room(Reader().read(image), CORRECTED, ITS_SUBJECTS, {}, Palette())
    assert pieces(Reader(palette).read(image)) == true_pieces(answer()) != pieces(Reader().read(image))


def test_one_piece_renamed_leaves_the_others_of_its_old_colour_alone():
    observation = Reader().read(picture())
    blue = next(seen for seen in observation.detections if seen.piece == Piece("subject", Colour.BLUE))
    purple = next(
        seen for seen in observation.detections if seen.cell == CORRECTED and seen.piece.colour == Colour.PURPLE
    )
    bluish = replace(purple, piece=blue.piece, shade=tuple(np.average([blue.shade, purple.shade], 0, (3, 1))))
    misread = replace(
        observation, detections=tuple(bluish if seen is purple else seen for seen in observation.detections)
    )
    palette = teach_room(misread, CORRECTED, ITS_SUBJECTS, {}, Palette())
    assert Swatch("purple", "subject", bluish.shade) in palette.swatches
    assert pieces(Reader(palette).read(picture())) == pieces(observation)


def test_a_correction_of_a_count_teaches_nothing():
    assert teach_room(Reader().read(picture()), CORRECTED, {Colour.RED: 3}, {}, Palette()) == Palette()


def test_a_palette_keeps_only_its_newest_swatches():
    swatches = [Swatch("red", "subject", (k / 100, *DEFAULT_SHADES["red"][1:])) for k in range(MAX_SWATCHES + 3)]
    assert Palette().added(swatches).swatches == tuple(swatches[3:])
