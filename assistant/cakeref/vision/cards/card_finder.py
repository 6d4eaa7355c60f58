"""Finds the cards in a picture that was taken to teach them, and straightens each."""

from dataclasses import dataclass

import cv2
import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import UNIT_CORNERS, appearance, correlation, cut_out, overlap, pose_of, shrunk
from cakeref.vision.cards.orientation import text_below
from cakeref.vision.cards.outlines import Outline, find_outlines, side_lengths
from cakeref_calibration.view import Points

SEARCH_SIDE = 640
MAX_LENGTH = 640  # of a straightened card, in pixels
ASPECTS = (1.18, 1.62)  # of a straightened card
SUPPORT_POWER = 3  # how much a whole outline counts against a larger one
MAX_OUTLINES = 400
MAX_BORDER, MAX_BORDER_LAG = 1.25, 0.08  # by which a border adds to the area, and takes from the support
MAX_OVERLAP = 0.25  # of the smaller outline, between two cards
MIN_PRINT_SPREAD = 0.45  # of each side, over which a card has print
MIN_AREA_SHARE = 0.35  # of the largest card; smaller things lie in the background
MIN_LIKENESS = 0.3  # of two cards of one deck
CLEAR_TEXT_BELOW = 0.1  # a weaker sign leaves the card the way up that it has in the picture

# A picture that is nothing but a card.
SCAN_ASPECTS = (1.25, 1.65)
NO_CAMERA_ASPECTS = (1.36, 1.47)  # between 4:3 and 3:2
MIN_SCAN_SPREAD = 0.6
MIN_BOX_WIDTH, MAX_BOX_SKEW = 0.72, 0.012  # of a box printed on it, as shares of the card's width
MIN_PRINT_OUTSIDE = 0.08  # the share of the print that lies outside such a box


@dataclass(frozen=True, slots=True)
class FoundCard:
    corners: Points  # in the picture's pixels, clockwise from the top left of `image`
    image: Image


def find_cards(image: Image) -> list[FoundCard]:
    """Every card that is seen whole, in reading order. Fingers may cover some of its edge."""
    if min(image.shape[:2]) < 16:
        return []
    small = shrunk(image, SEARCH_SIDE / max(image.shape[:2]))
    outlines = _cards_among(small, find_outlines(small))
    whole = UNIT_CORNERS * small.shape[1::-1] - 0.5
    found = [whole] if _is_scan(small, whole, outlines) else [outline.corners for outline in outlines]
    scale = np.divide(image.shape[1::-1], small.shape[1::-1])
    return [_straightened(image, (corners + 0.5) * scale - 0.5) for corners in _in_reading_order(found)]


def _cards_among(image: Image, outlines: list[Outline]) -> list[Outline]:
    """A card's outline holds the boxes printed on it, and may itself lie within a mat or a row of cards."""
    ranked = sorted(outlines, key=lambda each: -each.area * each.support**SUPPORT_POWER)[:MAX_OUTLINES]
    cards: list[Outline] = []
    for outline in ranked:
        if cards and outline.area < MIN_AREA_SHARE * cards[0].area:
            continue
        if any(overlap(outline.corners, card.corners) > MAX_OVERLAP for card in cards):
            continue
        if _print_spread(image, outline.corners) > MIN_PRINT_SPREAD and not _holds_cards(image, outline, ranked):
            cards.append(_with_border(outline, ranked))
    return cards


def _with_border(inner: Outline, outlines: list[Outline]) -> Outline:
    """A border gives each side two edges, and the table's grain can make the outer ones count for a little less."""
    near = (each for each in outlines if inner.area <= each.area < MAX_BORDER * inner.area)
    whole = (each for each in near if each.support > inner.support - MAX_BORDER_LAG)
    return max((each for each in whole if overlap(each.corners, inner.corners) > 0.95), key=lambda each: each.area)


