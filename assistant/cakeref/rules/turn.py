"""The actions of every turn: the move and its bonus, the activation and its rewards, the recycling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cakeref.rules import layout
from cakeref.rules.action import Action, earns_bonus, group_sizes, place, placing, skipping
from cakeref.rules.fouls import Foul, Rule
from cakeref.rules.game import Due, Game
from cakeref.rules.lab import Room, colour_per_piece
from cakeref.rules.parts import MOST_CARDS_ON_A_TILE, MOST_ICONS_ON_A_TILE, Cell, Colour, Phase, Prize, Rewards, Token


@dataclass(frozen=True, slots=True)
class Move(Action):
    """Moves subjects of the player on turn to an adjacent room, with the cakes that they carry."""

    kind = "move"
    phase = Phase.MOVE
    source: Cell
    target: Cell
    subjects: int = 1
    cakes: tuple[Colour, ...] = ()

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return self.source, self.target

    def earns_bonus(self, game: Game) -> bool:
        return earns_bonus(game, self.source, self.subjects)

    def breaches(self, game: Game) -> Iterator[Foul]:
        room = game.lab[self.source]
        if not 1 <= self.subjects <= room.subjects.count(game.turn) or not room.holds(cakes=self.cakes):
            yield Foul(Rule.NO_SUCH_PIECE, (self.source,), game.turn)
        elif self.subjects not in group_sizes(game, self.source):
            yield Foul(Rule.MOVE_GROUP_SIZE, self.rooms, game.turn, "subject")
        if self.target not in game.reach(self.source):
            yield Foul(Rule.MOVE_NOT_ADJACENT, self.rooms, game.turn, "subject")
        if len(self.cakes) > self.subjects * game.rules.cakes_per_subject:
            yield Foul(Rule.TOO_MANY_CAKES, self.rooms, game.turn, "cake")

    def effect(self, game: Game) -> Game:
        movers = colour_per_piece(game.turn, self.subjects)
        lab = game.lab.moving(self.source, self.target, movers, self.cakes)
        return game.but(lab=lab, bonus_due=self.earns_bonus(game))


@dataclass(frozen=True, slots=True)
class TakeBonus(Action):
    """Takes the bonus for a move: a new subject in `target`, or a card if there is no target."""

    kind = "bonus"
    target: Cell | None = None

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return () if self.target is None else (self.target,)

    def breaches(self, game: Game) -> Iterator[Foul]:
        if not game.bonus_due:
            yield Foul(Rule.BONUS_NOT_EARNED, self.rooms, game.turn, "card" if self.target is None else "subject")
        if self.target is not None:
            yield from placing(game, game.turn, Prize.SUBJECT, self.target)

    def effect(self, game: Game) -> Game:
        game = game.but(bonus_due=False)
        return game.drawing(game.turn, 1) if self.target is None else place(game, game.turn, Prize.SUBJECT, self.target)


@dataclass(frozen=True, slots=True)
class Activate(Action):
    """Puts GLaDOS in an old-edge room. Its cards are drawn at once; the other rewards are then owed."""

    kind = "activate"
    phase = Phase.ACTIVATE
    room: Cell

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return (self.room,)

    def breaches(self, game: Game) -> Iterator[Foul]:
        if self.room not in game.old_edge:
            yield Foul(Rule.NOT_ON_OLD_EDGE, self.rooms)
        elif not game.house.lab_may_split and not game.places(self.room) and any(map(game.places, game.old_edge)):
            yield Foul(Rule.LAB_SPLIT, self.rooms)

    def effect(self, game: Game) -> Game:
        dues = game.payout(self.room)
        for due in dues:
            if due.prize is Prize.CARD:
                game = game.drawing(due.colour, 1)
        if game.lab[self.room].rewards is None and Prize.CARD not in game.rules.rewards_withheld:
            for player in map(game.player, game.paid(self.room)):
                game = game.with_player(player._replace(maybe_cards=player.maybe_cards + MOST_CARDS_ON_A_TILE))
        game = game.but(lab=game.lab.with_token(Token.GLADOS, self.room), activated=self.room, taken=())
        return _with_owed(game, [due for due in dues if due.prize is not Prize.CARD])


def _with_owed(game: Game, dues: list[Due]) -> Game:
    """The game with these rewards still to be placed. A turret that has nowhere to go is left out."""
    turret = game.lab.find(Token.TURRET)
    stuck = turret is not None and game.house.token_rewards_like_cards and not game.neighbours(turret)
    return game.but(owed=tuple([due for due in dues if not (stuck and due.prize is Prize.TURRET)]))


def one_tile_can_pay(game: Game, dues: Sequence[Due]) -> bool:
    """Whether some face of the activated tile would pay the last of these rewards, after all the others."""
    assert game.activated is not None
    (colour, prize), rules = dues[-1], game.rules
    too_few = prize is Prize.CAKE and game.lab[game.activated].subjects.count(colour) < rules.cake_reward_needs
    if too_few or prize in rules.rewards_withheld or colour not in game.paid(game.activated):
        return False
    printed = [due.prize for due in dues if due.colour == colour]
    for added in rules.rewards_added:
        if added in printed:
            printed.remove(added)
    return len(printed) <= MOST_ICONS_ON_A_TILE and (prize in (Prize.SUBJECT, Prize.CAKE) or printed.count(prize) <= 1)


def is_earned(game: Game, due: Due) -> bool:
    """Whether a reward may be placed: it is owed, or may be printed on a face that is not known."""
    if due.prize is Prize.CARD:
        return False
    unknown = game.activated is not None and game.lab[game.activated].rewards is None
    return due in game.owed or (unknown and one_tile_can_pay(game, (*game.taken, due)))


@dataclass(frozen=True, slots=True)
class TakeReward(Action):
    """Places one subject, one cake, the turret or the cube for the winner of the activated room."""

    kind = "reward"
    colour: Colour
    prize: Prize
    target: Cell

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return (self.target,)

    def breaches(self, game: Game) -> Iterator[Foul]:
        if not is_earned(game, Due(self.colour, self.prize)):
            rooms = self.rooms if game.activated is None else (game.activated, self.target)
            yield Foul(Rule.REWARD_NOT_EARNED, rooms, self.colour, self.prize)
        elif self.prize in (Prize.SUBJECT, Prize.CAKE) or game.house.token_rewards_like_cards:
            yield from placing(game, self.colour, self.prize, self.target)
        elif self.target not in game.new_edge:
            yield Foul(Rule.NOT_ON_NEW_EDGE, self.rooms, piece=self.prize)

    def effect(self, game: Game) -> Game:
        if self.prize is Prize.CARD:
            return game.drawing(self.colour, 1)
        owed = list(game.owed)
        if (due := Due(self.colour, self.prize)) in owed:
            owed.remove(due)
        if game.activated is not None and game.lab[game.activated].rewards is None:
            game = game.but(taken=tuple(sorted((*game.taken, due))))
        return _with_owed(place(game, self.colour, self.prize, self.target), owed)


@dataclass(frozen=True, slots=True)
class Recycle(Action):
    """Clears the activated room, turns its tile over and lays it at `target`, where it shows `face`."""

    kind = "recycle"
    phase = Phase.RECYCLE
    target: Cell
    face: Rewards | None = None

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return ()

    def breaches(self, game: Game) -> Iterator[Foul]:
        if game.activated is None:
            return
        rooms, allowed = (game.activated, self.target), game.places(game.activated)
        other_rooms = game.lab.shape - {game.activated}
        if self.target not in layout.places(other_rooms, -game.forward, game.house.outermost_new_edge):
            yield Foul(Rule.TILE_MISPLACED, rooms)
        elif allowed and self.target not in allowed:
            yield Foul(Rule.LAB_SPLIT, rooms)

    def effect(self, game: Game) -> Game:
        if game.activated is None:
            return game
        room = game.lab[game.activated]
        if not game.house.recycle_before_ending:
            cleared = game.but(lab=game.lab.with_rooms({game.activated: room._replace(subjects=())}))
            if cleared.over:
                return cleared
        kept_tokens = frozenset() if game.house.recycled_tokens_leave else room.tokens - {Token.GLADOS}
        lab = game.lab.without_room(game.activated).with_rooms(
            {self.target: Room(tokens=kept_tokens, rewards=self.face)}
        )
        return (game.burning(room.cakes) if room.cakes else game).but(lab=lab, activated=None, owed=(), taken=())


@dataclass(frozen=True, slots=True)
class Pass(Action):
    """Ends the current phase without doing anything more in it, such as playing a card or moving."""

    kind = "pass"

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return ()

    def breaches(self, game: Game) -> Iterator[Foul]:
        if game.bonus_due:
            yield Foul(Rule.BONUS_MISSING, colour=game.turn)
        yield from skipping(game, game.phase)

    def effect(self, game: Game) -> Game:
        return game.but(done=game.done | {game.phase}, bonus_due=False)
