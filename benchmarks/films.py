"""The simulated evenings that the benchmarks play. Each is rendered once, which takes minutes, and then kept."""

from dataclasses import replace
from pathlib import Path

import platformdirs

from cakeref.house_file import save_house_rules
from cakeref_training.evenings import BUSY, simulate
from cakeref_training.evenings.films import FIXED, write_film
from cakeref_training.evenings.habits import WITH_CHARACTERS
from cakeref_training.evenings.presets import teach_deck

FOLDER = platformdirs.user_cache_path("cakeref", appauthor=False) / "training" / "evenings"
SEED = 9  # four players, whose hands leave the lab clear in 4% of the frames
CARDS_SEED = 21  # seven cards are played
FULL_HD = replace(FIXED, size=(1920, 1080))


def busy_evening(folder: Path) -> Path:
    return write_film(simulate(SEED, BUSY), FIXED, folder / f"busy-{SEED}.mp4")


def evening_with_cards(folder: Path) -> tuple[Path, Path, Path]:
    """The film, its house rules, and a profile that was taught its deck."""
    evening = simulate(CARDS_SEED, WITH_CHARACTERS)
    film = write_film(evening, FIXED, folder / f"characters-{CARDS_SEED}.mp4")
    save_house_rules(evening.habits.house, rules := film.with_suffix(".toml"))
    return film, rules, teach_deck(evening, folder)


def busy_evening_1080p(folder: Path) -> Path:
    return write_film(simulate(SEED, BUSY), FULL_HD, folder / f"busy-{SEED}-1080p.mp4", quality=21)


def three_busy_turns_1080p30(folder: Path) -> Path:
    evening = simulate(SEED, replace(BUSY, most_turns=3))
    return write_film(evening, replace(FULL_HD, rate=30), folder / f"busy-{SEED}-1080p30.mp4", quality=21)
