"""Seeded games from the rules engine, with each turn broken down into what the players' hands do."""

from dataclasses import dataclass, replace
from random import Random

from cakeref.reading import Piece
from cakeref.rules import (
    Action,
    Activate,
    Card,
    Cell,
    Character,
    Colour,
    Game,
    Lab,
    Move,
    Phase,
    Prize,
    Recycle,
    Rewards,
    Rule,
    TakeBonus,
    TakeReward,
    apply,
    card_actions,
    legal_actions,
    moves,
)
from cakeref.rules.parts import PORTALS, ROOMS_IN_LAB
from cakeref_training.evenings.habits import Habits
from cakeref_training.evenings.touches import Touch, pieces_in, touches_between

FACES = [
    Rewards(*counts)
    for counts in (
        *((1, 0, 1), (2, 0, 1), (1, 0, 2), (0, 0, 2), (0, 0, 1), (0, 0, 3), (2, 0, 2), (1, 1), (2, 1), (1, 2), (0, 2)),
        *((0, 1, 1), (0, 0, 1, 1), (2, 0, 0, 1), (2, 0, 0, 0, 1), (0, 0, 1, 0, 1), (0, 0, 0, 0, 1)),
    )
]
FOUL_RULES = {
    "jump": Rule.MOVE_NOT_ADJACENT,
    "bonus_for_group": Rule.BONUS_NOT_EARNED,
    "reward_on_tie": Rule.REWARD_NOT_EARNED,
    "cake_rescued": Rule.CAKE_NOT_BURNT,
    "against_character": Rule.MOVE_GROUP_SIZE,
}
# Most moves allow these fouls, so only this share of them counts as an opportunity.
COMMON_FOULS = {"jump": 0.13, "bonus_for_group": 0.17}
TRIES = 12  # how many turns are tried to find one that suits the length of the game
LONGEST_THINKING = 60.0


@dataclass(frozen=True)
class TrueTurn:
    """What really happened in a turn."""

    player: Colour
    actions: tuple[Action, ...]  # in the order of the rules; the table may show them in another
    touches: tuple[Touch, ...]
    majority: Colour | None
    foul: str | None  # a key of FOUL_RULES
    game: Game  # after it
    time: float = 0.0  # when the hand left its last room


def play(rng: Random, habits: Habits) -> tuple[Game, list[TrueTurn]]:
    """The start position and the turns of one game."""
    colours = rng.sample(list(Colour), rng.choice(habits.players))
    game = Game.start(colours, rng.choices(FACES, k=ROOMS_IN_LAB), habits.house)
    for portal, cell in zip(PORTALS, rng.sample(game.old_edge, 2), strict=True):
        game = game.but(lab=game.lab.with_token(portal, cell))
    start, turns = game, list[TrueTurn]()
    while not game.over and len(turns) < habits.most_turns:
        turns.append(_suitable_turn(rng, habits, game, try_to_end=len(turns) + 1 >= habits.turns))
        game = turns[-1].game
    return start, turns


def _suitable_turn(rng: Random, habits: Habits, game: Game, try_to_end: bool) -> TrueTurn:
    def fewest(game: Game) -> int:
        return 0 if game.over else min(map(game.lab.subjects, game.colours))

    tried = []
    for _ in range(TRIES):
        tried.append(turn := _TurnPlayer(rng, habits, game).play())
        before, after = fewest(game), fewest(turn.game)
        if after < before if try_to_end else after >= min(habits.safe_subjects, before):
            return turn
    return (min if try_to_end else max)(tried, key=lambda turn: fewest(turn.game))


