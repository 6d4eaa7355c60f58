"""Finds the four-sided outlines in a picture, from straight edges that need not be whole or meet at the corners."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.sources.frame import Image
from cakeref_calibration.view import Points

# Lengths are in pixels of a picture that is at most 640 long.
MIN_SEGMENT, MIN_SIDE = 12, 36
MAX_SEGMENTS, MAX_LINES, MAX_OUTLINES = 900, 260, 6000
JOIN_DISTANCE, JOIN_SINE = 1.6, 0.07  # within which two segments lie on one line
MAX_GAP = 1.0  # between them, as a share of their joint length
CORNER_COSINE, OPPOSITE_COSINE = 0.45, 0.92  # perspective bends the right angles by so much at most
CORNER_REACH = 0.8  # of a line's length, by which it may stop short of a corner
MIN_SIDE_RATIO = 0.72  # of opposite sides
ASPECTS = (1.08, 1.95)
MIN_GRADIENT = 14.0  # Sobel's response to a step of about four grey levels
MIN_SIDE_SUPPORT, MIN_SUPPORT = 0.45, 0.76  # the shares of a side, and of the outline, that lie on an edge
OVERRUN_COST = 0.35  # for edges that go on past the corners, as a plank's do
SIDE_SAMPLES = np.linspace(0.06, 0.94, 28)  # along a side, clear of rounded corners
OVERRUN_SAMPLES = np.array([-0.16, -0.12, -0.08, -0.04, 1.04, 1.08, 1.12, 1.16])


class Outline(NamedTuple):
    corners: Points  # clockwise
    support: float  # 1 if the whole of it lies on edges that end at its corners

    @property
    def area(self) -> float:
        return cv2.contourArea(self.corners.astype(np.float32))


def find_outlines(image: Image) -> list[Outline]:
    lab = cv2.cvtColor(image, cv2.COLOR_BGR2Lab)
    channels = [lab[..., 0], *(cv2.addWeighted(lab[..., k], 2.5, lab[..., k], 0, -192) for k in (1, 2))]
    corners = _quadrilaterals(_joined(_segments(channels)))
    if not len(corners):
        return []
    edges = _edge_directions(channels)
    sides = _on_edge(edges, corners, SIDE_SAMPLES)
    support = sides.mean(1) - OVERRUN_COST * _on_edge(edges, corners, OVERRUN_SAMPLES).mean(1)
    good = (sides.min(1) >= MIN_SIDE_SUPPORT) & (support >= MIN_SUPPORT)
    return [Outline(*each) for each in zip(corners[good], support[good].tolist(), strict=True)]


def side_lengths(corners: Points) -> Points:
    return np.asarray(np.linalg.norm(np.roll(corners, -1, -2) - corners, axis=-1))


def cross(one: Points, other: Points) -> Points:
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def _segments(channels: list[NDArray]) -> Points:
    """The longest first. Colour has less detail than brightness, and is searched at a smaller size."""
    found = [
        cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, scale, quant=1.2).detect(channel)[0]
        for channel, scale in zip(channels, (0.8, 0.4, 0.4), strict=True)
    ]
    segments = np.concatenate([np.zeros((0, 2, 2)), *(each.reshape(-1, 2, 2) for each in found if each is not None)])
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    order = np.argsort(-lengths, kind="stable")[:MAX_SEGMENTS]
    return segments[order[lengths[order] >= MIN_SEGMENT]]


def _joined(segments: Points) -> Points:
    """Each segment takes in the shorter ones that continue it, as on the other side of a finger."""
    spans = segments[:, 1] - segments[:, 0]
    lengths = np.linalg.norm(spans, axis=1)
    directions, free, lines = spans / lengths[:, None], np.ones(len(segments), bool), []
    for index, (origin, direction) in enumerate(zip(segments[:, 0], directions, strict=True)):
        if not free[index]:
            continue
        along, across = (segments - origin) @ direction, np.abs(cross(segments - origin, direction))
        gaps = np.maximum(along.min(1) - lengths[index], -along.max(1)).clip(0)
        near = (across.max(1) < JOIN_DISTANCE + 0.02 * gaps) & (gaps < MAX_GAP * (lengths + lengths[index]))
        taken = free & near & (np.abs(cross(directions, direction)) < JOIN_SINE)
        free &= ~taken
        ends, weights = segments[taken].reshape(-1, 2), np.repeat(lengths[taken], 2)
        middle = weights @ ends / weights.sum()
        fitted = np.linalg.eigh((ends - middle).T * weights @ (ends - middle))[1][:, 1]
        reach = (ends - middle) @ fitted
        if np.ptp(reach) >= MIN_SIDE / 2:
            lines.append(middle + np.outer([reach.min(), reach.max()], fitted))
    return np.array(lines[:MAX_LINES]).reshape(-1, 2, 2)


def _quadrilaterals(lines: Points) -> Points:
    """The corners of every four lines that close to the shape of a card."""
    starts, spans = lines[:, 0], lines[:, 1] - lines[:, 0]
    directions = spans / np.linalg.norm(spans, axis=1, keepdims=True)
    cosines = np.abs(directions @ directions.T)
    square = cosines < CORNER_COSINE
    along = cross(starts[None] - starts[:, None], spans[None]) / np.where(square, cross(spans[:, None], spans[None]), 1)
    points = starts[:, None] + along[..., None] * spans[:, None]
    reaches = np.abs(along - 0.5) < 0.5 + CORNER_REACH
    meet = square & reaches & reaches.T
    found = [np.zeros((0, 4, 2))]
    for first in range(len(lines)):  # the longest of the four
        beside = first + np.flatnonzero(meet[first, first:])
        apart = np.linalg.norm(points[first, beside][:, None] - points[first, beside], axis=-1) > MIN_SIDE
        left, right = beside[np.array(np.nonzero(np.triu(apart & (cosines[beside][:, beside] > OPPOSITE_COSINE))))]
        pair, last = np.nonzero((meet[left] & meet[right] & (cosines[first] > OPPOSITE_COSINE))[:, first + 1 :])
        left, right, last = left[pair], right[pair], last + first + 1
        corners = np.stack([points[first, left], points[first, right], points[last, right], points[last, left]], 1)
        found.append(corners[_is_card_shaped(corners)])
    corners = np.concatenate(found)[:MAX_OUTLINES]
    clockwise = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 1]) > 0
    return np.where(clockwise[:, None, None], corners, corners[:, ::-1])


def _is_card_shaped(corners: Points) -> NDArray[np.bool_]:
    sides = side_lengths(corners).reshape(-1, 2, 2) + 1e-9
    means = sides.mean(1)
    aspects = means.max(1) / means.min(1)
    even = (sides.min(1) / sides.max(1)).min(1) > MIN_SIDE_RATIO
    return np.asarray(even & (means.min(1) > MIN_SIDE) & (aspects > ASPECTS[0]) & (aspects < ASPECTS[1]))


def _edge_directions(channels: list[NDArray]) -> NDArray[np.float32]:
    """The unit gradient of the channel that changes most, or zero where there is no edge."""
    gradient = np.zeros((*channels[0].shape, 2), np.float32)
    strongest = np.full(channels[0].shape, MIN_GRADIENT, np.float32)
    for channel, blur in zip(channels, (0.8, 1.5, 1.5), strict=True):
        smooth = cv2.GaussianBlur(channel.astype(np.float32), (0, 0), blur)
        x, y = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
        size = cv2.magnitude(x, y) + 1e-6
        cv2.copyTo(cv2.merge([x / size, y / size]), (size > strongest).view(np.uint8), gradient)
        strongest = np.maximum(strongest, size)
    return gradient


def _on_edge(edges: NDArray[np.float32], corners: Points, samples: Points) -> Points:
    """For each side of each outline, the share of the samples that lie on an edge of the side's direction."""
    spans = np.roll(corners, -1, 1) - corners
    points = np.rint(corners[:, :, None] + samples[:, None] * spans[:, :, None]).astype(int)
    inside = np.asarray(((points >= 0) & (points < edges.shape[1::-1])).all(-1))
    points *= inside[..., None]
    directions = spans / np.linalg.norm(spans, axis=-1, keepdims=True)
    return np.asarray(
        ((np.abs(cross(edges[points[..., 1], points[..., 0]], directions[:, :, None])) > 0.94) & inside).mean(-1)
    )
