"""A second, closer look at the icons on walls whose rewards are in doubt."""

from dataclasses import replace

import numpy as np

from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import (
    WALL_CORNERS,
    WALL_SIDE,
    Pyramid,
    balanced,
    flat_input,
    flat_patch,
)
from cakeref.vision.detection.lab_detection import LabFit
from cakeref_calibration.view import Points, plane_points
from cakeref_models.heads import ICONS

CERTAIN = 0.997  # the chance of a wall's icons at which the tile network needs no help
SAYS = (0.2, 0.85)  # of the tile network, which sees the whole tile and its light, and of the wall network
_OUTWARD = [1, 0, 2, 3]  # a face is listed from left to right, and each wall from the corner outward


def read_walls(picture: Pyramid, survey: LabFit, white: Points) -> LabFit:
    """The survey with its doubtful walls read again."""
    places = [place for place in survey.rooms if place in survey.looks]
    icons = np.array([survey.looks[place].icons[_OUTWARD] for place in places]).reshape(-1, 2, 2, len(ICONS))
    doubtful = icons.max(3).prod(2) < CERTAIN
    if not doubtful.any():
        return survey
    corners = survey.view.to_pixels((plane_points(places)[:, None, None] + WALL_CORNERS)[doubtful])
    patches = np.array([flat_patch(picture, at, WALL_SIDE) for at in corners])
    out = networks.run("wall", flat_input(balanced(patches, white)))
    icons[doubtful] = networks.chances(
        SAYS[0] * np.log(icons[doubtful] + 1e-9) + SAYS[1] * out.reshape(len(out), 2, -1)
    )
    faces = icons.reshape(len(places), 4, -1)[:, _OUTWARD]
    looks = {place: replace(survey.looks[place], icons=face) for place, face in zip(places, faces, strict=True)}
    return replace(survey, looks={**survey.looks, **looks})
