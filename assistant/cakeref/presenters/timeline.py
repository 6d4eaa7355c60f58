"""The strip along which a game is stepped, played and scrubbed."""

from dataclasses import dataclass

from cakeref.i18n.names import clock
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Ruling, Turn
from cakeref.rules import Colour
from cakeref.session.timeline import gap_readings


@dataclass(frozen=True, slots=True)
class Timeline:
    """Everything is placed by its index in `stops`."""

    stops: tuple[int, ...] = ()
    players: tuple[Colour | None, ...] = ()  # who acted to reach each stop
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
    shown = view_state.turn_at(view_state.position)
    gaps = (gap_readings(gap, snapshot.observations) for gap in snapshot.verdict.gaps)
    caption = view_state.tr("Turn {number}", number=shown.number) if shown else view_state.tr("Start")
    if not snapshot.by_hand:
        caption += f" · {clock(snapshot.observations[view_state.position].reading.time)}"
    return Timeline(
        stops=tuple(view_state.stops),
        gaps=tuple((view_state.stop_at(start), view_state.stop_at(end)) for start, end in gaps),
        players=tuple(turn.player if turn else None for turn in turns),
        fouls=tuple(place(turn, foul) for turn in snapshot.verdict.all_turns for foul in turn.fouls),
        questions=tuple(place(turn, question) for turn in snapshot.verdict.all_turns for question in turn.questions),
        position=view_state.stop_at(view_state.position),
        playing=view_state.selection.replaying,
        caption=caption,
    )
