"""The strip along which a game is stepped, played and scrubbed."""

from dataclasses import dataclass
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
    caption: str = ""


def timeline(view_state: ViewState) -> Timeline:
    snapshot = view_state.snapshot
    if not (snapshot.observations or snapshot.by_hand):
        return Timeline()

    def place(turn: Turn, ruling: Ruling) -> int:
        return view_state.stop_at(ruling.after if ruling.after is not None else view_state.position_of(turn) or 0)

    turns = [view_state.turn_at(position) for position in view_state.stops]
    spans = [list(stops) for _, stops in groupby(range(len(turns)), lambda at: id(turns[at]))]
    coming, verdict = view_state.coming_turn, snapshot.verdict
    gaps = (gap_readings(gap, snapshot.observations) for gap in snapshot.verdict.gaps)
    caption = view_state.tr(
        "Turn {number}", number=coming.number if coming else len(verdict.turns) + (not verdict.over)
    )
    if not snapshot.by_hand:
        caption += f" · {clock(snapshot.observations[view_state.position].reading.time)}"
    return Timeline(
        stops=tuple(view_state.stops),
        gaps=tuple((view_state.stop_at(start), view_state.stop_at(end)) for start, end in gaps),
        turns=tuple((turn.player, max(0, span[0] - 1), span[-1]) for span in spans if (turn := turns[span[0]])),
        fouls=tuple(place(turn, foul) for turn in snapshot.verdict.all_turns for foul in turn.fouls),
        questions=tuple(place(turn, question) for turn in snapshot.verdict.all_turns for question in turn.questions),
        position=view_state.stop_at(view_state.position),
        playing=view_state.selection.replaying,
        caption=caption,
    )
