"""The state of a game between two actions, and all that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from cakeref.errors import CakerefError
from cakeref.rules import layout
from cakeref.rules.arguments import checked
from cakeref.rules.house import PLAIN, PRESETS, Character, HouseRules, TieGoesTo
from cakeref.rules.lab import Lab, Room
from cakeref.rules.parts import (
    CAKES_EACH,
    CARDS_IN_BOX,
    MAX_PLAYERS,
    MIN_PLAYERS,
    PORTALS,
    PRIZES,
    ROOMS_IN_LAB,
    START_SUBJECTS,
    SUBJECTS_EACH,
    Cell,
    Colour,
    Phase,
    Prize,
    Rewards,
    Token,
)


class Player(NamedTuple):
    """A player's cards in hand and burnt cakes. A count that cannot be known never causes a foul."""

    colour: Colour
    cards: int = 0
    burnt: int = 0
    maybe_cards: int = 0  # how many more cards they may hold
    burnt_known: bool = True  # if False, `burnt` is only a lower bound


class Due(NamedTuple):
    """One reward, and who gets it."""

    colour: Colour
    prize: Prize


class Ending(StrEnum):
    """Why a game is over."""

    NO_SUBJECTS = "no-subjects"
    CAKES_BURNT = "cakes-burnt"
    CHARACTER = "character"


def _house_or_default(house: HouseRules | None) -> HouseRules:
    return checked("house", house or PRESETS["default"], HouseRules)


