"""What all actions share: the order of the phases, the turret, and placing a piece."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from cakeref.rules.fouls import Foul, Rule
from cakeref.rules.game import Game
from cakeref.rules.house import BonusFor
from cakeref.rules.parts import ACTIVATE, CARDS, MOVE, RECYCLE, Cell, Colour, Phase, Prize, Token


class Action:  # not an ABC, whose `isinstance` is slow enough to show in the referee's search
    """Something that the player on turn does. Each rule is checked in `breaches` of the action that can break it."""

    __slots__ = ()
    kind: ClassVar[str]  # a stable id
    phase: ClassVar[Phase | None] = None  # None if the action is not tied to one phase

    @property
    @abstractmethod
    def rooms(self) -> tuple[Cell, ...]:
        """The rooms in the lab that it concerns. A source comes before its target."""

    @abstractmethod
    def breaches(self, game: Game) -> Iterator[Foul]:
        """The fouls that are particular to this kind of action. `fouls` adds the general ones."""

    @abstractmethod
    def effect(self, game: Game) -> Game:
        """What it does to the lab and the players."""

    def fouls(self, game: Game) -> tuple[Foul, ...]:
        """Every rule that this action would break. Empty if it is legal."""
        if absent := tuple([cell for cell in self.rooms if cell not in game.lab]):
            return (Foul(Rule.NO_SUCH_ROOM, absent),)
        if game.over:
            return (Foul(Rule.GAME_OVER, self.rooms),)
        return (*self._phase_fouls(game), *self.breaches(game))

    def force(self, game: Game) -> Game:
        """The game after this action, legal or not, because players may let a foul stand and play on."""
        if self.phase is not None:
            order = game.rules.phase_order
            past = order[: order.index(self.phase) + (self.phase is not CARDS)]
            if not game.done.issuperset(past):
                game = game.but(done=game.done.union(past), bonus_due=False)
        game = _fire_turret(game, self.effect(game))
        if len(game.done) == len(game.rules.phase_order) and not game.bonus_due and not game.over:
            return game.begin_turn(game.next_colour)
        return game

    def _phase_fouls(self, game: Game) -> Iterator[Foul]:
        if self.phase is None:
            return
        if game.bonus_due:
            yield Foul(Rule.BONUS_MISSING, colour=game.turn)
        if game.owed and game.activated is not None:
            for due in filter(game.must_take, dict.fromkeys(game.owed)):
                yield Foul(Rule.REWARD_MISSING, (game.activated,), due.colour, due.prize)
        if self.phase in game.done:
            yield Foul(Rule.SECOND_MOVE if self.phase is MOVE else Rule.WRONG_PHASE, self.rooms, game.turn)
            return
        order = game.rules.phase_order
        for skipped in order[: order.index(self.phase)]:
            if skipped is not CARDS and skipped not in game.done:
                yield from skipping(game, skipped)


def open_phases(game: Game) -> list[Phase]:
    """The phases whose actions may be done now, which are those that `Action._phase_fouls` lets through."""
    if game.bonus_due or (game.activated is not None and any(map(game.must_take, game.owed))):
        return []
    phases = []
    for phase in game.rules.phase_order:
        if phase not in game.done:
            phases.append(phase)
            if not _may_skip(game, phase):
                break
    return phases


def skipping(game: Game, phase: Phase) -> Iterator[Foul]:
    """The foul of leaving out a phase, if it is one."""
    if not _may_skip(game, phase):
        yield Foul(Rule.MOVE_MISSING if phase is MOVE else Rule.ACTIVATION_MISSING, colour=game.turn)


def _may_skip(game: Game, phase: Phase) -> bool:
    if phase is MOVE:
        return not (game.house.move_compulsory and can_move(game))
    return phase is CARDS or (phase is RECYCLE and ACTIVATE not in game.done)


def group_sizes(game: Game, cell: Cell) -> list[int]:
    """How many subjects the player on turn may take from this room."""
    rules, present = game.rules, game.lab[cell].subjects.count(game.turn)
    sizes = range(rules.fewest_movers, min(present, rules.most_movers) + 1)
    if game.house.move_some and not rules.move_all:
        return list(sizes)
    return [size for size in sizes if size == present or (size == 1 and not rules.move_all)]


def can_move(game: Game) -> bool:
    for cell, room in game.lab.items():
        if game.turn in room.subjects and game.neighbours(cell) and group_sizes(game, cell):
            return True
    return False


def earns_bonus(game: Game, source: Cell, subjects: int) -> bool:
    if game.rules.bonus_for is not BonusFor.SINGLE:
        return game.rules.bonus_for is BonusFor.ANY
    return subjects == 1 and (game.house.lone_subject_bonus or game.lab[source].subjects.count(game.turn) > 1)


def _fire_turret(before: Game, game: Game) -> Game:
    """The turret destroys every subject in its room, whether it arrived there or they did."""
    cell = game.lab.find(Token.TURRET)
    if cell is None or not game.lab[cell].subjects or not game.deadly(cell):
        return game
    if before.lab.get(cell) == game.lab[cell] and before.deadly(cell):
        return game  # these subjects survived earlier, in a foul that the players let stand
    return game.but(lab=game.lab.with_rooms({cell: game.lab[cell]._replace(subjects=())}))


def placing(game: Game, colour: Colour, prize: Prize, target: Cell) -> Iterator[Foul]:
    """The fouls of putting a piece down. The same rules apply to a card, a bonus and a reward."""
    turret = game.lab.find(Token.TURRET)
    if prize is Prize.TURRET and turret is not None:
        if target not in game.neighbours(turret):
            yield Foul(Rule.CARD_NOT_ADJACENT, (turret, target), piece=prize)
    elif prize is not Prize.CUBE and target not in game.new_edge:
        yield Foul(Rule.NOT_ON_NEW_EDGE, (target,), None if prize is Prize.TURRET else colour, prize)
    if not game.supply(colour, prize):
        yield Foul(Rule.SUPPLY_EMPTY, (target,), colour, prize)


def targets(game: Game, colour: Colour, prize: Prize) -> Sequence[Cell]:
    """The rooms in which `placing` finds no foul, in reading order."""
    if prize is Prize.CUBE:
        return sorted(game.lab)
    if prize is Prize.TURRET and (turret := game.lab.find(Token.TURRET)) is not None:
        return sorted(game.neighbours(turret))
    return game.new_edge if game.supply(colour, prize) else ()


def place(game: Game, colour: Colour, prize: Prize, target: Cell) -> Game:
    if prize in (Prize.TURRET, Prize.CUBE):
        return game.but(lab=game.lab.with_token(Token(prize), target))
    room = game.lab[target]
    room = room.plus(subjects=(colour,)) if prize is Prize.SUBJECT else room.plus(cakes=(colour,))
    return game.but(lab=game.lab.with_rooms({target: room}))
