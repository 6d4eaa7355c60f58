"""The eight Aperture cards and the portal gun."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from cakeref.rules.action import Action, earns_bonus, place, placing
from cakeref.rules.fouls import Foul, Rule
from cakeref.rules.game import Game
from cakeref.rules.parts import Card, Cell, Colour, Phase, Prize, Token


class CardAction(Action):
    """Playing a card. Which cards a hand holds is secret, so only their number is checked."""

    __slots__ = ()
    phase = Phase.CARDS
    kind: ClassVar[Card]

    @abstractmethod
    def misuses(self, game: Game) -> Iterator[Foul]:
        """The ways in which this goes beyond what the card says."""

    @abstractmethod
    def act(self, game: Game) -> Game:
        """What the card does."""

    def spends_card(self, game: Game) -> bool:
        return True

    def breaches(self, game: Game) -> Iterator[Foul]:
        player = game.player(game.turn)
        if self.spends_card(game) and not player.cards + player.maybe_cards:
            yield Foul(Rule.CARD_NOT_HELD, self.rooms, game.turn, "card")
        yield from self.misuses(game)

    def effect(self, game: Game) -> Game:
        if self.spends_card(game):
            player = game.player(game.turn)
            maybe = player.maybe_cards if player.cards else max(0, player.maybe_cards - 1)
            game = game.with_player(player._replace(cards=max(0, player.cards - 1), maybe_cards=maybe))
            if game.character is not None:
                game = game.but(character=None)  # this card's back covers it, and the players must name the new one
        return self.act(game)


@dataclass(frozen=True, slots=True)
class _PlacingCard(CardAction):
    target: Cell

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return (self.target,)

    def misuses(self, game: Game) -> Iterator[Foul]:
        return placing(game, game.turn, Prize(self.kind), self.target)

    def act(self, game: Game) -> Game:
        return place(game, game.turn, Prize(self.kind), self.target)


@dataclass(frozen=True, slots=True)
class PlayTurret(_PlacingCard):
    """Puts the turret on the new edge or, if it is already in the lab, moves it to an adjacent room."""

    kind = Card.TURRET


@dataclass(frozen=True, slots=True)
class PlayCake(_PlacingCard):
    """Puts one of the player's cakes on the new edge."""

    kind = Card.CAKE


@dataclass(frozen=True, slots=True)
class PlayCube(_PlacingCard):
    """Puts the cube in any room."""

    kind = Card.CUBE


def _push_fouls(
    game: Game, rooms: tuple[Cell, Cell], subjects: tuple[Colour, ...], cakes: tuple[Colour, ...]
) -> Iterator[Foul]:
    source, target = rooms
    if not subjects or not game.lab[source].holds(subjects, cakes):
        yield Foul(Rule.NO_SUCH_PIECE, (source,))
    if target not in game.neighbours(source):
        yield Foul(Rule.CARD_NOT_ADJACENT, rooms, piece="subject")
    if cakes and not game.house.cards_carry_cakes:
        yield Foul(Rule.CARD_CARRIES_CAKE, rooms, piece="cake")
    elif len(cakes) > len(subjects):
        yield Foul(Rule.TOO_MANY_CAKES, rooms, game.turn, "cake")


def _push(game: Game, rooms: tuple[Cell, Cell], subjects: tuple[Colour, ...], cakes: tuple[Colour, ...]) -> Game:
    bonus = game.house.cards_earn_bonus and subjects == (game.turn,) and earns_bonus(game, rooms[0], 1)
    return game.but(lab=game.lab.moving(*rooms, subjects, cakes), bonus_due=bonus)


@dataclass(frozen=True, slots=True)
class PlayGel(CardAction):
    """Moves all subjects in one room, of every colour, to one adjacent room."""

    kind = Card.GEL
    source: Cell
    target: Cell
    cakes: tuple[Colour, ...] = ()

    @property
    def rooms(self) -> tuple[Cell, Cell]:
        return self.source, self.target

    def misuses(self, game: Game) -> Iterator[Foul]:
        return _push_fouls(game, self.rooms, game.lab[self.source].subjects, self.cakes)

    def act(self, game: Game) -> Game:
        return _push(game, self.rooms, game.lab[self.source].subjects, self.cakes)


