"""Whether a turn could possibly end the game, by counting. A "no" is certain, and a "yes" is left to the search."""

import math
from collections import Counter
from collections.abc import Iterator

from cakeref.rules import Cell, Colour, Game, Phase, Prize, TieGoesTo, Token
from cakeref.rules.house import PLAIN
from cakeref.rules.parts import CAKES_EACH, MOST_ICONS_ON_A_TILE


def in_plain_order(game: Game) -> bool:
    return game.rules.phase_order == PLAIN.phase_order


def cards_to_come(game: Game) -> float:
    """The most cards that the player on turn could still play in this turn."""
    if Phase.CARDS in game.done:
        return 0
    player = game.player(game.turn)
    cards = player.cards + player.maybe_cards + game.bonus_due
    if game.rules.phase_order[0] is not Phase.CARDS:
        cards += 1 + _most_rewards(game, Prize.CARD, 0)
    return math.inf if cards and game.house.cards_earn_bonus else cards


def spare_actions(game: Game, cards: int, with_move: bool = True) -> int:
    """How many actions would be left over after removing some colour's subjects. Below 0, none can be removed."""
    return max(spare for _, _, spare in _colours_to_remove(game, cards, with_move))


def removal_prospect(game: Game, cards: int) -> int | None:
    """Like `spare_actions`, but it also looks at where the subjects stand. None if no colour can be removed."""
    prospects = []
    for colour, rooms, spare in _colours_to_remove(game, cards):
        if spare >= 0:
            stranded = _some_are_stranded(game, colour, rooms, cards)
            if spare or not stranded or _has_shortcuts(game, colour, rooms, cards):
                prospects.append(spare - stranded)
    return max(prospects, default=None)


def may_end_otherwise(game: Game, cards: int) -> bool:
    """By a character's extra win, or by burning the last of somebody's cakes."""
    for prize, needed, count in (
        (Prize.CAKE, game.rules.win_with_cakes, game.lab.cakes),
        (Prize.SUBJECT, game.rules.win_with_subjects, game.lab.subjects),
    ):
        if needed and max(map(count, game.colours)) + _most_rewards(game, prize, cards) + 1 >= needed:
            return True
    return any(may_burn(game, player.colour, CAKES_EACH - player.burnt, cards) for player in game.players)


def may_win(game: Game, cards: int) -> bool:
    """Whether the player on turn could have more cakes than any rival at some point of the turn."""
    if game.character or game.house.cards_carry_cakes:
        return True
    most = game.lab.cakes(game.turn) + _most_rewards(game, Prize.CAKE, cards) + cards + game.house.tie_to_most_subjects
    moving = Phase.MOVE not in game.done
    sources = [room for _, room in game.lab.occupied if moving and (cards or game.turn in room.subjects)]
    for rival in (colour for colour in game.colours if colour != game.turn):
        recycled = max((game.lab[cell].cakes.count(rival) for cell in _recyclable(game)), default=0)
        carried = max((room.cakes.count(rival) for room in sources), default=0)
        if game.lab.cakes(rival) - recycled - carried >= most:
            return False
    return True


def may_burn(game: Game, colour: Colour, cakes: int, cards: int) -> bool:
    """Whether so many of a colour's cakes could burn, and end the game by that."""
    if not game.house.burnt_cakes_end_game:
        return False
    piles = {cell: room.cakes.count(colour) for cell, room in game.lab.items() if colour in room.cakes}
    if not in_plain_order(game) or not set(game.new_edge).isdisjoint(game.old_edge):  # a reward could burn at once
        return cakes <= sum(piles.values()) + cards + _most_rewards(game, Prize.CAKE, cards)
    if cakes > sum(piles.values()) + cards * (colour == game.turn):
        return False
    recycled = max((piles.get(cell, 0) for cell in _recyclable(game)), default=0)
    carried = 0 if Phase.MOVE in game.done else max(piles.values(), default=0)
    return cakes <= cards + recycled + carried or bool(cards and game.house.cards_carry_cakes)


