"""The work that is measured. Each job runs in a new process, and imports only what it needs."""

import contextlib
import io
import math
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")
S = TypeVar("S")
ROUNDS, RUN = 5, 20  # of reading pictures, and the fewest pictures in one


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def alone(job: Callable[[S], T], given: S) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(job, given).result()


def read_and_imread(pictures: list[Path]) -> tuple[float, float]:
    """The mean seconds a picture of each, in the median round. The first round is start-up."""
    import cv2

    import cakeref

    # Freeing a large block makes glibc keep its memory. Otherwise half of `imread`'s time is page faults.
    bytes(30_000_000)
    # Each gets a run of its own: straight after a reading, `imread` finds cold caches and takes twice as long.
    paths = [str(path) for path in pictures] * math.ceil(RUN / len(pictures))

    def each(work: Callable[[str], object]) -> float:
        return sum(_cost(partial(work, path)).seconds for path in paths) / len(paths)

    rounds = [(each(cakeref.read_picture), each(cv2.imread)) for _ in range(ROUNDS + 1)]
    read, imread = map(statistics.median, zip(*rounds[1:], strict=True))
    return read, imread


def decode(video: Path) -> Cost:
    import cv2

    def work() -> None:
        capture = cv2.VideoCapture(str(video))
        while capture.read()[0]:
            pass

    return _cost(work)


def replay(video: Path, options: Sequence[str] = ()) -> Cost:
    """`cakeref replay --json`, with its start-up."""

    def work() -> None:
        from cakeref.cli.main import main

        try:
            with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
                main(["replay", str(video), "--json", *options])
        except SystemExit as ending:
            if ending.code:
                raise RuntimeError(f"cakeref replay failed on {video}") from None

    return _cost(work)


def watch(video: Path) -> Cost:
    """Decoding and refereeing every frame, once the networks are loaded."""
    import cakeref
    from cakeref.sources import open_source
    from cakeref.vision import Reader

    Reader().read(next(iter(open_source(video))).image)
    return _cost(lambda: cakeref.replay(video))


def _cost(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Cost(time.perf_counter() - wall, time.process_time() - cpu, _peak_megabytes())


def _peak_megabytes() -> float:
    if sys.platform == "linux":  # where getrusage would start from the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return float("nan")
