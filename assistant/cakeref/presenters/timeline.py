"""The strip along which a game is stepped, played and scrubbed."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from cakeref.i18n.names import clock
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Ruling, Turn
from cakeref.rules import Colour
from cakeref.session.timeline import gap_readings


@dataclass(frozen=True, slots=True)
class Timeline:
    """Everything is placed by its index in `stops`."""

    stops: tuple[int, ...] = ()
    turns: tuple[tuple[Colour, int, int], ...] = ()  # each one's player, and the stops before and after it
    gaps: tuple[tuple[int, int], ...] = ()
    fouls: tuple[int, ...] = ()
    questions: tuple[int, ...] = ()
    position: int = 0
    playing: bool = False


class Mark(StrEnum):
    """What the keys jump to."""

    ACTION = "action"
    TURN = "turn"
    FOUL = "foul"  # or question
    GAP = "gap"


def timeline(view_state: ViewState) -> Timeline:
    snapshot = view_state.snapshot
    if not (snapshot.observations or snapshot.by_hand):
        return Timeline()

    def place(turn: Turn, ruling: Ruling) -> int:
        return view_state.stop_at(ruling.after if ruling.after is not None else view_state.position_of(turn) or 0)

    turns = [view_state.turn_at(position) for position in view_state.stops]
    spans = [list(stops) for _, stops in groupby(range(len(turns)), lambda at: id(turns[at]))]
    gaps = (gap_readings(gap, snapshot.observations) for gap in snapshot.verdict.gaps)
    return Timeline(
        stops=tuple(view_state.stops),
        gaps=tuple((view_state.stop_at(start), view_state.stop_at(end)) for start, end in gaps),
        turns=tuple((turn.player, max(0, span[0] - 1), span[-1]) for span in spans if (turn := turns[span[0]])),
        fouls=tuple(place(turn, foul) for turn in snapshot.verdict.all_turns for foul in turn.fouls),
        questions=tuple(place(turn, question) for turn in snapshot.verdict.all_turns for question in turn.questions),
        position=view_state.stop_at(view_state.position),
        playing=view_state.selection.replaying,
    )


def timeline_caption(view_state: ViewState, time: float | None = None) -> str:
    """`time` is the video's, while one is shown."""
    snapshot, verdict, coming = view_state.snapshot, view_state.snapshot.verdict, view_state.coming_turn
    turn = view_state.tr("Turn {number}", number=coming.number if coming else len(verdict.turns) + (not verdict.over))
    if not snapshot.observations:
        return turn if snapshot.by_hand else ""
    return f"{turn} · {clock(snapshot.observations[view_state.position].reading.time if time is None else time)}"


def next_mark(view_state: ViewState, mark: Mark, backwards: bool = False) -> int | None:
    """Its position, or None if there is no more of that kind."""
    shown = timeline(view_state)
    stops: Iterable[int] = {
        Mark.ACTION: range(len(shown.stops)),
        Mark.TURN: [stop for _, *ends in shown.turns for stop in ends],
        Mark.FOUL: shown.fouls + shown.questions,
        Mark.GAP: [start for start, _ in shown.gaps],
    }[mark]
    positions = [shown.stops[stop] for stop in stops]
    if backwards:
        return max((one for one in positions if one < view_state.position), default=None)
    return min((one for one in positions if one > view_state.position), default=None)
