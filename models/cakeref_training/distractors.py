"""Draws the rooms without subjects or cakes that teaching adds to the owner's lessons."""

from itertools import count, islice
from pathlib import Path

import cv2
import numpy as np

from cakeref.rules import Token
from cakeref.vision import Reader
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.room_crops import detect_in_rooms
from cakeref_calibration.view import plane_point
from cakeref_training.scenes import pieces
from cakeref_training.scenes.camera import webcam
from cakeref_training.scenes.layout import PiecePlacer, TableLayout, add_hand, lab_shape
from cakeref_training.scenes.random_draws import Array, pick
from cakeref_training.scenes.render import render
from cakeref_training.scenes.sensor import compress_as_video, develop
from cakeref_training.scenes.tiles import random_face
from cakeref_training.scenes.tokens import glados_chip

CROPS = 210
JPEG_QUALITY = 80
_TOKENS = [*Token, *[Token.GLADOS] * 5]  # her look is the least known, and lessons seldom show her


def _crops(number: int) -> list[Array]:
    rng = np.random.default_rng([15, number])
    table = TableLayout({cell: random_face(rng) for cell in lab_shape(rng, 0)})
    placer = PiecePlacer(rng, table, pieces.paints(rng, repainted=False), 0, pieces.boxed)
    for cell in table.faces:
        for _ in range(rng.integers(1, 4)):
            kind = pick(rng, _TOKENS)
            placer.tokens.pop(kind, None)
            if kind == Token.GLADOS and rng.random() < 0.7:  # as a pawn, she would be too like an owner's subjects
                placer.tokens[kind] = pieces.Mould(*glados_chip(rng))
            placer.put(kind, None, plane_point(cell), cell)
    for _ in range(rng.integers(3)):
        add_hand(rng, table)
    camera = webcam(rng, table.centres, (45, 85), (1280, 720))
    image, _ = render(rng, table, camera, [], False, bare_bulb=number % 3 == 0)
    picture = Pyramid(compress_as_video(rng, develop(rng, image, camera.size, 0.3)))
    fit = Reader().fit_lab(picture)
    return [crop.image for crop in detect_in_rooms(picture, fit, fit.rooms)] if fit else []


def write_distractors(path: Path) -> None:
    """One JPEG, with the crops below each other."""
    crops = islice((crop for number in count() for crop in _crops(number)), CROPS)
    path.write_bytes(cv2.imencode(".jpg", np.vstack([*crops]), (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes())
