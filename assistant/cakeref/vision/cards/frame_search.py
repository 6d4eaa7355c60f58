"""Searches part of a picture for the deck's frame, at every angle.

At 100 pixels and under glare a card has too few features to match, and an untaught one has none of its own. The
frame's lines survive both.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import Array, Pose, distance, length_of, mapped, scaling
from cakeref.vision.cards.deck_model import DeckModel
from cakeref_calibration.view import Points

LENGTH = 18  # of a card, in steps of the search
RADIUS = 11  # steps from a card's centre that hold all of it
ANGLES = 32
MAX_STEPS = 400  # along a side of the searched area, which near the horizon would have no end
MIN_SCORE, MIN_NEIGHBOUR_SCORE = 0.36, 0.27
MIN_SPACING = 0.3  # card lengths between two candidates that lie the same way round
SAME_PLACE = 0.15  # card lengths
BATCH = 256  # places


class Candidate(NamedTuple):
    score: float
    pose: Pose


class GreyLevels:
    """A grey picture and its halved copies, each made when it is first needed."""

    def __init__(self, grey: Image) -> None:
        self._levels: list[Array] = [grey]

    def warped(self, to_pixels: Pose, size: tuple[int, int], step: float) -> Array:
        """`step` is about how many pixels one pixel of the result spans."""
        level = max(0, math.floor(math.log2(step) + 0.3))
        while len(self._levels) <= level:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        matrix, flags = np.diag([0.5**level, 0.5**level, 1]) @ to_pixels, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self._levels[level], matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class FrameSearch:
    def __init__(self, model: DeckModel) -> None:
        width, side = LENGTH / model.aspect, 2 * RADIUS + 1
        upright = np.array([(width, 0, -width / 2), (0, LENGTH, -LENGTH / 2), (0, 0, 1)])
        frame = np.mean(
            [_features(_on_table(grey, width, table)) for grey in model.greys for table in (0, 128, 255)], 0
        )
        self._poses, templates = [], []
        for angle in np.arange(ANGLES) * 2 * math.pi / ANGLES:
            turn = cv2.getRotationMatrix2D((RADIUS, RADIUS), -math.degrees(angle), 1)
            turned = cv2.warpAffine(frame, turn, (side, side), flags=cv2.INTER_CUBIC)
            turned[..., :2] = turned[..., :2] @ _rotation(2 * angle)[:2, :2].T
            templates.append(turned.ravel() / np.linalg.norm(turned))
            self._poses.append(_rotation(angle) @ upright)
        self._templates = np.array(templates, np.float32).T.copy()
        self._area = width * LENGTH

    def search(self, levels: GreyLevels, plane: Pose, length: float, centres: Points) -> list[Candidate]:
        """`plane` maps the table to pixels. A card has that `length` on it, and lies near one of the `centres`."""
        to_pixels = plane @ np.diag([length / LENGTH, length / LENGTH, 1])
        steps = np.rint(mapped(np.linalg.inv(to_pixels), centres)).astype(int)
        middle = np.median(steps, axis=0)
        steps = steps[(np.abs(steps - middle) < MAX_STEPS / 2).all(1)]
        if not len(steps):
            return []
        origin = steps.min(0) - RADIUS
        width, height = steps.max(0) - origin + RADIUS + 1
        step = length_of(to_pixels @ _shift(middle) @ self._poses[0]) / LENGTH
        to_pixels = to_pixels @ _shift(origin)
        features = _features(levels.warped(to_pixels @ scaling(0.5, 0.5), (2 * width, 2 * height), step / 2))
        places = np.zeros((height, width), bool)
        places[steps[:, 1] - origin[1], steps[:, 0] - origin[0]] = True
        ys, xs, scores = self._scores_at_likely(features, places)
        good = np.argwhere(scores > MIN_SCORE)
        good = good[np.argsort(-scores[good[:, 0], good[:, 1]], kind="stable")]
        found = []
        while len(good):
            place, angle = good[0]
            pose = to_pixels @ _shift(np.array([xs[place], ys[place]])) @ self._poses[angle]
            found.append(Candidate(float(scores[place, angle]), pose))
            near = np.hypot(xs[good[:, 0]] - xs[place], ys[good[:, 0]] - ys[place]) < MIN_SPACING * LENGTH
            good = good[~(near & (np.cos((good[:, 1] - angle) * 2 * math.pi / ANGLES) > 0.9))]
        return found

    def _scores_at_likely(self, features: Array, places: Array) -> tuple[Array, Array, Array]:
        """Tries a quarter of the places, and then the neighbours of the better ones. Each gets a score by angle."""
        windows = sliding_window_view(features, (2 * RADIUS + 1, 2 * RADIUS + 1, 3))[:, :, 0]
        energy = cv2.blur(np.einsum("ijk,ijk->ij", features, features), (LENGTH - 1, LENGTH - 1))

        def scored(ys: Array, xs: Array) -> Array:
            scores = np.empty((len(ys), ANGLES), np.float32)
            for part in (slice(k, k + BATCH) for k in range(0, len(ys), BATCH)):
                batch = windows[ys[part] - RADIUS, xs[part] - RADIUS]
                # numpy would share the product among threads, which then spin while the networks need the cores.
                scores[part] = cv2.gemm(batch.reshape(len(batch), -1), self._templates, 1, np.empty(0), 0)
            return np.asarray(scores / np.sqrt(self._area * (energy[ys, xs] + 0.1))[:, None])

        ys, xs = 2 * np.array(np.nonzero(places[::2, ::2]))
        likely = np.zeros(places.shape, np.uint8)
        likely[ys, xs] = scored(ys, xs).max(1) > MIN_NEIGHBOUR_SCORE
        ys, xs = np.nonzero(places & (cv2.dilate(likely, np.ones((3, 3), np.uint8)) > 0))
        return ys, xs, scored(ys, xs)


def best_first(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """Leaves out those that are only a neighbouring size of a better one."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.score):
        if all(distance(candidate.pose, better.pose) > SAME_PLACE for better in kept):
            kept.append(candidate)
            yield candidate


