"""Finds the lab again with the networks, and gives it its old cells."""

from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import ROOMS, LabFit, find_lab, survey_from
from cakeref.vision.detection.piece_detection import look_at_rooms, pool
from cakeref.vision.detection.reader import cut_rooms
from cakeref.vision.tracking.alignment import CERTAIN, best_shift
from cakeref.vision.tracking.tiles import Tile
from cakeref_calibration.lattice import Place
from cakeref_calibration.view import View, plane_points

SLID = 0.12  # tile sides by which a slide may miss a tile
BEYOND_DOUBT = 2 * CERTAIN  # a lead that the pieces need not confirm


def aligned(picture: Pyramid, fit: LabFit, tiles: Mapping[Place, Tile]) -> tuple[LabFit, bool]:
    """The fit in the tiles' cells, and whether there is no doubt of them."""
    shift, lead = best_shift(tiles, fit)
    if lead < BEYOND_DOUBT:
        shift, lead = best_shift(tiles, fit, pool(look_at_rooms(fit.view, cut_rooms(picture, fit, fit.rooms))))
    return fit.moved(*shift), lead >= CERTAIN


def find_again(
    picture: Pyramid, view: View, tiles: Mapping[Place, Tile], bend: float | None, thorough: bool
) -> tuple[LabFit | None, bool]:
    """Looks where the lab lay, and then everywhere. A search that is not `thorough` takes the first good fit."""
    near = survey_from(picture, view, tiles, bend) if view.size == picture.size else None
    if near and near.sharp:
        near, certain = aligned(picture, near, tiles)
        if certain and (not thorough or near.clear >= ROOMS):
            return as_a_slide(view, near), True
    found = find_lab(picture, bend, view.mirrored, thorough) or near
    if found is None:
        return None, False
    found, certain = aligned(picture, found, tiles)
    return as_a_slide(view, found), certain


def as_a_slide(view: View, fit: LabFit) -> LabFit:
    """Part of a lab says little about perspective. So the old view is kept if a slide on the table explains the fit."""
    places = [place for place in fit.rooms if fit.looks[place].present > 0.9]
    if view.size != fit.view.size or len(places) >= ROOMS - 1:
        return fit
    points, seen = plane_points(places), view.to_plane([fit.looks[place].mark.pixels[0] for place in places])
    motion, fits = cv2.estimateAffinePartial2D(points, seen, ransacReprojThreshold=SLID)
    if motion is None or fits.mean() < 0.75:
        return fit
    return replace(fit, view=View.of(view.matrix @ np.r_[motion, [(0, 0, 1)]], view.size, view.bend))


def misfit(view: View, fit: LabFit) -> float:
    """By how many tile sides the view misses the rooms that the fit saw clearly."""
    points = plane_points(place for place in fit.rooms if fit.looks[place].present > 0.9)
    if view.size != fit.view.size or not len(points):
        return np.inf
    return float(np.percentile(np.linalg.norm(view.to_plane(fit.view.to_pixels(points)) - points, axis=1), 90))