@dataclass(frozen=True)
class Game:
    """A position: the lab, the players in turn order, and how far the turn has got."""

    lab: Lab
    players: tuple[Player, ...]
    turn: Colour
    house: HouseRules = HouseRules()
    character: Character | None = None
    done: frozenset[Phase] = frozenset()  # the phases of this turn that are past
    bonus_due: bool = False
    activated: Cell | None = None
    owed: tuple[Due, ...] = ()  # rewards still to be placed
    play_on: bool = False  # the players say that the game is not over, whatever the lab shows
    taken: tuple[Due, ...] = ()  # the rewards placed so far, if the activated tile's face is not known

    @classmethod
    def start(
        cls,
        colours: Sequence[Colour],
        tiles: Sequence[Rewards | None] | Lab = (None,) * ROOMS_IN_LAB,
        house: HouseRules | None = None,
    ) -> "Game":
        """Set up for these colours in turn order, on 15 faces given row by row, or on a lab's tiles and portals."""
        colours = checked("colours", colours, tuple[Colour, ...])
        if not MIN_PLAYERS <= len(set(colours)) == len(colours):
            raise CakerefError(f"A game needs {MIN_PLAYERS} to {MAX_PLAYERS} players, each of a different colour.")
        if len(tiles) != ROOMS_IN_LAB:
            raise CakerefError(f"A lab starts with {ROOMS_IN_LAB} tiles, not {len(tiles)}.")
        if isinstance(tiles, Lab):
            lab = Lab({c: Room(tokens=r.tokens & set(PORTALS), rewards=r.rewards) for c, r in tiles.items()})
        else:
            lab = Lab(zip(sorted(layout.start_shape()), (Room(rewards=face) for face in tiles), strict=True))
        players = tuple(Player(colour) for colour in colours)
        game = cls(lab, players, players[0].colour, _house_or_default(house))
        ends = layout.edge(lab.shape, -game.forward)
        return game.but(lab=lab.with_rooms({c: lab[c].plus(game.colours * START_SUBJECTS[c.row]) for c in ends}))

    @classmethod
    def of(cls, lab: Lab, turn: Colour | None = None, house: HouseRules | None = None) -> "Game":
        """A position known from its lab alone: the colours are those seen, and hands and burnt cakes are unknown."""
        turn = turn and checked("turn", turn, Colour)
        colours = [colour for colour in Colour if colour in lab.colours or colour == turn] or list(Colour)[:MIN_PLAYERS]
        players = tuple(Player(colour, maybe_cards=CARDS_IN_BOX, burnt_known=False) for colour in colours)
        return cls(lab, players, turn or colours[0], _house_or_default(house))

    def but(self, **changes: Any) -> "Game":
        """A copy with some fields changed."""
        fields = {**vars(self), **changes}
        if len(fields) > len(vars(self)):
            return Game(**fields)  # raises the error that names the unknown field
        game = object.__new__(Game)  # A frozen `__init__` would take most of a search's time.
        object.__setattr__(game, "__dict__", fields)
        return game

    # The players

    @property
    def colours(self) -> tuple[Colour, ...]:
        return tuple([player.colour for player in self.players])

    @property
    def next_colour(self) -> Colour:
        colours = self.colours
        return colours[(colours.index(self.turn) + 1) % len(colours)]

    def player(self, colour: Colour) -> Player:
        for player in self.players:
            if player.colour == colour:
                return player
        return Player(colour)

    def with_player(self, player: Player) -> "Game":
        return self.but(players=tuple([player if old.colour == player.colour else old for old in self.players]))

    def drawing(self, colour: Colour, cards: int) -> "Game":
        """The game after a player has drawn cards, as far as the deck lasts."""
        player = self.player(colour)
        deck = max(0, CARDS_IN_BOX - sum(other.cards for other in self.players))
        return self.with_player(player._replace(cards=player.cards + min(cards, deck)))

    def burning(self, cakes: tuple[Colour, ...]) -> "Game":
        return self.but(players=tuple([p._replace(burnt=p.burnt + cakes.count(p.colour)) for p in self.players]))

    def subject_supply(self, colour: Colour) -> int:
        return max(0, SUBJECTS_EACH - self.lab.subjects(colour))

    def cake_supply(self, colour: Colour) -> int:
        return max(0, CAKES_EACH - self.lab.cakes(colour) - self.player(colour).burnt)

    def supply(self, colour: Colour, prize: Prize) -> int:
        """How many more of a reward a player could take. Only subjects and cakes run out here."""
        if prize is Prize.SUBJECT:
            return self.subject_supply(colour)
        return self.cake_supply(colour) if prize is Prize.CAKE else CARDS_IN_BOX

    # The turn

    @property
    def rules(self) -> Character:
        """The character whose rule applies, or one that changes nothing."""
        return self.character or PLAIN

    @property
    def phase(self) -> Phase:
        """The first phase that is not past. A move may be made straight from the cards phase."""
        for phase in self.rules.phase_order:
            if phase not in self.done:
                return phase
        return self.rules.phase_order[-1]

    @property
    def token_placer(self) -> Colour:
        """Who chooses where an owed turret or cube goes."""
        return self.owed[0].colour if self.owed and self.house.winner_places_tokens else self.turn

    def must_take(self, due: Due) -> bool:
        """Whether skipping this reward is a foul. If burnt cakes are unknown, no cake may be left to take."""
        compulsory = due.prize is Prize.SUBJECT or (due.prize is Prize.CAKE and self.player(due.colour).burnt_known)
        return compulsory and self.house.rewards_compulsory

    def begin_turn(self, colour: Colour) -> "Game":
        return self.but(turn=colour, done=frozenset(), bonus_due=False, activated=None, owed=(), taken=())

    # The lab under these rules

    @property
    def forward(self) -> int:
        """The sign of `x` toward the old edge."""
        return -1 if self.house.right_to_left else 1

    @property
    def new_edge(self) -> tuple[Cell, ...]:
        return layout.edge(self.lab.shape, -self.forward, self.house.outermost_new_edge)

    @property
    def old_edge(self) -> tuple[Cell, ...]:
        return layout.edge(self.lab.shape, self.forward, self.house.outermost_old_edge)

    def neighbours(self, cell: Cell) -> tuple[Cell, ...]:
        """The rooms adjacent to this one, through the portals too."""
        touching = self.lab.touching(cell)
        if not self.lab[cell].tokens:
            return touching
        orange, blue = map(self.lab.find, PORTALS)
        if orange is None or blue is None or orange == blue or cell not in (orange, blue):
            return touching
        if not self.house.old_edge_portal_open and (orange in self.old_edge or blue in self.old_edge):
            return touching
        other = blue if cell == orange else orange
        return touching if other in touching else (*touching, other)

    def reach(self, cell: Cell) -> tuple[Cell, ...]:
        """Where a move from this room may end. A longer move cannot pass the turret."""
        found = self.neighbours(cell)
        for _ in range(self.rules.move_distance - 1):
            further = (far for near in found if not self.deadly(near) for far in self.neighbours(near))
            found = tuple(sorted({*found, *further} - {cell}))
        return found

    def deadly(self, cell: Cell) -> bool:
        return Token.TURRET in self.lab[cell].tokens and not self.rules.turret_harmless

    def places(self, recycled: Cell) -> tuple[Cell, ...]:
        """Where the tile of the recycled room may be laid."""
        other_rooms = self.lab.shape - {recycled}
        places = layout.places(other_rooms, -self.forward, self.house.outermost_new_edge)
        if self.house.lab_may_split or not layout.whole(self.lab.shape):
            return places
        return tuple(place for place in places if layout.whole(other_rooms | {place}))

    def majority(self, cell: Cell) -> Colour | None:
        return None if self._cube_acts(cell) and not self.house.cube_room_has_majority else self.lab[cell].majority

    def _cube_acts(self, cell: Cell) -> bool:
        return Token.CUBE in self.lab[cell].tokens and not self.rules.cube_harmless

    def paid(self, cell: Cell) -> tuple[Colour, ...]:
        """Who would take this room's rewards."""
        room, rules = self.lab[cell], self.rules
        if self._cube_acts(cell) and (self.house.cube_blocks_rewards or not self.house.cube_room_has_majority):
            return ()
        strongest = room.strongest
        if len(strongest) < 2 or rules.tie_goes_to is TieGoesTo.ALL_TIED:
            return strongest
        return (self.turn,) if rules.tie_goes_to is TieGoesTo.PLAYER_ON_TURN and self.turn in strongest else ()

    def payout(self, cell: Cell) -> tuple[Due, ...]:
        """What activating this room would pay, as far as the supplies last and as far as its face is known."""
        room, rules = self.lab[cell], self.rules
        dues: list[Due] = []
        for colour in self.paid(cell):
            withheld = rules.rewards_withheld
            if room.subjects.count(colour) < rules.cake_reward_needs:
                withheld += (Prize.CAKE,)
            for prize, printed in zip(PRIZES, room.rewards or Rewards(), strict=True):
                if prize not in withheld and (count := printed + rules.rewards_added.count(prize)):
                    dues += [Due(colour, prize)] * min(count, self.supply(colour, prize))
        return tuple(dues)

    # The end

    @property
    def cakes(self) -> dict[Colour, int]:
        """The count that decides the game: each player's cakes in the lab."""
        return {colour: self.lab.cakes(colour) for colour in self.colours}

    @property
    def leaders(self) -> tuple[Colour, ...]:
        """Who would win if the game ended now."""
        if outright := self._outright_winners():
            return outright
        tie_break = self.house.tie_to_most_subjects
        scores = {colour: (cakes, tie_break * self.lab.subjects(colour)) for colour, cakes in self.cakes.items()}
        return tuple(colour for colour, score in scores.items() if score == max(scores.values()))

    @property
    def over(self) -> bool:
        for player in self.players:
            if self.character or player.burnt >= CAKES_EACH or not self.lab.subjects(player.colour):
                return self._end()[0] is not None
        return False  # nearly always, and every action asks

    @property
    def ending(self) -> Ending | None:
        """Why the game is over, or None if it goes on."""
        return self._end()[0]

    @property
    def ended_by(self) -> tuple[Colour, ...]:
        """Who has won by the character, has no subject left, or has had every cake burnt, as `ending` says."""
        return self._end()[1]

    @property
    def winners(self) -> tuple[Colour, ...]:
        return self.leaders if self.over else ()

    def _end(self) -> tuple[Ending | None, tuple[Colour, ...]]:
        """Where several endings hold, the character's comes first, because it also decides the winner."""
        if self.play_on:
            return None, ()
        if self.character and (outright := self._outright_winners()):
            return Ending.CHARACTER, outright
        if out := [player.colour for player in self.players if not self.lab.subjects(player.colour)]:
            return Ending.NO_SUBJECTS, tuple(out)
        burnt = [player.colour for player in self.players if player.burnt >= CAKES_EACH]
        return (Ending.CAKES_BURNT, tuple(burnt)) if burnt and self.house.burnt_cakes_end_game else (None, ())

    def _outright_winners(self) -> tuple[Colour, ...]:
        if self.character is None:
            return ()
        cakes, subjects = self.character.win_with_cakes, self.character.win_with_subjects
        return tuple(c for c in self.colours if 0 < cakes <= self.lab.cakes(c) or 0 < subjects <= self.lab.subjects(c))
