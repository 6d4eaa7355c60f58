"""Draws a sight on its picture."""

import cv2
import numpy as np

from cakeref.rules.parts import Colour
from cakeref.sources.frame import Image
from cakeref.vision.sight import Sight
from cakeref_calibration.view import HEXAGON, plane_point, plane_points

INKS = {
    Colour.RED: (50, 50, 230),
    Colour.BLUE: (230, 140, 30),
    Colour.YELLOW: (40, 215, 245),
    Colour.PURPLE: (210, 70, 160),
}
SURE, UNSURE, TOKEN, BLACK = (110, 220, 90), (0, 150, 255), (245, 245, 245), (20, 20, 20)


def _label(image: Image, text: str, at: tuple[float, float], height: float, ink: tuple[int, int, int]) -> None:
    font = cv2.FONT_HERSHEY_SIMPLEX
    scale = cv2.getFontScaleFromHeight(font, max(8, round(height)))
    (width, tall), _ = cv2.getTextSize(text, font, scale, 1)
    x, y = round(at[0] - width / 2), round(at[1] + tall / 2)
    cv2.rectangle(image, (x - 2, y - tall - 1), (x + width + 1, y + 2), ink, -1)
    cv2.putText(image, text, (x, y), font, scale, BLACK, 1, cv2.LINE_AA)


def draw_overlay(image: Image, sight: Sight) -> Image:
    """Room outlines, orange where unsure, and a tag under each piece: R for a red subject, r cake for its cake."""
    drawn, view = image.copy(), sight.view
    centres = plane_points(room.cell for room in sight.reading.rooms)
    side = float(np.median(np.linalg.norm(view.jacobian(centres), 2, axis=(1, 2))))
    for room in sight.reading.rooms:
        ink, outline = SURE if room.sure else UNSURE, view.to_pixels(plane_point(room.cell) + 0.96 * HEXAGON)
        cv2.polylines(drawn, [outline.round().astype(np.int32)], True, ink, max(1, round(side / 40)), cv2.LINE_AA)
        x, y = view.to_pixels(plane_point(room.cell) + (0, 0.75))
        _label(drawn, f"{room.cell.row},{room.cell.x}{'' if room.sure else '?'}", (x, y), side / 7, ink)
    for seen in sight.sightings:
        kind, colour = seen.piece.kind, seen.piece.colour
        text = (
            kind.replace("_", " ")
            if colour is None
            else colour[0].upper()
            if kind == "subject"
            else f"{colour[0]} cake"
        )
        _label(drawn, text, (seen.foot[0], seen.foot[1] + side / 5), side / 7, INKS[colour] if colour else TOKEN)
    return drawn
