"""Reads doubtful reward icons again, with the wall network."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cakeref.vision.detection import networks
from cakeref.vision.detection.crops import (
    WALL_CORNERS,
    WALL_SIDE,
    Pyramid,
    patch_input,
    rectified_patch,
    white_balanced,
)
from cakeref.vision.detection.lab_detection import LabFit
from cakeref_calibration.view import plane_points
from cakeref_models.outputs import ICONS, ICONS_PER_FACE

CERTAIN_ICONS = 0.997  # a wall is not read again if the tile network gives its icons this chance
TILE_NETWORK_WEIGHT, WALL_NETWORK_WEIGHT = 0.2, 0.85  # of their log chances
_WALL_ORDER = [1, 0, 2, 3]  # a face is listed from left to right, but each wall from the corner outward


def read_walls(picture: Pyramid, fit: LabFit, white: NDArray[np.float64]) -> LabFit:
    """The fit with its doubtful walls read again."""
    cells = [cell for cell in fit.rooms if cell in fit.tiles]
    icons = np.array([fit.tiles[cell].icons[_WALL_ORDER] for cell in cells]).reshape(-1, 2, 2, len(ICONS))
    doubtful = icons.max(3).prod(2) < CERTAIN_ICONS
    if not doubtful.any():
        return fit
    corners = fit.view.to_pixels((plane_points(cells)[:, None, None] + WALL_CORNERS)[doubtful])
    patches = np.array([rectified_patch(picture, at, WALL_SIDE) for at in corners])
    out = networks.run("wall", patch_input(white_balanced(patches, white)))
    icons[doubtful] = networks.softmax(
        TILE_NETWORK_WEIGHT * np.log(icons[doubtful] + 1e-9) + WALL_NETWORK_WEIGHT * out.reshape(len(out), 2, -1)
    )
    faces = icons.reshape(len(cells), ICONS_PER_FACE, -1)[:, _WALL_ORDER]
    updated = {cell: replace(fit.tiles[cell], icons=face) for cell, face in zip(cells, faces, strict=True)}
    return replace(fit, tiles={**fit.tiles, **updated})
