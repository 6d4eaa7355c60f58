"""The position in which each action of a turn was made, and what the action took out of the lab."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cakeref.referee import Step, Turn, Verdict
from cakeref.rules import (
    Action,
    Activate,
    Cell,
    Colour,
    Game,
    PlayCake,
    PlayIncinerator,
    PlayRedirection,
    Prize,
    Recycle,
    Rule,
    TakeReward,
    Token,
)


class MadeAction(NamedTuple):
    action: Action
    before: Game | None  # None if no known position fits it


class Losses(NamedTuple):
    """The pieces that one action took out of a room."""

    room: Cell | None = None
    subjects: tuple[Colour, ...] = ()
    cakes: tuple[Colour, ...] = ()
    tokens: tuple[Token, ...] = ()


def made_actions(verdict: Verdict, turn: Turn) -> list[MadeAction]:
    """Steps are listed in rule order, so the one listed before a step is not always the one that came before it."""
    start = verdict.game_before(turn) if turn.number <= len(verdict.all_turns) else turn.start
    known = [start, *(step.game for step in turn.steps)]
    return [
        MadeAction(step.action, _position_before(step, [*known[at::-1], *known[at + 2 :]]))
        for at, step in enumerate(turn.steps)
    ]


def activation(turn: Turn) -> Game | None:
    """The position just after the turn's room was activated."""
    games = (step.game for step in turn.steps if isinstance(step.action, Activate))
    return next((game for game in games if game and game.activated in game.lab), None)


def losses(turn: Turn, made: Sequence[MadeAction]) -> list[Losses]:
    """One for each action."""
    return [
        _recycled(turn, made, before) if before and isinstance(action, Recycle) else _destroyed(action, before)
        for action, before in made
    ]


def _position_before(step: Step, candidates: Sequence[Game | None]) -> Game | None:
    """The first candidate that leads to the step's own position or, after a correction, the first that fits."""
    action, after = step.action, step.game
    if after is None or not after.lab.shape.issuperset(action.rooms):
        return None
    if isinstance(action, Recycle):
        fitting = [game for game in candidates if game and game.activated in game.lab]
    else:
        fitting = [game for game in candidates if game and game.lab.shape == after.lab.shape]
    exact = (game for game in fitting if action.force(game).lab == after.lab)
    return next(exact, fitting[0] if fitting else None)


def _destroyed(action: Action, before: Game | None) -> Losses:
    match action:
        case PlayIncinerator(room, colour):
            return Losses(room, cakes=(colour,))
        case PlayRedirection(room, victim) if victim in tuple(Colour):
            return Losses(room, subjects=(Colour(victim),))
        case PlayRedirection(room, victim):
            return Losses(room, tokens=(Token(victim),))
    if before is None or (cell := (after := action.force(before)).lab.find(Token.TURRET)) is None:
        return Losses()
    # `effect` is the action before the turret fires.
    return Losses(cell, action.effect(before).lab[cell].minus(after.lab[cell].subjects).subjects)


def _recycled(turn: Turn, made: Sequence[MadeAction], before: Game) -> Losses:
    cell = before.activated
    assert cell is not None
    room, after = before.lab[cell], Recycle(cell).effect(before)
    if after.activated is not None:  # The game ended before the cakes burnt.
        return Losses(cell, room.subjects)
    # A token that was put in this room as a reward may have been inferred only after the tile had gone.
    rewards = (action for action, _ in made if isinstance(action, TakeReward) and action.target == cell)
    held = room.tokens | {Token(one.prize) for one in rewards if one.prize in (Prize.TURRET, Prize.CUBE)}
    tokens = held - {Token.GLADOS} if before.house.recycled_tokens_leave else frozenset()
    room = room.minus(cakes=tuple(_cakes_kept(turn, made, room.cakes)))
    for ruling in turn.rulings:
        if (foul := ruling.foul) and foul.rule is Rule.PIECE_NOT_RETURNED and foul.rooms[:1] == (cell,):
            room, tokens = room.minus((foul.colour,) if foul.colour else ()), tokens - {foul.piece}
    return Losses(cell, room.subjects, room.cakes, tuple(token for token in Token if token in tokens))


def _cakes_kept(turn: Turn, made: Sequence[MadeAction], cakes: Sequence[Colour]) -> Iterator[Colour]:
    """The recycled room's cakes that a foul kept in the lab. One ruling may stand for several, so they are counted."""
    fouled = any(ruling.foul and ruling.foul.rule is Rule.CAKE_NOT_BURNT for ruling in turn.rulings)
    if not fouled or (start := made[0].before) is None:
        return
    expected = Counter(start.cakes)
    expected.subtract(cakes)
    for action, _ in made:
        match action:
            case PlayCake():
                expected[turn.player] += 1
            case TakeReward(colour, Prize.CAKE):
                expected[colour] += 1
            case PlayIncinerator(_, colour):
                expected[colour] -= 1
    for colour in set(cakes):
        yield from [colour] * (turn.game.lab.cakes(colour) - expected[colour])
