"""Restores a picture that was squeezed or stretched, because the room network knows pieces only in their true shape."""

from collections.abc import Callable

import cv2
import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.piece_detection import merge_crops
from cakeref.vision.detection.room_crops import detect_in_rooms
from cakeref_calibration.stretch import estimate_stretch
from cakeref_calibration.view import Size

MIN_STRETCH = 1.2  # either way; less does no harm, and is within the error of the estimate
LARGE_STRETCH = 1.55
MIN_ROOMS = 9  # fewer say too little about the camera
# By how much chi-square the stretch must explain the lattice better. Between the two, a long lens or a cropped picture
# could explain it too, so the pieces decide.
MIN_LEAD, DECISIVE_LEAD = 0.4, 25
MIN_SCORE_PER_ROOM = 0.82  # for a lead that is not decisive, since a hand on the lab also bends the fit
# The room network's uncertainty in the restored picture, over that in the given one. A large stretch that was
# not called for would raise it many times over.
MAX_UNCERTAINTY, MAX_UNCERTAINTY_IF_DECISIVE_OR_LARGE = 0.5, 2
LEAST_UNCERTAINTY = 0.002  # is added, because differences below it mean nothing


def resized(image: Image, size: Size) -> Image:
    return image if image.shape[1::-1] == size else np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR))


def _uncertainty(picture: Pyramid, fit: LabFit) -> float:
    """The mean negative log chance of the pieces that the room network finds."""
    chances = [each.chance for each in merge_crops(detect_in_rooms(picture, fit, fit.rooms)) if each.chance > LIKELY]
    return LEAST_UNCERTAINTY - float(np.log(chances or [1]).mean())


def restore_shape(
    picture: Pyramid, fit: LabFit, fit_lab: Callable[[Pyramid], LabFit | None]
) -> tuple[Pyramid, LabFit] | None:
    """The picture in its true shape, with the lab in it. None if it has that shape already."""
    stretch, lead = estimate_stretch(fit.view)
    amount = max(stretch, 1 / stretch)
    if fit.clear_rooms < MIN_ROOMS or amount < MIN_STRETCH or lead < MIN_LEAD:
        return None
    if lead <= DECISIVE_LEAD and fit.score < MIN_SCORE_PER_ROOM * len(fit.rooms):
        return None
    width, height = picture.size
    restored = Pyramid(resized(picture.image, (round(width * max(stretch, 1)), round(height / min(stretch, 1)))))
    refit = fit_lab(restored)
    if refit is None or refit.clear_rooms < fit.clear_rooms - 1:
        return None
    most = MAX_UNCERTAINTY_IF_DECISIVE_OR_LARGE if lead > DECISIVE_LEAD or amount > LARGE_STRETCH else MAX_UNCERTAINTY
    return (restored, refit) if _uncertainty(restored, refit) < most * _uncertainty(picture, fit) else None