def _holds_cards(image: Image, outer: Outline, ranked: list[Outline]) -> bool:
    """Two cards have one size and one frame, which two boxes on a card have not."""
    inner: list[Outline] = []
    limit = outer.area / 2
    for outline in ranked:
        if len(inner) < 4 and outline.area < limit and overlap(outline.corners, outer.corners) > 0.9:  # noqa: SIM102
            if all(overlap(outline.corners, other.corners) < 0.05 for other in inner):
                inner.append(outline)
    looks = [appearance(cut_out(image, pose_of(_portrait(each.corners)), (28, 40))) for each in inner]
    return any(
        inner[b].area > 0.7 * inner[a].area
        and max(correlation(looks[a], looks[b]), correlation(looks[a], looks[b][::-1, ::-1])) > MIN_LIKENESS
        for b in range(len(inner))
        for a in range(b)
    )


def _print_points(image: Image, corners: Points) -> Points:
    """Where there are letters and drawings, from 0 to 1 along each side. Wood grain and shadows have no corners."""
    grey = cv2.cvtColor(cut_out(image, pose_of(corners), (128, 128)), cv2.COLOR_BGR2GRAY)
    strength = np.sqrt(cv2.cornerMinEigenVal(grey, 3)[5:-5, 5:-5].clip(0))
    return (np.argwhere(strength > max(0.012, 0.25 * strength.max()))[:, ::-1] + 5.5) / 128


def _print_spread(image: Image, corners: Points) -> float:
    points = _print_points(image, corners)
    return float(np.ptp(np.percentile(points, (1, 99), axis=0), axis=0).min()) if len(points) > 20 else 0.0


def _is_scan(image: Image, whole: Points, outlines: list[Outline]) -> bool:
    """Whether the picture is cropped to one card, so that any outline in it is only a printed box."""
    size = np.array(image.shape[1::-1])
    aspect, across = size.max() / size.min(), size.argmin()
    if not SCAN_ASPECTS[0] < aspect < SCAN_ASPECTS[1] or _print_spread(image, whole) < MIN_SCAN_SPREAD:
        return False
    if not outlines:
        rim = np.concatenate([image[2], image[-3], image[:, 2], image[:, -3]]).astype(float)
        plain_rim = np.percentile(np.abs(rim - np.median(rim, 0)).max(1), 85) < 12
        return bool(plain_rim or NO_CAMERA_ASPECTS[0] < aspect < NO_CAMERA_ASPECTS[1])
    box = outlines[0].corners
    skew = np.abs(np.roll(box, -1, 0) - box).min(1).max() / size.min()
    low, high = box.min(0) / size, box.max(0) / size
    points = _print_points(image, whole)
    outside = ((points < low - 0.02) | (points > high + 0.02)).any(1).mean()
    spans = (high - low)[across] > MIN_BOX_WIDTH
    return bool(skew < MAX_BOX_SKEW and spans and (outside > MIN_PRINT_OUTSIDE or (high - low).min() > 0.86))


def _in_reading_order(found: list[Points]) -> list[Points]:
    rows: list[list[Points]] = []
    for corners in sorted(found, key=lambda each: each[:, 1].mean()):
        if not rows or corners[:, 1].mean() > rows[-1][0][:, 1].max():
            rows.append([])
        rows[-1].append(corners)
    return [corners for row in rows for corners in sorted(row, key=lambda each: each[:, 0].mean())]


def _portrait(corners: Points) -> Points:
    """Begins with the short side that is higher in the picture."""
    sides = side_lengths(corners)
    corners = np.roll(corners, int(sides[::2].sum() > sides[1::2].sum()), 0)
    return np.roll(corners, 2 * int(corners[:2, 1].sum() > corners[2:, 1].sum()), 0)


def _straightened(image: Image, corners: Points) -> FoundCard:
    corners = _portrait(corners)
    width, length = side_lengths(corners).reshape(2, 2).mean(0)
    height = min(length, MAX_LENGTH)
    card = cut_out(image, pose_of(corners), (round(height / np.clip(length / width, *ASPECTS)), round(height)))
    if text_below(card) < -CLEAR_TEXT_BELOW:
        return FoundCard(np.roll(corners, 2, 0), card[::-1, ::-1].copy())
    return FoundCard(corners, card)