def _on_table(grey: Image, width: float, table: int) -> Array:
    """A card at twice the search's scale, in the middle of a plain table."""
    side = 2 * (2 * RADIUS + 1)
    card = cv2.resize(grey, (2 * round(width), 2 * LENGTH), interpolation=cv2.INTER_AREA)
    y, x = (side - card.shape[0]) // 2, (side - card.shape[1]) // 2
    return cv2.copyMakeBorder(card, y, y, x, x, cv2.BORDER_CONSTANT, value=(table,))


def _features(grey: Array) -> Array:
    """At half the size: the direction of lines, whichever side is the darker, and then light against dark."""
    values: Array = grey.astype(np.float32)
    x, y = cv2.Sobel(values, -1, 1, 0), cv2.Sobel(values, -1, 0, 1)
    size = cv2.magnitude(x, y) + 1
    half = grey.shape[1] // 2, grey.shape[0] // 2
    level, slant, size, values = (
        cv2.resize(each, half, interpolation=cv2.INTER_AREA)
        for each in ((x * x - y * y) / size, 2 * x * y / size, size, values)
    )
    contrast = cv2.GaussianBlur(size, (9, 9), 2) + 16
    light = 4 * (values - cv2.GaussianBlur(values, (9, 9), 2))
    return cv2.GaussianBlur(np.dstack([level, slant, light]) / contrast[..., None], (3, 3), 0.6)


def _rotation(angle: float) -> Pose:
    return np.array([(math.cos(angle), -math.sin(angle), 0), (math.sin(angle), math.cos(angle), 0), (0, 0, 1)])


def _shift(offset: Points) -> Pose:
    return np.array([(1, 0, offset[0]), (0, 1, offset[1]), (0, 0, 1)], float)
