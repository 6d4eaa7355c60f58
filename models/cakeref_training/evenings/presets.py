"""The kinds of evening that the referee is scored on, and their scores."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

import cakeref
from cakeref.presenters.card_photos import cards_in_photos
from cakeref.profile import Profile, save_profile
from cakeref.referee import Event, Referee
from cakeref.rules import HouseRules
from cakeref_training.evenings.films import FIXED, HAND_HELD, LAPTOP, FilmSetup, write_deck, write_film
from cakeref_training.evenings.habits import BUSY, TIDY, WITH_CHARACTERS, Habits
from cakeref_training.evenings.pile import SimulatedPile
from cakeref_training.evenings.readings import NOISY, SimulatedCamera
from cakeref_training.evenings.scoring import score
from cakeref_training.evenings.timeline import Evening, simulate

TIME_LAPSE = replace(TIDY, fouls=BUSY.fouls, pace=1 / 15)
SLOW = replace(BUSY, pace=8)
LOW_CAMERA = replace(NOISY, missed=0.06, near=1.0, faces=0.1)

FROM_READINGS: dict[str, tuple[Habits, Callable[[Evening], list[Event]]]] = {
    "tidy": (TIDY, SimulatedCamera().watch),
    "busy": (BUSY, SimulatedCamera().watch),
    "misreads": (BUSY, NOISY.watch),
    "laptop": (BUSY, LOW_CAMERA.watch),
    "unseen-portals": (BUSY, SimulatedCamera(sees_portals=False).watch),
    "blackout": (replace(BUSY, fouls=0), SimulatedCamera(blackout=(100, 160)).watch),
    # The referee is not told the direction.
    "right-to-left": (replace(BUSY, house=HouseRules(right_to_left=True)), SimulatedCamera().watch),
    "time-lapse": (TIME_LAPSE, SimulatedCamera(still_frames=1).watch),
    "slow": (SLOW, NOISY.watch),
    "photograph-each-turn": (replace(TIDY, fouls=BUSY.fouls), SimulatedCamera().each_turn),
    "characters": (WITH_CHARACTERS, lambda evening: SimulatedPile().add_to(evening, NOISY.watch(evening))),
    "characters-no-deck": (WITH_CHARACTERS, NOISY.watch),
}
FILMED: dict[str, tuple[Habits, FilmSetup]] = {
    "tidy": (TIDY, replace(FIXED, strays=0)),
    "busy": (BUSY, FIXED),
    "hand-held": (BUSY, HAND_HELD),
    "laptop": (BUSY, LAPTOP),
    "time-lapse": (TIME_LAPSE, replace(FIXED, strays=0)),
    "slow": (SLOW, FIXED),
    "characters": (WITH_CHARACTERS, FIXED),
    "characters-hand-held": (WITH_CHARACTERS, HAND_HELD),
}


def score_readings(preset: str, seeds: range) -> Counter[str]:
    habits, watch = FROM_READINGS[preset]
    total = Counter[str]()
    for seed in seeds:
        evening = simulate(seed, habits)
        referee = Referee(replace(habits.house, right_to_left=False))
        total.update(score(evening, referee.judge(watch(evening))))
    return total


def score_films(preset: str, seeds: range, folder: Path) -> Counter[str]:
    """Scores the vision and the referee together. Films that are in the folder already are not rendered again."""
    habits, shot = FILMED[preset]
    total = Counter[str]()
    for seed in seeds:
        evening = simulate(seed, habits)
        film = write_film(evening, shot, folder / f"{preset}-{seed}.mp4")
        profile = teach_deck(evening, folder) if habits.house.use_characters else None
        total.update(score(evening, cakeref.replay(film, house=habits.house, profile=profile)))
    return total


def teach_deck(evening: Evening, folder: Path) -> Path:
    """The profile that `cakeref calibrate cards` makes from photographs of the evening's deck."""
    photos = write_deck(evening, folder / f"deck-{evening.seed}")
    found = cards_in_photos([photos], (), map(str, count()), lambda _: None)
    save_profile(Profile(deck=tuple(found.pictures)), path := photos.with_suffix(".json"))
    return path