class _TurnPlayer:
    """Plays one turn at random."""

    def __init__(self, rng: Random, habits: Habits, game: Game) -> None:
        self.rng, self.habits, self.game, self.before = rng, habits, game, game
        self.player = game.turn
        self.holds_cards = bool(game.player(game.turn).cards)  # so that a card could explain a foul
        self.actions: list[Action] = []
        self.touches: list[Touch] = []
        self.put_off: list[Touch] = []
        self.late_rewards: list[TakeReward] = []
        self.majority: Colour | None = None
        self.foul: str | None = None

    def play(self) -> TrueTurn:
        for phase in (self._play_cards, self._move, self._activate, self._recycle):
            if not self.game.over:
                phase()
        self._do_what_was_put_off()
        if self._chance(self.habits.fiddling):
            self._fiddle()
        return TrueTurn(self.player, tuple(self.actions), tuple(self.touches), self.majority, self.foul, self.game)

    # The phases

    def _play_cards(self) -> None:
        while not self.game.over and self.game.player(self.player).cards and self._chance(self.habits.cards):
            uses = card_actions(self.game, self.rng.choice(list(Card)))
            if uses and (use := self.rng.choice(uses)).force(self.game).lab != self.game.lab:
                first, covered = len(self.touches), self.game.character
                self._do(use)
                if self.game.house.use_characters:
                    self._turn_up_character(covered, first)

    def _turn_up_character(self, covered: Character | None, first_touch: int) -> None:
        """The card is laid on the pile as it is carried out: with its first touch or its last."""
        deck = self.game.house.characters
        character = deck[(deck.index(covered) + 1) % len(deck)] if covered else self.rng.choice(deck)
        self.game, at = self.game.but(character=character), self.rng.choice((first_touch, -1))
        self.touches[at] = replace(self.touches[at], character=character.name)

    def _move(self) -> None:
        game = self.game
        self.holds_cards &= bool(self.actions) or game.character is None  # An unchanged pile rules a card out.
        if not (choices := list(moves(game))):
            return
        if self._chance(self.habits.take_back):
            self._take_back(self.rng.choice(choices))
        weights = [
            (4 if (move.target.x - move.source.x) * game.forward > 0 else 1)
            * (0.3 if game.deadly(move.target) else 1)
            * (3 if move.subjects > 1 else 1)
            for move in choices
        ]
        move = self.rng.choices(choices, weights)[0]
        # At an edge, a jump could look like a bonus or leave with the recycled tile.
        inner = [cell for cell in sorted(game.lab) if cell not in (*game.new_edge, *game.old_edge)]
        far = [cell for cell in inner if cell not in (move.source, *game.reach(move.source)) and not game.deadly(cell)]
        if far and move.source not in game.old_edge and self._commits_foul("jump"):
            move = replace(move, target=self.rng.choice(far))
        plain = moves(game.but(character=None), carrying=False) if game.character else ()
        forbidden = [one for one in plain if one.fouls(game) and one.target in inner and not game.deadly(one.target)]
        if forbidden and self._commits_foul("against_character"):
            move = self.rng.choice(forbidden)
        self._do(move, legal=not self.foul)
        if self.game.over:
            return
        safe_rooms = self._safe_new_edge() if self.game.subject_supply(self.player) else []
        apart = [cell for cell in safe_rooms if cell not in move.rooms]
        if self.game.bonus_due:
            bonus = TakeBonus(self.rng.choice(safe_rooms) if safe_rooms and self._chance(0.5) else None)
            self._do(bonus, late=self._chance(self.habits.late))
        elif apart and move.target in inner and not game.deadly(move.target) and self._commits_foul("bonus_for_group"):
            self._do(TakeBonus(self.rng.choice(apart)), legal=False)

    def _activate(self) -> None:
        game = self.game
        rearmost = max(edge.x * game.forward for edge in game.old_edge)
        rooms = [cell for cell in game.old_edge if cell.x * game.forward >= rearmost - 2 and game.places(cell)]
        cell = self.rng.choices(rooms, [3 if game.majority(cell) else 1 for cell in rooms])[0]
        room, self.majority = game.lab[cell], game.majority(cell)
        self._do(Activate(cell), shown=self._chance(self.habits.glados))
        tied = [colour for colour in room.strongest if colour != self.player and not self.majority]
        if tied and room.rewards and (room.rewards.subject or room.rewards.cake) and self._safe_new_edge():
            prize = Prize.SUBJECT if room.rewards.subject else Prize.CAKE
            reward = TakeReward(self.rng.choice(tied), prize, self.rng.choice(self._safe_new_edge()))
            supply = game.subject_supply if prize is Prize.SUBJECT else game.cake_supply
            if supply(reward.colour) and self._commits_foul("reward_on_tie"):
                self._do(reward, legal=False)
        late = self._chance(self.habits.late)
        while self.game.owed and not self.game.over:
            due = self.game.owed[0]
            if due.prize in (Prize.SUBJECT, Prize.CAKE) and (safe_rooms := self._safe_new_edge()):
                reward = TakeReward(*due, self.rng.choice(safe_rooms))
                self.late_rewards += [reward] * late
                self._do(reward, late=late)
            else:
                rewards = [a for a in legal_actions(self.game, Phase.ACTIVATE) if isinstance(a, TakeReward)]
                self._do(self.rng.choice([reward for reward in rewards if reward.prize is due.prize]))

    def _recycle(self) -> None:
        cell = self.game.activated
        assert cell
        self._rescue_cake(cell)
        game = self.game
        rest = game.lab.shape - {cell}
        without_gap = [place for place in game.places(cell) if Cell(place.row, place.x + 2 * game.forward) in rest]
        target = min(without_gap or game.places(cell), key=lambda place: self.rng.random() * 4 - place.x * game.forward)
        action = Recycle(target, self.rng.choice(FACES))
        self.game = apply(game, action)
        self.actions.append(action)
        self._do_what_was_put_off(cell)
        in_stages = self.habits.tile_in_stages
        if pieces := tuple(pieces_in(self._table()[cell])):
            self.touches.append(Touch(self.player, cell, taken=pieces, pause=self._pause() * self._chance(in_stages)))
        self.touches.append(
            Touch(self.player, cell, lifts_tile=True, pause=self._thinking_time() * self._chance(in_stages))
        )
        self._show([Touch(self.player, target, lays_tile=action.face)])
        for reward in self.late_rewards:
            self._maybe_onto_new_tile(reward, target)

    def _rescue_cake(self, cell: Cell) -> None:
        game = self.game
        moved_from = [action.source for action in self.actions if isinstance(action, Move)]
        # The player's own cake could have come from a cake card, and a mover could have carried any.
        cakes = [colour for colour in game.lab[cell].cakes if colour != self.player or not self.holds_cards]
        targets = [near for near in game.lab.touching(cell) if near not in game.new_edge]
        if cakes and targets and cell not in moved_from and self._commits_foul("cake_rescued", despite_cards=True):
            self.game = game.but(lab=game.lab.moving(cell, self.rng.choice(targets), (), (self.rng.choice(cakes),)))
            self._show(touches_between(game.lab, self.game.lab, self.player))

    def _maybe_onto_new_tile(self, reward: TakeReward, tile: Cell) -> None:
        piece = Piece("subject" if reward.prize is Prize.SUBJECT else "cake", reward.colour)
        planned = Touch(reward.colour, reward.target, put=(piece,))
        if planned in self.put_off and self._chance(0.5):
            self.put_off[self.put_off.index(planned)] = replace(planned, cell=tile)
            pieces = ((reward.colour,), ()) if reward.prize is Prize.SUBJECT else ((), (reward.colour,))
            self.game = self.game.but(lab=self.game.lab.moving(reward.target, tile, *pieces))

    def _safe_new_edge(self) -> list[Cell]:
        return [cell for cell in self.game.new_edge if not self.game.deadly(cell) and cell != self.game.activated]

    def _commits_foul(self, foul: str, despite_cards: bool = False) -> bool:
        chance = self.habits.fouls * COMMON_FOULS.get(foul, 1)
        if self.foul or (self.holds_cards and not despite_cards) or not self._chance(chance):
            return False
        self.foul = foul
        return True

    # The hands

    def _do(self, action: Action, legal: bool = True, late: bool = False, shown: bool = True) -> None:
        before = self.game
        self.game = apply(before, action) if legal else action.force(before)
        self.actions.append(action)
        arrived = action.effect(before).lab
        hand = action.colour if isinstance(action, TakeReward) else self.player
        touches = touches_between(before.lab, arrived, hand) if shown else []
        victims = touches_between(arrived, self.game.lab, hand)
        if late:
            self.put_off += touches + victims
        elif victims and self._chance(self.habits.late):
            self._show(touches)
            self.put_off += victims
        else:
            self._show(touches + victims)

    def _show(self, touches: list[Touch]) -> None:
        """Carries out one action's touches, after whatever was put off in their rooms."""
        if not touches:
            return
        for touch in touches:
            if touch.taken or any(waiting.taken for waiting in self.put_off if waiting.cell == touch.cell):
                self._do_what_was_put_off(touch.cell)
        group = len(touches) == 2 and len(touches[0].taken) > 1 and touches[0].taken == touches[1].put
        if group and self._chance(self.habits.one_by_one):
            lift, drop = touches
            lifts = [replace(lift, taken=(piece,), pause=self._maybe_pause()) for piece in lift.taken]
            drops = [replace(drop, put=(piece,), pause=self._maybe_pause()) for piece in drop.put]
            in_turn = [touch for pair in zip(lifts, drops, strict=True) for touch in pair]
            touches = self.rng.choice([lifts + drops, in_turn])
        for touch, following in zip(touches, touches[1:], strict=False):
            thinks = touch.taken and following.put and self._chance(self.habits.thinking)
            self.touches.append(replace(touch, pause=self._thinking_time()) if thinks else touch)
        self.touches.append(replace(touches[-1], pause=self._maybe_pause()))

    def _do_what_was_put_off(self, cell: Cell | None = None) -> None:
        """Does what was put off, in one room or in all."""
        due = [touch for touch in self.put_off if cell in (None, touch.cell)]
        self.put_off = [touch for touch in self.put_off if touch not in due]
        self.touches += [replace(touch, pause=self._maybe_pause()) for touch in due]

    def _take_back(self, move: Move) -> None:
        here, tried = self.game.lab, move.effect(self.game).lab
        self._show(touches_between(here, tried, self.player))
        self.touches[-1] = replace(self.touches[-1], pause=self.rng.uniform(1.5, 6))
        self._show(touches_between(tried, here, self.player))
        self.touches[-1] = replace(self.touches[-1], pause=self._pause(), event="move taken back")

    def _fiddle(self) -> None:
        """A waiting player holds a piece while the turn goes on, from a room that nobody needs meanwhile."""
        first, last = sorted(self.rng.choices(range(len(self.touches)), k=2))
        lab, needed = self._table(first), {touch.cell for touch in self.touches[first:last]}
        if free := [(cell, piece) for cell in sorted(lab.shape - needed) for piece in pieces_in(lab[cell])]:
            cell, piece = self.rng.choice(free)
            other = self.rng.choice([colour for colour in self.game.colours if colour != self.player])
            self.touches.insert(last, Touch(other, cell, put=(piece,), pause=self._pause(), event="piece put back"))
            self.touches.insert(first, Touch(other, cell, taken=(piece,), pause=self._thinking_time()))

    def _table(self, touches: int | None = None) -> Lab:
        """What the table shows after so many touches, or after all so far."""
        lab = self.before.lab
        for touch in self.touches[:touches]:
            lab = touch.applied(lab)
        return lab

    def _chance(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _pause(self) -> float:
        return self.rng.uniform(0.4, 2.0)

    def _maybe_pause(self) -> float:
        return 0.0 if self._chance(self.habits.same_reach) else self._pause()

    def _thinking_time(self) -> float:
        return min(LONGEST_THINKING, self.rng.lognormvariate(1.0, 1.1))
