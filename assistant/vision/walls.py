"""A second, closer look at the icons of tiles whose rewards are in doubt."""

from dataclasses import replace

import numpy as np

from assistant.vision import networks
from assistant.vision.crops import WALL_CORNERS, WALL_SIDE, Picture, balanced, flat_input, flat_patch, wall_whites
from assistant.vision.survey import Survey
from calibration.view import plane_points

CERTAIN = 0.998  # the chance of a face at which the tile network needs no help
SAYS = (0.3, 0.7)  # of the tile network, which sees both walls and their light, and of the wall network


def read_walls(picture: Picture, survey: Survey) -> Survey:
    """The survey with its doubtful faces read again."""
    looks = dict(survey.looks)
    places = [place for place in survey.rooms if place in looks and looks[place].rewards[1] < CERTAIN]
    if not places:
        return survey
    corners = survey.view.to_pixels(plane_points(places)[:, None, None] + WALL_CORNERS).reshape(-1, 4, 2)
    patches = np.array([flat_patch(picture, at, WALL_SIDE) for at in corners])
    out = networks.run("wall", flat_input(balanced(patches, wall_whites(picture, survey.view, survey.rooms)[0])))
    # Each wall is read from the corner outward, and a face from left to right.
    faces = out.reshape(len(places), 4, -1)[:, [1, 0, 2, 3]]
    for place, face in zip(places, faces, strict=True):
        icons = networks.chances(SAYS[0] * np.log(looks[place].icons + 1e-9) + SAYS[1] * face)
        looks[place] = replace(looks[place], icons=icons)
    return replace(survey, looks=looks)
