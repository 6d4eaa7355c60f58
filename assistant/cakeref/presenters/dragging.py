"""What dragging a piece means. It plays the action where actions are entered, and anywhere else it begins a trial."""

from dataclasses import dataclass, replace

from cakeref import rules
from cakeref.presenters.drafts import Draft
from cakeref.presenters.selection import Held
from cakeref.presenters.view_state import ViewState
from cakeref.reading import Piece
from cakeref.rules import Action, Card, Cell, Colour, Foul, Game, Move, Rule
from cakeref.rules.action import group_sizes


@dataclass(frozen=True, slots=True)
class Drop:
    player: Colour
    action: Action
    foul: Foul | None  # the rule that forbids it
    instead_of: Move | None = None  # the last move, if the pieces join it


def pick_up(view_state: ViewState, cell: Cell, piece: Piece | None, whole_group: bool = False) -> Held | None:
    """`piece` is the one nearest to the pointer. The camera may have seen one that the game does not have."""
    game = view_state.game
    if game is None or cell not in game.lab or view_state.selection.adding_tile:
        return None
    room, card = game.lab[cell], view_state.selection.card
    if view_state.playable and (cell == game.activated or card is Card.PORTALS):
        return Held(cell, game.turn, 0)
    cakes = (piece.colour,) if piece and piece.kind == "cake" and piece.colour and piece.colour in room.cakes else ()
    pointed = piece.colour if piece else None
    last = _last_move(view_state)
    if cakes and last and last[0].source == cell:
        return Held(cell, game.turn, 0, cakes)
    likely = (game.turn, pointed) if cakes else (pointed, game.turn)
    colour = next((one for one in (*likely, *room.subjects) if one and one in room.subjects), None)
    if colour is None:
        return Held(cell, game.turn, 0, cakes) if cakes else None
    return Held(cell, colour, room.subjects.count(colour) if whole_group else 1, cakes)


def drop(view_state: ViewState, held: Held, target: Cell) -> Drop:
    game = view_state.game
    assert game
    if view_state.playable and (action := _card_or_tile(game, view_state.selection.card, held, target)):
        return _judged(game, action)
    # Pieces that follow the last move along the same way are a part of it, as they would be on the table.
    last = _last_move(view_state)
    if last and held.colour == game.turn and last[0].rooms == (held.source, target):
        move, before = last
        joined = _move(before, replace(held, subjects=move.subjects + held.subjects), target, move.cakes)
        return replace(_judged(before, joined), instead_of=move)
    if held.colour != game.turn:
        if view_state.playable and not view_state.trial:
            return Drop(held.colour, Move(held.source, target), Foul(Rule.OUT_OF_TURN))
        game = game.begin_turn(held.colour)
    if game.turn not in game.lab[held.source].subjects:
        return Drop(game.turn, Move(held.source, target), Foul(Rule.TOO_MANY_CAKES))
    return _judged(game, _move(game, held, target))


def legal_targets(view_state: ViewState, held: Held) -> frozenset[Cell]:
    game = view_state.game
    if game is None or held.source not in game.lab:
        return frozenset()
    cells = (*game.lab, *(game.places(held.source) if held.source == game.activated else ()))
    return frozenset(cell for cell in cells if drop(view_state, held, cell).foul is None)


def _judged(game: Game, action: Action) -> Drop:
    return Drop(game.turn, action, next(iter(action.fouls(game)), None))


def _card_or_tile(game: Game, card: Card | None, held: Held, target: Cell) -> Action | None:
    match card:
        case Card.GEL:
            return rules.PlayGel(held.source, target, held.cakes)
        case Card.PLATE:
            return rules.PlayPlate(held.source, target, held.colour, held.cakes)
        case Card.PORTALS:
            return rules.FirePortals(held.source, target)
        case Card.FUNNEL if held.colour == game.turn and target == (held.source.row, held.source.x + 2 * game.forward):
            return rules.PlayFunnel((held.source,) * held.subjects, tuple((held.source, one) for one in held.cakes))
    return rules.Recycle(target) if held.source == game.activated else None


def _move(game: Game, held: Held, target: Cell, carried: tuple[Colour, ...] = ()) -> Move:
    """More subjects go along where the rules or the cakes need them."""
    cakes, each = tuple(sorted(carried + held.cakes)), game.rules.cakes_per_subject
    enough = (size for size in group_sizes(game, held.source) if size >= held.subjects and size * each >= len(cakes))
    return Move(held.source, target, next(enough, max(held.subjects, 1)), cakes)


def _last_move(view_state: ViewState) -> tuple[Move, Game] | None:
    """The move that was entered last, if nothing has followed it, with the game before it."""
    verdict, draft = view_state.snapshot.verdict, view_state.selection.draft
    if draft is None and view_state.playable and verdict.current:
        draft = Draft(start=verdict.game_before(verdict.current), steps=verdict.current.actions)
    if draft and draft.steps and isinstance(last := draft.steps[-1], Move):
        return last, draft.taken_back().game
    return None
