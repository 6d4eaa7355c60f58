"""What a report of a mistake holds, so that the players can look through it before it is saved."""

import platform
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata

from cakeref.presenters.moments import picture_of
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Turn
from cakeref.version import __version__
from cakeref.vision.detection.networks import digest

MOST_PICTURES = 12
LIBRARIES = ("av", "numpy", "onnxruntime", "opencv-python-headless")


@dataclass(frozen=True, slots=True)
class MistakeReport:
    title: str
    turn: int | None
    readings: tuple[int, ...]  # those whose pictures it holds
    contents: tuple[str, ...]
    versions: dict[str, str]


def mistake_report(view_state: ViewState, turn: Turn | None) -> MistakeReport:
    tr, snapshot, used = view_state.tr, view_state.snapshot, versions()
    contents = (
        tr.plural(
            "The game's log: {n} reading of the table, with the house rules and the turns as judged.",
            "The game's log: {n} readings of the table, with the house rules and the turns as judged.",
            len(snapshot.observations),
        ),
        tr("Your corrections and answers. If you correct the mistake first, the report also holds the right answer."),
        tr("The versions in use: {versions}.", versions=", ".join(f"{name} {one}" for name, one in used.items())),
    )
    title = tr("Report a mistake in turn {number}", number=turn.number) if turn else tr("Report a mistake")
    return MistakeReport(title, turn.number if turn else None, _readings(view_state, turn), contents, used)


def versions() -> dict[str, str]:
    found = {"cakeref": __version__, "networks": digest(), "python": platform.python_version()}
    for library in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    return found | {"system": f"{platform.system()} {platform.machine()}"}


def _readings(view_state: ViewState, turn: Turn | None) -> tuple[int, ...]:
    """From the table before the turn to the table after it. Corrected readings and actions come first."""
    snapshot, verdict = view_state.snapshot, view_state.snapshot.verdict
    stops = [0, *snapshot.stops]
    if turn and turn.last_reading is not None:
        first = max(stop for stop in stops if stop <= (turn.before or 0))
        following = verdict.all_turns[turn.number :]
        last = following[0].first_reading if following else None
    else:
        first, last = view_state.previous_stop, view_state.next_stop + 1
    within = [reading for reading in range(first, last or len(snapshot.observations)) if reading in snapshot.pictured]
    clear = {picture_of(view_state, stop) for stop in snapshot.stops if first <= stop <= max(within, default=0)}
    within.sort(key=lambda reading: (reading not in snapshot.corrected, reading not in clear))
    return tuple(sorted(within[:MOST_PICTURES]))
