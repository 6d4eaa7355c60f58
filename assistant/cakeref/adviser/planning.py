"""Finishing one turn: a beam search over its actions, led by the evaluation."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from cakeref.adviser.endings import winning_ways
from cakeref.adviser.evaluation import Chances, Network, result
from cakeref.adviser.hidden import Deal, Hand
from cakeref.rules import Action, Card, Colour, FirePortals, Game, Pass, Phase, Prize, Recycle, Room
from cakeref.rules.action import open_phases
from cakeref.rules.generators import CARD_PLAYS, activations, bonuses, moves, recyclings, rewards
from cakeref.rules.parts import ACTIVATE, CARDS, MOVE, RECYCLE
from cakeref.rules.play import only_legal

NARROW = 3  # a beam that follows only one line of each idea
STEPS_A_LINE = 60  # on average. Cards open hundreds, and then fewer lines are followed.


class Line(NamedTuple):
    """Some actions of one turn, and where they lead."""

    game: Game
    hand: Hand  # what is left of it
    actions: tuple[Action, ...] = ()
    idea: frozenset[object] = frozenset()  # what sets it apart for a player: which cards, the move, a room with pieces
    chances: Chances = ()

    def then(self, action: Action) -> "Line":
        hand, idea = self.hand, self.idea
        if action.kind in hand:
            place = hand.index(Card(action.kind))
            hand = hand[:place] + hand[place + 1 :]
        if action.phase is CARDS:
            idea |= {action.kind}
        elif action.phase is MOVE or (action.phase is ACTIVATE and _holds_pieces(self.game.lab[action.rooms[0]])):
            idea |= {action}
        return Line(action.force(self.game), hand, (*self.actions, action), idea)


def plan(start: Line, network: Network, width: Callable[[], int] = lambda: 1) -> list[Line]:
    """Whole turns that begin with this line, best first. `width` says how many to follow at each step."""
    turn, colours = start.game.turn, start.game.colours
    seat = colours.index(turn)
    finished: list[Line] = []
    lines, most = [start], 1
    while lines:
        choices: list[list[Line]] = []
        for line in lines:
            if len(choices) < NARROW or sum(map(len, choices)) < STEPS_A_LINE * most:
                choices.append(steps(line))
        estimates = iter(network.chances([step.game for options in choices for step in options]))
        unfinished: list[Line] = []
        for line, options in zip(lines, choices, strict=False):
            options = [Line(*step[:-1], next(estimates)) for step in options]
            if options and (chooser := colours.index(_chooser(line.game))) != seat:
                options = [max(options, key=lambda step: step.chances[chooser])]
            for step in options:
                (finished if step.game.turn != turn or step.game.over else unfinished).append(step)
        unfinished.sort(key=lambda line: -line.chances[seat])
        most = width()
        lines = list(islice(_varied(unfinished, 1 if most <= NARROW else max(2, most // 12)), most))
    return sorted(finished, key=lambda line: (-line.chances[seat], len(line.actions)))


def _varied(lines: Iterable[Line], of_one_idea: int) -> Iterator[Line]:
    """Mere placings, and the same actions in another order, must not crowd out other ideas."""
    ideas = Counter[object]()
    seen = set()
    for line in lines:
        idea, actions = line.idea, frozenset(line.actions)
        if ideas[idea] < of_one_idea and (actions, line.game.owed) not in seen:
            ideas[idea] += 1
            seen.add((actions, line.game.owed))
            yield line


def steps(line: Line) -> list[Line]:
    """The line continued by each next choice. Rewards are placed in the order in which they are owed."""
    game = line.game
    if game.bonus_due:
        return list(map(line.then, bonuses(game)))
    if game.owed and game.activated is not None:
        placed = list(map(line.then, rewards(game, game.owed[0])))
        declined = line._replace(game=game.but(owed=game.owed[1:]))
        return placed if placed and game.must_take(game.owed[0]) else [declined, *placed]
    actions: list[Action] = only_legal(game, [Pass()]) if RECYCLE in game.done else []
    lines: list[Line] = []
    for phase in open_phases(game):
        if phase is not CARDS:
            actions += _GENERATORS[phase](game)
            continue
        cards = game.player(game.turn).cards
        for card in dict.fromkeys(line.hand if cards else ()):
            actions += CARD_PLAYS[card](game) if card is not Card.PORTALS else ()
        if cards or not game.house.portal_gun_needs_card:
            lines += _through_portals(line)
    return [*map(line.then, actions), *lines]


def play_turn(deal: Deal, network: Network, rng: Random) -> tuple[Line, Deal]:
    """Finishes the turn quickly, and deals what it turns up. A turn that cannot be finished stays as it is."""
    start = Line(deal.game, deal.hands[deal.game.turn])
    line = next(iter(plan(start, network)), None) or start._replace(chances=network.chances([deal.game])[0])
    return line, Deal(line.game, {**deal.hands, deal.game.turn: line.hand}).filled(rng)


def sure_win(game: Game, hand: Hand, network: Network, positions: int) -> Line | None:
    """A win in this turn, which the beam alone might miss. It holds whatever rivals do with their rewards."""
    for way in winning_ways(game, hand, positions):
        line = Line(game, hand)
        for action in way.actions:
            if _rival_is_owed(line.game):
                break
            line = line.then(action)
        ends = [line._replace(chances=result(line.game))] if line.game.over else plan(line, network, lambda: NARROW)
        if ends and ends[0].game.winners == (game.turn,):
            return ends[0]
    return None


def wins_again(game: Game, actions: Sequence[Action]) -> Line | None:
    """The same sure win in a like position, which is far quicker to try than to find."""
    line = Line(game, ())
    for action in actions:
        if isinstance(action, Recycle):
            action = next(iter(recyclings(line.game)), action)
        if action.fouls(line.game) or _rival_is_owed(line.game):
            return None
        line = line.then(action)
    return line if line.game.winners == (game.turn,) else None


_GENERATORS: dict[Phase, Callable[[Game], Iterable[Action]]] = {
    MOVE: moves,
    ACTIVATE: activations,
    RECYCLE: recyclings,
}


def _holds_pieces(room: Room) -> bool:
    return bool(room.subjects or room.cakes)


def _rival_is_owed(game: Game) -> bool:
    return any(due.colour != game.turn for due in game.owed)


def _chooser(game: Game) -> Colour:
    if game.bonus_due or not game.owed:
        return game.turn
    return game.token_placer if game.owed[0].prize in (Prize.TURRET, Prize.CUBE) else game.owed[0].colour


def _through_portals(line: Line) -> Iterator[Line]:
    """A shot is worth its card only for the move that it opens, so the two are one step."""
    game = line.game
    cells = sorted(game.lab.shape.difference(game.old_edge))
    for source in (cell for cell in cells if game.turn in game.lab[cell].subjects):
        for target in cells:
            if target != source and target not in game.neighbours(source):
                shot = line.then(FirePortals(source, target))
                if MOVE in open_phases(shot.game):
                    yield from (shot.then(move) for move in moves(shot.game) if move.rooms == (source, target))
