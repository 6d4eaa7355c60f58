from dataclasses import replace

import numpy as np

from cakeref.vision import Reader
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.icon_detection import read_walls
from tests.vision.helpers import answer, picture, true_rewards


def test_walls_alone_give_the_rewards_of_empty_rooms():
    shown = Pyramid(picture())
    fit = Reader().fit_lab(shown).normalised()
    blank = {place: replace(look, icons=np.full_like(look.icons, 1 / 6)) for place, look in fit.tiles.items()}
    looks = read_walls(shown, replace(fit, tiles=blank), np.ones(3)).tiles
    empty = {cell: room for cell, room in answer().items() if not (room["subjects"] or room["cakes"] or room["tokens"])}
    assert empty
    assert {cell: looks[cell].rewards[0] for cell in empty} == {cell: true_rewards(r) for cell, r in empty.items()}
