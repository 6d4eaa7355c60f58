import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from cakeref.rules.parts import Rewards
from cakeref.sources import Frame

SAMPLES = Path(__file__).parents[2] / "assistant" / "cakeref" / "demo"
TABLES = Path(__file__).parent / "tables"
DEMO_ANSWERS = Path(__file__).parents[1] / "demo"
START, HAND, MOVED = 1, 3.1, 4.8  # seconds into the demo: its start, the hand that comes to move, and after that


def picture(path=SAMPLES / "table.jpg"):
    return cv2.imread(str(path))


def answer(path=DEMO_ANSWERS / "table.json"):
    return {(room["row"], room["x"]): room for room in json.loads(path.with_suffix(".json").read_text())["rooms"]}


def true_pieces(rooms):
    return {cell: (r["subjects"], r["cakes"], {"turret", "cube"} & set(r["tokens"])) for cell, r in rooms.items()}


def true_rewards(room):
    return Rewards(**room["rewards"])


def pieces(observation):
    return {r.cell: (dict(r.subjects), dict(r.cakes), {"turret", "cube"} & r.tokens) for r in observation.reading.rooms}


def room(observation, cell):
    return next(room for room in observation.reading.rooms if room.cell == cell)


@cache
def video_frame(path, seconds):
    video = cv2.VideoCapture(str(path))
    video.set(cv2.CAP_PROP_POS_FRAMES, round(seconds * 10))
    return video.read()[1]


def demo_frame(seconds):
    return video_frame(SAMPLES / "demo.mp4", seconds)


def after_turn(number):
    """The second of the demo at which that turn is over and the hand has left."""
    return json.loads((DEMO_ANSWERS / "demo.json").read_text())["turns"][number - 1]["time"] + 0.8


def moved(image, dx=0.0, dy=0.0, degrees=0.0, scale=1.0):
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale) + [[0, 0, dx], [0, 0, dy]]
    return cv2.warpAffine(image, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=(45, 55, 80))


def cut_left(image, margin):
    """The demo's picture, cut so many pixels to the left of its leftmost room's centre."""
    return image[:, round(min(room["centre"][0] for room in answer().values())) - margin :]


def lit(image, *gains):
    return np.clip(image * np.array(gains), 0, 255).astype(np.uint8)


def under_arm(image, tip, colour=(40, 60, 95), width=90):
    """With an arm that reaches from the bottom of the picture to `tip`."""
    x, y = map(round, tip)
    return cv2.line(image.copy(), (x + 60, image.shape[0] + 200), (x, y), colour, width, cv2.LINE_AA)


def grey(image):
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def swayed(image, step):
    return moved(image, 14 * np.sin(step / 3), 9 * np.sin(step / 4), np.sin(step / 5), 1 + 0.02 * np.sin(step / 7))


class Film:
    """Shows a watcher pictures, at ten frames a second unless told otherwise."""

    def __init__(self, watcher, rate=10):
        self.watcher, self.rate, self.frames = watcher, rate, 0

    @property
    def time(self):
        return self.frames / self.rate

    def play(self, images):
        observations = []
        for image in images:
            if capture := self.watcher.feed(Frame(self.time, image)):
                observations.append(capture.observation)
            self.frames += 1
        return observations

    def show(self, image, seconds=0.9):
        return self.play([image] * round(seconds * self.rate))
