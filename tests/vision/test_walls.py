from dataclasses import replace

import numpy as np

from cakeref.vision import Reader
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.icon_detection import read_walls
from tests.vision.helpers import answer, picture, true_rewards


def test_walls_alone_give_the_rewards_of_empty_rooms():
    shown = Pyramid(picture())
    survey = Reader().survey(shown).normalised()
    blank = {place: replace(look, icons=np.full_like(look.icons, 1 / 6)) for place, look in survey.looks.items()}
    looks = read_walls(shown, replace(survey, looks=blank), np.ones(3)).looks
    empty = {cell: room for cell, room in answer().items() if not (room["subjects"] or room["cakes"] or room["tokens"])}
    assert empty
    assert {cell: looks[cell].rewards[0] for cell in empty} == {cell: true_rewards(r) for cell, r in empty.items()}
