"""Measures each piece of work and its baseline in one run. Use an idle machine."""

import argparse
import json
import math
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from benchmarks import jobs

SAMPLES = Path(__file__).parent.parent / "assistant" / "cakeref" / "demo"
PARTS = ("read", "replay", "still", "long", "evening", "cards", "hour", "turns")
STILL_SECONDS = 60
LONGER = 10
FEW_TURNS, MANY_TURNS = 25, 250


class Figure(NamedTuple):
    work: str
    measured: float
    baseline: float | None
    unit: str
    limit: float  # of the ratio, or of the measurement where there is no baseline

    @property
    def value(self) -> float:
        return self.measured / (self.baseline or 1)

    @property
    def missed(self) -> bool:
        return self.value > self.limit

    def __str__(self) -> str:
        measured = f"{self.measured:.1f} {self.unit}"
        if self.baseline is None:
            cells = [measured, "", "", f"{self.limit:g} {self.unit}"]
        else:
            cells = [measured, f"{self.baseline:.1f} {self.unit}", f"{self.value:.2f}", f"{self.limit:g}"]
        verdict = "not measured" if math.isnan(self.value) else "MISSED" if self.missed else "met"
        return f"| {' | '.join([self.work, *cells, verdict])} |"


def measure(parts: list[str], pictures: list[Path], video: Path, scratch: Path) -> Iterator[Figure]:
    from benchmarks import videos  # here, or every job's process would load it too

    if "read" in parts:
        read, imread = jobs.alone(jobs.read_and_imread, pictures)
        yield Figure("`read`, against `cv2.imread`", read * 1000, imread * 1000, "ms", 25)
    if "still" in parts:
        second = videos.write_still_second(pictures[0], scratch / "second.mp4")
        still = videos.write_repeated(second, STILL_SECONDS, scratch / "still.mp4")
        watched, decoded = jobs.alone(jobs.watch, still), jobs.alone(jobs.decode, still)
        yield Figure("CPU time on a still table, against decoding", watched.cpu_seconds, decoded.cpu_seconds, "s", 1.5)
    if "replay" in parts or "long" in parts:
        game, decoded = jobs.alone(jobs.replay, video), jobs.alone(jobs.decode, video)
        yield Figure("`replay` with start-up, against decoding", game.seconds, decoded.seconds, "s", 4)
        yield Figure("peak memory of `replay`", game.peak_megabytes, None, "MB", 600)
    if "long" in parts:
        long = jobs.alone(jobs.replay, videos.write_repeated(video, LONGER, scratch / f"long{video.suffix}"))
        yield Figure("time for that video ten times over", long.seconds, game.seconds, "s", 11)
        # The allocator alone makes two equal runs differ by a few per cent.
        yield Figure("peak memory for it", long.peak_megabytes, game.peak_megabytes, "MB", 1.05)


def measure_evenings(parts: list[str], folder: Path | None, scratch: Path) -> Iterator[Figure]:
    from benchmarks import films, long_games  # likewise

    folder = folder or films.FOLDER
    if "evening" in parts:
        film = films.busy_evening(folder)
        game, decoded = jobs.alone(jobs.replay, film), jobs.alone(jobs.decode, film)
        yield Figure("`replay` of a busy evening, against decoding", game.seconds, decoded.seconds, "s", 5)
        yield Figure("peak memory for that evening", game.peak_megabytes, None, "MB", 600)
    if "cards" in parts:
        film, rules, profile = films.evening_with_cards(folder)
        options = ["--rules", str(rules)]
        without = jobs.alone(partial(jobs.replay, options=options), film)
        watched = jobs.alone(partial(jobs.replay, options=[*options, "--profile", str(profile)]), film)
        yield Figure("`replay` with a taught deck, against none", watched.seconds, without.seconds, "s", 1.33)
    if "hour" in parts:
        film = films.busy_evening_1080p(folder)
        seconds = json.loads(film.with_suffix(".json").read_text())["seconds"]
        hour = jobs.alone(long_games.hour_of_play, (film, seconds, scratch / "hour.cakeref"))
        yield Figure(
            "record of a busy 1080p film slowed to an hour, read by the vision", hour.megabytes, None, "MB", 50
        )
        last, first = hour.last_quarter * 1000, hour.first_quarter * 1000
        yield Figure("from frame to ruling in its last quarter, against its first", last, first, "ms", 1.5)
    if "turns" in parts:
        few, many = (jobs.alone(long_games.reopening, (n, scratch / f"{n}.cakeref")) for n in (FEW_TURNS, MANY_TURNS))
        lengths = f"{MANY_TURNS} turns of simulated readings, against {FEW_TURNS}"
        yield Figure(f"opening a record of {lengths}", many.opening * 1000, few.opening * 1000, "ms", 12)
        yield Figure("a snapshot of it", many.snapshot * 1e6, few.snapshot * 1e6, "µs", 12)
        yield Figure("one more reading at its end", many.last_readings * 1000, few.last_readings * 1000, "ms", 3)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--pictures", nargs="+", type=Path, default=[SAMPLES / "table.jpg"], help="720p JPEGs")
    parser.add_argument("--video", type=Path, default=SAMPLES / "demo.mp4", help="a whole game")
    parser.add_argument("--films", type=Path, help="a folder for the simulated films, instead of the cache")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| work | measured | baseline | ratio | at most | |\n|---|---|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for figure in chain(
            measure(arguments.only, arguments.pictures, arguments.video, Path(scratch)),
            measure_evenings(arguments.only, arguments.films, Path(scratch)),
        ):
            print(figure, flush=True)
            missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