def _colours_to_remove(game: Game, cards: int, with_move: bool = True) -> Iterator[tuple[Colour, list[Cell], int]]:
    """Each colour with its rooms and its spare actions. An action empties one room, and the recycling another."""
    turret, recyclable = game.lab.find(Token.TURRET), _recyclable(game)
    actions = cards + _most_rewards(game, Prize.TURRET, cards)
    occupied = [(cell, room.subjects) for cell, room in game.lab.items() if room.subjects and cell != turret]
    for colour in game.colours:
        rooms = [cell for cell, subjects in occupied if colour in subjects]
        recycled = [cell for cell in recyclable if cell in rooms]
        own = colour == game.turn
        needed = len(rooms) - bool(recycled)
        if own and cards and needed > 1:
            options = [[cell for cell in rooms if cell != gone] for gone in recycled] or [rooms]
            needed = min(_actions_with_funnels(left, turret) for left in options)
        yield colour, rooms, actions + (own and with_move and Phase.MOVE not in game.done) - needed


def _actions_with_funnels(rooms: list[Cell], turret: Cell | None) -> int:
    """A funnel empties two rooms for good only if one goes to the turret and the other to the old edge."""
    rows = Counter(cell.row for cell in rooms)
    return sum(1 if count == 2 and turret and turret.row == row else min(count, 2) for row, count in rows.items())


def _some_are_stranded(game: Game, colour: Colour, rooms: list[Cell], cards: int) -> bool:
    """Whether a group of adjacent rooms is out of reach of all that removes subjects, and needs an extra action."""
    turret = game.lab.find(Token.TURRET)
    fatal = {*_recyclable(game), turret}
    turret_may_enter = turret is None or not game.house.token_rewards_like_cards
    left = set(rooms)
    while left:
        group, near = [left.pop()], set[Cell]()
        for cell in group:
            near.update(game.neighbours(cell))
            group += left & near
            left -= near
        if not (
            not fatal.isdisjoint(near.union(group))
            or (turret_may_enter and not set(group).isdisjoint(game.new_edge))
            or (cards and all(game.lab[cell].subjects.count(colour) == 1 for cell in group))
        ):
            return True
    return False


def _has_shortcuts(game: Game, colour: Colour, rooms: list[Cell], cards: int) -> bool:
    """Whether stranded subjects might need no extra action after all."""
    turret = game.lab.find(Token.TURRET)
    funnel_may_help = turret is not None or len({cell.row for cell in rooms}) < len(rooms)
    return (
        bool(cards and colour == game.turn and funnel_may_help)
        or (Phase.CARDS not in game.done and not game.house.portal_gun_needs_card)
        or not in_plain_order(game)
        or game.rules.move_distance > 1
        or (turret is not None and colour in game.lab[turret].subjects)
    )


def _recyclable(game: Game) -> tuple[Cell, ...]:
    if game.activated is not None:
        return (game.activated,)
    return () if Phase.ACTIVATE in game.done else game.old_edge


def _most_rewards(game: Game, prize: Prize, cards: int) -> int:
    """How many rewards of one kind could still be taken in this turn."""
    unknown = 1 if prize is Prize.TURRET else MOST_ICONS_ON_A_TILE
    if game.activated is not None and game.lab[game.activated].rewards is not None:
        return sum(due.prize is prize for due in game.owed)
    most = 0
    for cell in _recyclable(game):
        room = game.lab[cell]
        count = (unknown if room.rewards is None else getattr(room.rewards, prize)) + game.rules.rewards_added.count(
            prize
        )
        if count > most and (cards or room.subjects or game.activated or _may_be_entered(game, cell)):
            most = count
    return most * (len(game.players) if game.rules.tie_goes_to is TieGoesTo.ALL_TIED else 1)


def _may_be_entered(game: Game, cell: Cell) -> bool:
    """By the move or its bonus, or by anything that a character or a free portal gun could allow."""
    if game.character or (Phase.CARDS not in game.done and not game.house.portal_gun_needs_card):
        return True
    if Phase.MOVE in game.done:
        return game.bonus_due and cell in game.new_edge
    return cell in game.new_edge or any(game.turn in game.lab[near].subjects for near in game.neighbours(cell))
