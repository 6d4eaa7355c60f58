"""What a click means: where the window looks next, and what the referee is told."""

from dataclasses import replace

from cakeref.presenters.legal_actions import actions_to_show
from cakeref.presenters.view_state import Selection, ViewState
from cakeref.referee import (
    Answer,
    Answered,
    Event,
    PortalsCorrected,
    RewardsCorrected,
    RoomCorrected,
    Ruling,
)
from cakeref.rules import Action, Cell, Recycle, Rewards, Room, Token
from cakeref.rules.parts import PORTALS
from cakeref.session import Snapshot


def with_panels_closed(selection: Selection) -> Selection:
    """The same place on the timeline, with nothing open."""
    return replace(selection, room=None, target=None, adding_tile=False, correcting=None, ruling=None, naming=None)


def after_new_reading(view_state: ViewState, now: Snapshot) -> Selection:
    """Nobody may be at the computer, so what was picked earlier must not hide what the camera has just seen."""
    before, selection = view_state.snapshot, view_state.selection
    if selection.position is not None or len(now.observations) <= len(before.observations):
        return selection
    if now.verdict.character_question not in (None, before.verdict.character_question):
        selection = replace(selection, naming=None)
    known = {ruling.id for ruling in before.verdict.rulings}
    if any(ruling.id not in known for ruling in now.verdict.open_rulings):
        return with_panels_closed(selection)
    if len(now.verdict.turns) > len(before.verdict.turns):
        return replace(selection, phase=None, card=None, player=None, endings=False, ruling=None)
    return replace(selection, ruling=None) if now.verdict.notices != before.verdict.notices else selection


def click_on_map(view_state: ViewState, cell: Cell | None) -> tuple[Selection, Event | Action | None]:
    game, selection, plain = (
        view_state.game,
        view_state.selection,
        replace(with_panels_closed(view_state.selection), replaying=False),
    )
    if game is None or cell is None or cell == view_state.room:
        return plain, None
    shown = actions_to_show(view_state)
    if cell not in game.lab:
        if selection.adding_tile:
            return replace(plain, room=cell), RoomCorrected(cell, reading=view_state.reading)
        return plain, next((action for _, action in shown.choices if action == Recycle(cell)), None)
    leads_there = any(len(action.rooms) == 2 and action.rooms[1] == cell for _, action in shown.choices)
    if view_state.room and leads_there and selection.target is None:
        return replace(selection, target=cell), None
    return replace(plain, room=cell), None


def answer(view_state: ViewState, ruling: Ruling, given: Answer) -> tuple[Selection, Event]:
    """A remedy stays in view while it is carried out. A misread room opens for correction, at its reading."""
    selection = replace(
        with_panels_closed(view_state.selection), dismissed=view_state.selection.dismissed | {ruling.id}
    )
    if given is Answer.WILL_FIX:
        selection = replace(selection, ruling=ruling.id)
    elif given is Answer.CAMERA_WRONG and ruling.rooms:
        earlier = ruling.after is not None and ruling.after < view_state.last_position
        selection = replace(selection, room=ruling.rooms[-1], position=ruling.after if earlier else None)
    return selection, Answered(ruling.id, given)


def pieces(view_state: ViewState, cell: Cell, room: Room) -> list[Event]:
    return [RoomCorrected(cell, room.subject_counts, room.cake_counts, room.tokens, view_state.reading)]


def token(view_state: ViewState, cell: Cell, which: Token, there: bool) -> list[Event]:
    """There is one of each token, so putting it here takes it from where it was."""
    assert view_state.game
    before = view_state.game.lab
    after = before.with_token(which, cell if there else None)
    if which in PORTALS:
        return [PortalsCorrected(after.find(Token.ORANGE_PORTAL), after.find(Token.BLUE_PORTAL), view_state.reading)]
    return [event for at in after if after[at] != before[at] for event in pieces(view_state, at, after[at])]


def rewards(view_state: ViewState, cell: Cell, printed: Rewards) -> list[Event]:
    return [RewardsCorrected(cell, printed, view_state.reading)]


def removal(view_state: ViewState, cell: Cell) -> list[Event]:
    return [RoomCorrected(cell, reading=view_state.reading, present=False)]
