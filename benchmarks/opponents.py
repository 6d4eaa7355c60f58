"""Whole games between players, and the two simple players that the adviser is measured against."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from cakeref.adviser.hidden import DECK, Hand, blank_faces, random_face, with_faces
from cakeref.rules import Action, Card, CardAction, Colour, Game, Phase, TakeReward, apply, legal_actions

MOST_TURNS = 200  # A game that is not over by then is won by nobody.

Player = Callable[[Game, Hand, Random], Sequence[Action]]  # gives the next action, or several


class Played(NamedTuple):
    winners: tuple[Colour, ...]
    turns: int


def play(players: Sequence[Player], seed: int) -> Played:
    """The first player begins. Cards are dealt at random, and each player places their own rewards."""
    rng, colours = Random(seed), list(Colour)[: len(players)]
    game, turns = Game.start(colours), 0
    hands: dict[Colour, list[Card]] = {colour: [] for colour in colours}
    while not game.over and turns < MOST_TURNS:
        game, turn = with_faces(game, {cell: random_face(rng) for cell in blank_faces(game)}), game.turn
        hand = hands[turn]
        hand += rng.choices(DECK, k=game.player(turn).cards - len(hand))
        for action in players[colours.index(turn)](game, tuple(hand), rng):
            game = apply(game, action)
            if isinstance(action, CardAction):
                hand.remove(action.kind if action.kind in hand else rng.choice(hand))
        turns += game.turn != turn
    return Played(game.winners, turns)


def random_player(game: Game, hand: Hand, rng: Random) -> list[Action]:
    held = (*hand, Card.PORTALS)
    return [rng.choice([one for one in legal_actions(game) if not isinstance(one, CardAction) or one.kind in held])]


def greedy_player(game: Game, hand: Hand, rng: Random) -> list[Action]:
    """Plays no cards, and takes the action that looks best at once. A rival's reward is placed for the rival."""
    actions = list(_without_cards(game))
    if rewards := [action for action in actions if isinstance(action, TakeReward)]:
        return [max(rewards, key=lambda one: _worth(one.force(game), one.colour) + rng.random() / 100)]
    return [max(actions, key=lambda one: _worth(one.force(game), game.turn) + rng.random() / 100)]


def _without_cards(game: Game) -> Iterator[Action]:
    for phase in (Phase.MOVE, Phase.ACTIVATE, Phase.RECYCLE):
        yield from legal_actions(game, phase)


def _worth(game: Game, colour: Colour) -> float:
    """Cakes count for more the further they are from the old edge. Whoever leads wants fewer subjects."""
    if game.over:
        return 100 * ((colour in game.winners) / len(game.winners) - 0.6)
    cakes, rooms = dict.fromkeys(game.colours, 0.0), 0
    for cell, room in game.lab.items():
        if cell != game.activated:
            older = sum(other.row == cell.row and (other.x - cell.x) * game.forward > 0 for other in game.lab)
            rooms += colour in room.subjects
            for owner in room.cakes:
                cakes[owner] += 0.4 + 0.15 * min(older, 4)
            for due in game.payout(cell) if not older else ():
                cakes[due.colour] += 0.3 * (due.prize == "cake")
    for due in game.owed:
        cakes[due.colour] += due.prize == "cake"
    lead = cakes.pop(colour) - max(cakes.values())
    subjects = game.lab.subjects(colour) - (game.lab[game.activated].subjects.count(colour) if game.activated else 0)
    if game.leaders == (colour,) and lead > 0:
        return lead + 2 - 0.15 * subjects - 0.1 * rooms + 50 * (not subjects)
    return lead + 0.1 * subjects - 50 * (not subjects)
