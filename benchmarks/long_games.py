"""Jobs that show how a long game weighs on the referee and the record."""

import statistics
import time
import timeit
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple, cast

import cv2
import numpy as np

from benchmarks.videos import SENSOR_NOISE
from cakeref.profile import Profile
from cakeref.referee import Seen
from cakeref.rules import HouseRules
from cakeref.session import Session
from cakeref.session.camera_pipeline import FrameWatcher
from cakeref.sources import Frame, Image, open_source
from cakeref.vision import ObservedFrame
from cakeref.vision.observation import Observation
from cakeref_calibration.view import View
from cakeref_training.evenings import TIDY, SimulatedCamera, simulate

HOUR = 3600
RATE = 5  # frames a second that the hour is watched at
LONG_SEED = 2  # of a game that lasts 250 turns, which few do
ENDLESS = HouseRules(burnt_cakes_end_game=False)


class Hour(NamedTuple):
    megabytes: float
    first_quarter: float  # the median seconds from a frame that brings a reading to the snapshot with its rulings
    last_quarter: float


class Reopening(NamedTuple):
    opening: float
    snapshot: float
    last_readings: float  # the median seconds that each of the last hundred took to judge and store


def hour_of_play(paths: tuple[Path, float, Path]) -> Hour:
    """A film of so many seconds, slowed to an hour and fed to a session as quickly as it will go."""
    film, seconds, record = paths
    waits: list[list[float]] = [[], [], [], []]
    with Session.new(keep=record, profile=Profile()) as session:
        for frame in _slowed(film, HOUR / seconds):
            start = time.perf_counter()
            if session.feeder.feed(frame):
                session.snapshot()
                waits[min(3, int(4 * frame.time / HOUR))].append(time.perf_counter() - start)
    return Hour(record.stat().st_size / 1e6, statistics.median(waits[0]), statistics.median(waits[-1]))


def _slowed(film: Path, times: float) -> Iterator[Frame]:
    """Each frame gets new noise, since a live camera never repeats one."""
    random, number, grain = np.random.default_rng(0), 0, None
    with open_source(film) as video:
        for frame in video:
            height = len(frame.image)
            if grain is None:
                grain = random.normal(128, SENSOR_NOISE, (2 * height, *frame.image.shape[1:])).round().astype(np.uint8)
            while number / RATE <= frame.time * times:
                top = random.integers(height)
                yield Frame(
                    number / RATE, np.asarray(cv2.addWeighted(frame.image, 1, grain[top : top + height], 1, -128))
                )
                number += 1


class _SimulatedWatcher:
    """Reports whatever it was last given."""

    observation: Observation

    def feed(self, frame: Frame) -> ObservedFrame:
        return ObservedFrame(self.observation, frame.image)

    def look_again(self) -> None:
        pass


def record_turns(turns: int, record: Path, images: Sequence[Image]) -> list[float]:
    """Records a game from one simulated reading a reach. Returns the seconds that each took."""
    evening = simulate(
        LONG_SEED, replace(TIDY, players=(3,), turns=turns + 1, safe_subjects=6, most_turns=turns, house=ENDLESS)
    )
    readings = [event.reading for event in SimulatedCamera().each_step(evening) if isinstance(event, Seen)]
    (height, width), watcher, waits = images[0].shape[:2], _SimulatedWatcher(), []
    with Session.new(keep=record, house=ENDLESS, profile=Profile(), watcher=cast(FrameWatcher, watcher)) as session:
        for reading, image in zip(readings, cycle(images)):
            side, left = width / 16, min(room.cell.x for room in reading.rooms)
            view = View.of([[side, 0, side * (3 - 0.87 * left)], [0, side, 3 * side], [0, 0, 1]], (width, height))
            watcher.observation, start = Observation(reading, view), time.perf_counter()
            session.feeder.feed(Frame(reading.time, image))
            waits.append(time.perf_counter() - start)
        if len(session.verdict.turns) < 0.9 * turns:
            raise RuntimeError(f"Only {len(session.verdict.turns)} of {turns} turns were followed.")
    return waits


def reopening(game: tuple[int, Path]) -> Reopening:
    """Records so many turns with tiny pictures, and opens the record again."""
    turns, record = game
    waits = record_turns(turns, record, [np.zeros((36, 64, 3), np.uint8)])

    def open_and_show() -> None:
        with Session.open(record) as session:
            session.snapshot()

    with Session.open(record) as session:
        snapshot = min(timeit.repeat(session.snapshot, number=1, repeat=20))
    return Reopening(min(timeit.repeat(open_and_show, number=1, repeat=3)), snapshot, statistics.median(waits[-100:]))
