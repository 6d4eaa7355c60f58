"""Draws what was read onto its picture."""

import cv2
import numpy as np

from cakeref.reading import Piece
from cakeref.rules.parts import Colour
from cakeref.sources.frame import Image
from cakeref.vision.observation import Observation
from cakeref_calibration.view import HEXAGON, plane_point, plane_points

PLAYER_BGR = {
    Colour.RED: (50, 50, 230),
    Colour.BLUE: (230, 140, 30),
    Colour.YELLOW: (40, 215, 245),
    Colour.PURPLE: (210, 70, 160),
}
SURE_BGR, UNSURE_BGR, TOKEN_BGR, TEXT_BGR = (110, 220, 90), (0, 150, 255), (245, 245, 245), (20, 20, 20)
MIN_TEXT_HEIGHT = 8  # pixels


def _draw_label(image: Image, text: str, at: tuple[float, float], height: float, bgr: tuple[int, int, int]) -> None:
    font = cv2.FONT_HERSHEY_SIMPLEX
    scale = cv2.getFontScaleFromHeight(font, max(MIN_TEXT_HEIGHT, round(height)))
    (width, text_height), _ = cv2.getTextSize(text, font, scale, 1)
    x, y = round(at[0] - width / 2), round(at[1] + text_height / 2)
    cv2.rectangle(image, (x - 2, y - text_height - 1), (x + width + 1, y + 2), bgr, -1)
    cv2.putText(image, text, (x, y), font, scale, TEXT_BGR, 1, cv2.LINE_AA)


def _piece_label(piece: Piece) -> str:
    if piece.colour is None:
        return piece.kind.replace("_", " ")
    return piece.colour[0].upper() if piece.kind == "subject" else f"{piece.colour[0]} cake"


def draw_overlay(image: Image, observation: Observation) -> Image:
    """Outlines the rooms, in orange if unsure, and labels each piece: "R" for a red subject, "r cake" for a cake."""
    drawn, view = image.copy(), observation.view
    centres = plane_points(room.cell for room in observation.reading.rooms)
    side = float(np.median(np.linalg.norm(view.jacobian(centres), 2, axis=(1, 2))))
    for room in observation.reading.rooms:
        bgr, outline = SURE_BGR if room.sure else UNSURE_BGR, view.to_pixels(plane_point(room.cell) + 0.96 * HEXAGON)
        cv2.polylines(drawn, [outline.round().astype(np.int32)], True, bgr, max(1, round(side / 40)), cv2.LINE_AA)
        x, y = view.to_pixels(plane_point(room.cell) + (0, 0.75))
        _draw_label(drawn, f"{room.cell.row},{room.cell.x}{'' if room.sure else '?'}", (x, y), side / 7, bgr)
    for detected in observation.detections:
        (x, y), colour = detected.foot, detected.piece.colour
        _draw_label(
            drawn,
            _piece_label(detected.piece),
            (x, y + side / 5),
            side / 7,
            PLAYER_BGR[colour] if colour else TOKEN_BGR,
        )
    return drawn