@dataclass(frozen=True, slots=True)
class PlayPlate(CardAction):
    """Moves one subject of any colour to an adjacent room."""

    kind = Card.PLATE
    source: Cell
    target: Cell
    colour: Colour
    cakes: tuple[Colour, ...] = ()

    @property
    def rooms(self) -> tuple[Cell, Cell]:
        return self.source, self.target

    def misuses(self, game: Game) -> Iterator[Foul]:
        return _push_fouls(game, self.rooms, (self.colour,), self.cakes)

    def act(self, game: Game) -> Game:
        return _push(game, self.rooms, (self.colour,), self.cakes)


@dataclass(frozen=True, slots=True)
class PlayFunnel(CardAction):
    """Moves the player's subjects in one row one room toward the old edge. `sources` has a cell for each subject."""

    kind = Card.FUNNEL
    sources: tuple[Cell, ...]
    cakes: tuple[tuple[Cell, Colour], ...] = ()

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return tuple(dict.fromkeys((*self.sources, *(cell for cell, _ in self.cakes))))

    def _groups(self, game: Game) -> Iterator[tuple[tuple[Cell, Cell], tuple[Colour, ...], tuple[Colour, ...]]]:
        for cell in self.rooms:
            cakes = tuple(colour for source, colour in self.cakes if source == cell)
            yield (cell, Cell(cell.row, cell.x + 2 * game.forward)), (game.turn,) * self.sources.count(cell), cakes

    def misuses(self, game: Game) -> Iterator[Foul]:
        if not self.sources:
            yield Foul(Rule.NO_SUCH_PIECE)
        if len({cell.row for cell in self.sources}) > 1:
            yield Foul(Rule.FUNNEL_ONE_ROW, self.rooms, game.turn, "subject")
        for rooms, subjects, cakes in self._groups(game):
            if rooms[1] in game.lab:
                yield from _push_fouls(game, rooms, subjects, cakes)
            else:
                yield Foul(Rule.NO_SUCH_ROOM, rooms[1:])

    def act(self, game: Game) -> Game:
        for group in self._groups(game):
            game = _push(game, *group)
        return game if len(self.sources) == 1 else game.but(bonus_due=False)


@dataclass(frozen=True, slots=True)
class PlayIncinerator(CardAction):
    """Burns one cake of a player who has more cakes in the lab."""

    kind = Card.INCINERATOR
    room: Cell
    colour: Colour

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return (self.room,)

    def misuses(self, game: Game) -> Iterator[Foul]:
        if self.colour not in game.lab[self.room].cakes:
            yield Foul(Rule.NO_SUCH_PIECE, self.rooms, self.colour, "cake")
        elif game.lab.cakes(self.colour) <= game.lab.cakes(game.turn):
            yield Foul(Rule.INCINERATOR_NOT_AHEAD, self.rooms, self.colour, "cake")

    def act(self, game: Game) -> Game:
        lab = game.lab.with_rooms({self.room: game.lab[self.room].minus(cakes=(self.colour,))})
        return game.but(lab=lab).burning((self.colour,))


@dataclass(frozen=True, slots=True)
class PlayRedirection(CardAction):
    """Destroys one subject (`victim` is its colour), the turret or the cube."""

    kind = Card.REDIRECTION
    room: Cell
    victim: str

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return (self.room,)

    def misuses(self, game: Game) -> Iterator[Foul]:
        room = game.lab[self.room]
        if self.victim not in (*room.subjects, *(room.tokens & {Token.TURRET, Token.CUBE})):
            yield Foul(Rule.NO_SUCH_PIECE, self.rooms)

    def act(self, game: Game) -> Game:
        if self.victim in (Token.TURRET, Token.CUBE):
            return game.but(lab=game.lab.with_token(Token(self.victim), None))
        return game.but(lab=game.lab.with_rooms({self.room: game.lab[self.room].minus((Colour(self.victim),))}))


@dataclass(frozen=True, slots=True)
class FirePortals(CardAction):
    """Puts the portals in two different rooms, neither on the old edge."""

    kind = Card.PORTALS
    orange: Cell
    blue: Cell

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return self.orange, self.blue

    def spends_card(self, game: Game) -> bool:
        return game.house.portal_gun_needs_card

    def misuses(self, game: Game) -> Iterator[Foul]:
        if self.orange == self.blue:
            yield Foul(Rule.PORTALS_SAME_ROOM, (self.orange,))
        if on_edge := tuple(cell for cell in game.old_edge if cell in self.rooms):
            yield Foul(Rule.PORTAL_ON_OLD_EDGE, on_edge)

    def act(self, game: Game) -> Game:
        lab = game.lab.with_token(Token.ORANGE_PORTAL, self.orange)
        return game.but(lab=lab.with_token(Token.BLUE_PORTAL, self.blue))
