"""The simulated evenings that the benchmarks play. Each is rendered once, which takes minutes, and then kept."""

from dataclasses import replace
from pathlib import Path

import platformdirs

from cakeref_training.evenings import BUSY, simulate
from cakeref_training.evenings.films import FIXED, write_film

FOLDER = platformdirs.user_cache_path("cakeref", appauthor=False) / "training" / "evenings"
SEED = 9  # four players, whose hands leave the lab clear in 4% of the frames
FULL_HD = replace(FIXED, size=(1920, 1080))


def busy_evening(folder: Path) -> Path:
    return write_film(simulate(SEED, BUSY), FIXED, folder / f"busy-{SEED}.mp4")


def busy_evening_1080p(folder: Path) -> Path:
    return write_film(simulate(SEED, BUSY), FULL_HD, folder / f"busy-{SEED}-1080p.mp4", quality=21)


def three_busy_turns_1080p30(folder: Path) -> Path:
    evening = simulate(SEED, replace(BUSY, most_turns=3))
    return write_film(evening, replace(FULL_HD, rate=30), folder / f"busy-{SEED}-1080p30.mp4", quality=21)
