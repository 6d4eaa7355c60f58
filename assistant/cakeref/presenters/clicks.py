"""What a click means: where the window looks next, and what the referee is told."""

from dataclasses import replace

from cakeref.i18n.names import ongoing_cause
from cakeref.presenters.choices import actions_with_choices
from cakeref.presenters.selection import Selection
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Event, PortalsCorrected, RewardsCorrected, RoomCorrected, Ruling, Verdict
from cakeref.rules import Action, Cell, Lab, Recycle, Rewards, Room, Token
from cakeref.rules.parts import PORTALS
from cakeref.session import Snapshot


def after_new_reading(view_state: ViewState, now: Snapshot) -> Selection:
    """Nobody may be at the computer, so what was picked earlier must not hide what the camera has just seen."""
    before, verdict, selection = view_state.snapshot.verdict, now.verdict, view_state.selection
    if len(now.observations) <= len(view_state.snapshot.observations):
        return selection
    known = {ruling.id for ruling in before.rulings}
    new_ruling = any(ruling.id not in known for ruling in verdict.open_rulings)
    if new_ruling or len(verdict.turns) > len(before.turns):
        selection = replace(selection, hint=None)
    if selection.draft:
        alarming = new_ruling or ongoing_cause(verdict) not in (None, ongoing_cause(before))
        return selection.following_the_game() if view_state.trial and view_state.live and alarming else selection
    new_turn = len(verdict.turns) > len(before.turns)
    new_action = new_turn or _actions(verdict) > _actions(before)
    if selection.position is not None:
        # Somebody who chose to look back is given until the turn ends. A correction only went there to be made.
        back = new_ruling or new_turn or (new_action and selection.room is not None)
        return selection.following_the_game() if view_state.live and back else selection
    if verdict.character_question not in (None, before.character_question):
        selection = replace(selection, naming=None)
    if new_ruling:
        return selection.following_the_turn()
    if new_turn:
        selection = replace(selection, player=None, endings=False)
    if new_action or verdict.notices != before.notices:
        return replace(selection, ruling=None, preview=None, phase=None, card=None)
    return selection


def _actions(verdict: Verdict) -> int:
    return len(verdict.current.steps) if verdict.current else 0


def click_on_map(view_state: ViewState, cell: Cell | None) -> tuple[Selection, Event | Action | None]:
    game, selection = view_state.game, view_state.selection
    plain = replace(selection.with_panels_closed(), replaying=False)
    if game is None or cell is None or cell == view_state.room:
        return plain, None
    shown = actions_with_choices(view_state)
    if cell not in game.lab:
        if selection.adding_tile:
            return replace(plain, room=cell), RoomCorrected(cell, reading=view_state.reading)
        return plain, next((action for _, action in shown.choices if action == Recycle(cell)), None)
    leads_there = any(len(action.rooms) == 2 and action.rooms[1] == cell for _, action in shown.choices)
    if view_state.room and leads_there and selection.target is None:
        return replace(selection, target=cell), None
    return replace(plain, room=cell), None


def correction_of(view_state: ViewState, ruling: Ruling) -> Selection:
    """Opens the room that was misread, at the reading that showed it."""
    earlier = ruling.after is not None and ruling.after < view_state.last_position
    closed = view_state.selection.following_the_turn()
    return replace(closed, room=next(reversed(ruling.rooms), None), position=ruling.after if earlier else None)


def pieces(view_state: ViewState, cell: Cell, room: Room) -> list[Event]:
    return [RoomCorrected(cell, room.subject_counts, room.cake_counts, room.tokens, view_state.reading)]


def token(view_state: ViewState, cell: Cell, which: Token, there: bool) -> list[Event]:
    """There is one of each token, so putting it here takes it from where it was."""
    assert view_state.game
    before = view_state.game.lab
    return _tokens_moved(view_state, before, before.with_token(which, cell if there else None))


def whole_room(view_state: ViewState, cell: Cell, wanted: Room) -> list[Event]:
    """All of a room at once. An unchanged one is confirmed as it is."""
    assert view_state.game
    before = view_state.game.lab
    after = before.with_rooms({cell: wanted._replace(tokens=before[cell].tokens)})
    for which in sorted(wanted.tokens ^ before[cell].tokens):
        after = after.with_token(which, cell if which in wanted.tokens else None)
    events = _tokens_moved(view_state, before, after, always=cell)
    if wanted.rewards != (before[cell].rewards or Rewards()):
        events += rewards(view_state, cell, wanted.rewards or Rewards())
    return events


def _tokens_moved(view_state: ViewState, before: Lab, after: Lab, always: Cell | None = None) -> list[Event]:
    events: list[Event] = []
    for at in after:
        if at == always or after[at].tokens - {*PORTALS} != before[at].tokens - {*PORTALS}:
            events += pieces(view_state, at, after[at])
    orange, blue = after.find(Token.ORANGE_PORTAL), after.find(Token.BLUE_PORTAL)
    if (orange, blue) != (before.find(Token.ORANGE_PORTAL), before.find(Token.BLUE_PORTAL)):
        events.append(PortalsCorrected(orange, blue, view_state.reading))
    return events


def rewards(view_state: ViewState, cell: Cell, printed: Rewards) -> list[Event]:
    return [RewardsCorrected(cell, printed, view_state.reading)]


def removal(view_state: ViewState, cell: Cell) -> list[Event]:
    return [RoomCorrected(cell, reading=view_state.reading, present=False)]
