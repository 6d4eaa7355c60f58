import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from cakeref.rules.parts import Rewards
from cakeref.sources import Frame

SAMPLES = Path(__file__).parents[2] / "assistant" / "cakeref" / "demo"
TABLES = Path(__file__).parent / "tables"


def picture(path=SAMPLES / "table.jpg"):
    return cv2.imread(str(path))


def answer(path=SAMPLES / "table.jpg"):
    return {(room["row"], room["x"]): room for room in json.loads(path.with_suffix(".json").read_text())["rooms"]}


def true_pieces(rooms):
    return {cell: (r["subjects"], r["cakes"], {"turret", "cube"} & set(r["tokens"])) for cell, r in rooms.items()}


def true_rewards(room):
    return Rewards(**room["rewards"])


def pieces(sight):
    return {r.cell: (dict(r.subjects), dict(r.cakes), {"turret", "cube"} & r.tokens) for r in sight.reading.rooms}


def room(sight, cell):
    return next(room for room in sight.reading.rooms if room.cell == cell)


@cache
def demo_frame(seconds):
    video = cv2.VideoCapture(str(SAMPLES / "demo.mp4"))
    video.set(cv2.CAP_PROP_POS_FRAMES, round(seconds * 10))
    return video.read()[1]


def moved(image, dx=0.0, dy=0.0, degrees=0.0, scale=1.0):
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale) + [[0, 0, dx], [0, 0, dy]]
    return cv2.warpAffine(image, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=(45, 55, 80))


def lit(image, *gains):
    return np.clip(image * np.array(gains), 0, 255).astype(np.uint8)


class Film:
    """Shows a watcher pictures at ten frames a second."""

    def __init__(self, watcher):
        self.watcher, self.frames = watcher, 0

    def show(self, image, seconds=0.9):
        rests = []
        for _ in range(round(seconds * 10)):
            rests.append(self.watcher.feed(Frame(self.frames / 10, image)))
            self.frames += 1
        return [rest.sight for rest in rests if rest]
