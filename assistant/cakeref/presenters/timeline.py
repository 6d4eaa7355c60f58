"""The strip along which a game is stepped, played and scrubbed."""

from dataclasses import dataclass

from cakeref.i18n import tr
from cakeref.i18n.names import clock
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Ruling, Turn
from cakeref.rules import Colour


@dataclass(frozen=True, slots=True)
class Timeline:
    players: tuple[Colour | None, ...] = ()  # who acted to reach each position
    fouls: tuple[int, ...] = ()
    questions: tuple[int, ...] = ()
    position: int = 0
    playing: bool = False
    caption: str = ""


def timeline(view_state: ViewState) -> Timeline:
    snapshot = view_state.snapshot
    if not (snapshot.moments or snapshot.by_hand):
        return Timeline()

    def place(turn: Turn, ruling: Ruling) -> int:
        return ruling.after if ruling.after is not None else view_state.position_of(turn) or 0

    turns = [view_state.turn_at(position) for position in range(view_state.last_position + 1)]
    shown = turns[view_state.position]
    caption = tr("Turn {number}", number=shown.number) if shown else tr("Start")
    return Timeline(
        players=tuple(turn.player if turn else None for turn in turns),
        fouls=tuple(place(turn, foul) for turn in snapshot.verdict.all_turns for foul in turn.fouls),
        questions=tuple(place(turn, question) for turn in snapshot.verdict.all_turns for question in turn.questions),
        position=view_state.position,
        playing=view_state.focus.replaying,
        caption=caption if snapshot.by_hand else f"{caption} · {clock(snapshot.moments[view_state.position].time)}",
    )
