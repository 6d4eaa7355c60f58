"""Finds the lab again with the networks, and gives it its old cells."""

from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from cakeref.rules.parts import ROOMS_IN_LAB
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import LabFit, find_lab, grow_lattice
from cakeref.vision.detection.piece_detection import merge_crops
from cakeref.vision.detection.room_crops import detect_in_rooms
from cakeref.vision.detection.tile_detection import CLEARLY_PRESENT
from cakeref.vision.tracking.cell_alignment import best_shift
from cakeref.vision.tracking.tracked_tile import TrackedTile
from cakeref_calibration.view import Coords, View, plane_points

CERTAIN_LEAD = 5.0  # log odds by which an alignment must beat every other
CERTAIN_LEAD_WITHOUT_PIECES = 2 * CERTAIN_LEAD  # with less, the pieces are compared too
WHOLE_LAB = ROOMS_IN_LAB - 1  # rooms; one tile may be in a player's hand
MAX_SLIDE_ERROR = 0.12  # tile sides by which a slide of the lab may miss a tile
MIN_SLIDE_INLIERS = 0.75  # the share of the tiles that it must explain
VIEW_ERROR_PERCENTILE = 90  # so that one crooked tile does not count


def align(picture: Pyramid, fit: LabFit, tiles: Mapping[Coords, TrackedTile]) -> tuple[LabFit, bool]:
    """The fit shifted to the known tiles' cells, and whether that shift is certain."""
    shift, lead = best_shift(tiles, fit)
    if lead < CERTAIN_LEAD_WITHOUT_PIECES:
        shift, lead = best_shift(tiles, fit, merge_crops(detect_in_rooms(picture, fit, fit.rooms)))
    return fit.moved(*shift), lead >= CERTAIN_LEAD


def find_again(
    picture: Pyramid, view: View, tiles: Mapping[Coords, TrackedTile], distortion: float | None, thorough: bool
) -> tuple[LabFit | None, bool]:
    """Looks where the lab lay, and then everywhere. A search that is not `thorough` takes the first good fit."""
    near = grow_lattice(picture, view, tiles, distortion) if view.size == picture.size else None
    if near and near.accurate:
        near, certain = align(picture, near, tiles)
        if certain and (not thorough or near.clear_rooms >= ROOMS_IN_LAB):
            return _keep_perspective(view, near), True
    found = find_lab(picture, distortion, view.mirrored, thorough) or near
    if found is None:
        return None, False
    found, certain = align(picture, found, tiles)
    return _keep_perspective(view, found), certain


def _keep_perspective(view: View, fit: LabFit) -> LabFit:
    """Part of a lab says little about perspective, so the old view's is kept if sliding the lab explains the fit."""
    cells = [cell for cell in fit.rooms if fit.tiles[cell].present > CLEARLY_PRESENT]
    if view.size != fit.view.size or len(cells) >= WHOLE_LAB:
        return fit
    before, after = plane_points(cells), view.to_plane([fit.tiles[cell].pose.pixels[0] for cell in cells])
    motion, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=MAX_SLIDE_ERROR)
    if motion is None or inliers.mean() < MIN_SLIDE_INLIERS:
        return fit
    return replace(fit, view=View.of(view.matrix @ np.r_[motion, [(0, 0, 1)]], view.size, view.bend))


def view_error(view: View, fit: LabFit) -> float:
    """By how many tile sides the view misses the rooms that the fit saw clearly."""
    points = plane_points(cell for cell in fit.rooms if fit.tiles[cell].present > CLEARLY_PRESENT)
    if view.size != fit.view.size or not len(points):
        return np.inf
    errors = np.linalg.norm(view.to_plane(fit.view.to_pixels(points)) - points, axis=1)
    return float(np.percentile(errors, VIEW_ERROR_PERCENTILE))
