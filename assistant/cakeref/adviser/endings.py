"""The ways in which the rest of this turn could end the game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from cakeref import rules
from cakeref.adviser import ending_bounds as bounds
from cakeref.rules import Action, Card, CardAction, Character, Colour, FirePortals, Game, Phase, Prize, TakeReward
from cakeref.rules.generators import rewards
from cakeref.rules.house import PLAIN
from cakeref.rules.parts import CARDS_IN_BOX
from cakeref.rules.play import only_legal

MOST_POSITIONS = 2600
POSITIONS_AFTER_FIRST_WAY = 400  # The warning is certain by then, and only other winners are still to be found.
POSITIONS_AFTER_FIRST_WIN = 50
WAYS_FOR_SAME_WINNERS = 3
_CAKE_CARDS = (Card.CAKE, Card.INCINERATOR)
_SUBJECT_CARDS = (Card.TURRET, Card.REDIRECTION, Card.GEL, Card.PLATE, Card.FUNNEL)  # those that can empty a room
_ALL_CARDS = (*_CAKE_CARDS, *_SUBJECT_CARDS, Card.PORTALS, Card.CUBE)


@dataclass(frozen=True, slots=True)
class Way:
    actions: tuple[Action, ...]
    winners: tuple[Colour, ...]
    cards: tuple[Card, ...]  # in the order of play. Any card serves for `Card.PORTALS`, and a free shot is not listed.
    rivals: tuple[Colour, ...] = ()  # who must choose to go along with it, in placing or declining a reward


@dataclass(frozen=True, slots=True)
class Endings:
    ways: tuple[Way, ...]  # fewest cards first
    complete: bool  # no other set of winners is possible. So with no ways, the game cannot end in this turn.


@lru_cache(maxsize=32)
def endings(game: Game) -> Endings:
    """Hands are secret, so each card that the player may hold is taken to be of any kind."""
    if game.over or game.play_on:
        return Endings((), complete=game.over)
    search = _Search(game)
    search.run()
    return Endings(_best(list(search.ways.values())), search.complete and not _rests_on_unknowns(game))


def winning_ways(game: Game, hand: Sequence[Card], positions: int) -> tuple[Way, ...]:
    """Ways for the player on turn to win alone with these cards and the portal gun, as found in so many positions."""
    if game.over or game.play_on:
        return ()
    search = _Search(game, Counter(hand), positions)
    search.run()
    return _best(list(search.ways.values()))


class _Search:
    """Depth first with no card, then with one card, and so on. Given a `hand`, it looks only for that player's wins."""

    def __init__(self, start: Game, hand: Counter[str] | None = None, positions: int | None = None) -> None:
        self.ways: dict[object, Way] = {}
        self.complete = True
        self._start, self._hand = start, hand
        self._positions_left = positions or MOST_POSITIONS
        self._reserve = 0
        self._seen: set[tuple[Game, int, frozenset[str]]] = set()

    def run(self) -> None:
        most = bounds.cards_to_come(self._start)
        self.complete = most <= CARDS_IN_BOX
        if self._hand is not None:
            most = min(most, self._hand.total() + 1)
        for cards in range(int(min(most, CARDS_IN_BOX)) + 1):
            # With one card more, a way may be easy to find, so a hard search must not use up all the positions.
            self._reserve = self._positions_left // 2 if cards < most else 0
            if self._prospect(self._start, cards) is not None:
                self._explore(self._start, (), cards)

    def _explore(self, game: Game, line: tuple[Action, ...], cards: int) -> None:
        if self._positions_left <= self._reserve:
            self.complete = False
            return
        held = self._held_after(line)
        if (game, cards, held) in self._seen:
            return
        self._seen.add((game, cards, held))
        if game.activated is not None and game.lab[game.activated].rewards is None and game.paid(game.activated):
            self.complete = False  # A way that rests on a guess at the tile's rewards would mislead.
        promising = []
        for action in _actions(game, cards, held, just_fired=bool(line) and isinstance(line[-1], FirePortals)):
            if self._positions_left <= self._reserve:
                self.complete = False
                return
            self._positions_left -= 1
            after = action.force(game)
            if after.over:
                self._keep((*line, action), after.winners)
            elif after.turn == game.turn:
                left = int(min(cards - _spends_card(game, action), bounds.cards_to_come(after)))
                if (prospect := self._prospect(after, left)) is not None:
                    # Once there is a way, cakes are what could give it other winners.
                    promising.append(((bool(self.ways) and action.kind in _CAKE_CARDS, prospect), action, after, left))
        for _, action, after, left in sorted(promising, key=lambda one: one[0], reverse=True):
            self._explore(after, (*line, action), left)

    def _prospect(self, game: Game, cards: int) -> int | None:
        """Higher where an ending looks easier, and None where there can be none."""
        if self._hand is not None and not bounds.may_win(game, cards):
            return None
        prospect = bounds.removal_prospect(game, cards)
        return 0 if prospect is None and bounds.may_end_otherwise(game, cards) else prospect

    def _held_after(self, line: tuple[Action, ...]) -> frozenset[str]:
        if self._hand is None:
            return frozenset(_ALL_CARDS)
        return frozenset((*self._hand - Counter(action.kind for action in line), Card.PORTALS))

    def _keep(self, actions: tuple[Action, ...], winners: tuple[Colour, ...]) -> None:
        if self._hand is not None and (winners != (self._start.turn,) or _rivals(self._start, actions)):
            return
        if not self.ways:
            self._positions_left = POSITIONS_AFTER_FIRST_WAY if self._hand is None else POSITIONS_AFTER_FIRST_WIN
            self._reserve = min(self._reserve, self._positions_left // 2)
        cards = tuple(Card(action.kind) for action in actions if _spends_card(self._start, action))
        way = Way(actions, winners, cards, _rivals(self._start, actions))
        alike = winners, way.rivals, tuple(sorted(cards)), actions[-1].kind
        if alike not in self.ways or len(actions) < len(self.ways[alike].actions):
            self.ways[alike] = way


def _spends_card(game: Game, action: Action) -> bool:
    return isinstance(action, CardAction) and action.spends_card(game)


def _actions(game: Game, cards: int, held: frozenset[str], just_fired: bool) -> Iterator[Action]:
    """The legal actions, without those that cannot matter."""
    if game.bonus_due:
        yield from rules.legal_actions(game, Phase.MOVE)
        return
    plain = bounds.in_plain_order(game)
    anything_may_help = not plain or bounds.may_end_otherwise(game, cards)
    kinds: tuple[Card, ...] = ()
    if cards:
        spare = anything_may_help or bounds.spare_actions(game, cards - 1) >= 0
        kinds = _ALL_CARDS if spare else _SUBJECT_CARDS
    if not game.house.portal_gun_needs_card:
        kinds = (*(kind for kind in kinds if kind is not Card.PORTALS), *([] if just_fired else [Card.PORTALS]))
    for kind in filter(held.__contains__, kinds):
        yield from _card_actions(game, kind)
    if cards and plain:
        return  # Going on without these cards was searched before.
    if Phase.MOVE not in game.done:
        yield from _moves(game, anything_may_help)
    if game.activated is None:
        yield from only_legal(game, [rules.Activate(cell) for cell in game.old_edge])
    else:
        for due in (due for due in dict.fromkeys(game.owed) if due.prize is not Prize.CUBE):
            placings = rewards(game, due)
            if plain and due.prize is Prize.CAKE:  # All that matters is whether it burns at once.
                placings = list({one.target == game.activated: one for one in placings}.values())
            yield from placings
        yield from rules.legal_actions(game, Phase.RECYCLE)[: 1 if plain else None]


def _card_actions(game: Game, card: Card) -> list[Action]:
    """The two portals are alike, and so are all rooms for the cube but those that could be activated."""
    if card is Card.PORTALS:
        return only_legal(game, [FirePortals(*pair) for pair in combinations(sorted(game.lab), 2)])
    if card is Card.CUBE:
        elsewhere = sorted(game.lab.shape - set(game.old_edge))[:1]
        return only_legal(game, [rules.PlayCube(cell) for cell in (*game.old_edge, *elsewhere)])
    return rules.card_actions(game, card)


def _moves(game: Game, anything_may_help: bool) -> list[Action]:
    """Unless the game could end without the move's help, it must empty its room."""
    free = anything_may_help or bounds.spare_actions(game, 0, with_move=False) >= 0
    moves = rules.moves(game)
    return only_legal(game, [m for m in moves if free or m.subjects == game.lab[m.source].subjects.count(game.turn)])


def _rivals(game: Game, actions: tuple[Action, ...]) -> tuple[Colour, ...]:
    """Whoever would have to move the turret, put a new piece where it is lost, or decline a subject or a cake."""
    turn, choosers = game.turn, set[Colour]()
    for action in actions:
        if isinstance(action, TakeReward) and action.prize is Prize.TURRET:
            choosers.add(action.colour if game.house.winner_places_tokens else turn)
        elif isinstance(action, TakeReward) and action.prize in (Prize.SUBJECT, Prize.CAKE):
            if action.target == game.activated or (action.prize is Prize.SUBJECT and game.deadly(action.target)):
                choosers.add(action.colour)
        elif isinstance(action, rules.Recycle):
            choosers.update(due.colour for due in game.owed if due.prize in (Prize.SUBJECT, Prize.CAKE))
        game = action.force(game)
    return tuple(colour for colour in game.colours if colour in choosers - {turn})


def _best(ways: list[Way]) -> tuple[Way, ...]:
    """A few for each set of winners, and none that only adds cards to another."""
    kept: list[Way] = []
    for way in sorted(ways, key=lambda way: (len(way.cards), len(way.rivals), len(way.actions))):
        others = [other for other in kept if other.winners == way.winners and set(other.rivals) <= set(way.rivals)]
        if len(others) < WAYS_FOR_SAME_WINNERS and not any(Counter(o.cards) < Counter(way.cards) for o in others):
            kept.append(way)
    return tuple(kept)


def _rests_on_unknowns(game: Game) -> bool:
    """Whether the game could end by something that cakeref does not know: a character's rule, or uncounted cakes."""
    cards = int(min(bounds.cards_to_come(game), CARDS_IN_BOX))
    uncounted = (player.colour for player in game.players if not player.burnt_known)
    return (
        game.rules.judged_by_players
        or bool(cards and game.house.use_characters and any(map(_may_add_endings, game.house.characters)))
        or any(bounds.may_burn(game, colour, max(1, game.lab.cakes(colour)), cards) for colour in uncounted)
    )


def _may_add_endings(character: Character) -> bool:
    """Any of the owner's characters may be on the back of the next card."""
    return any(
        getattr(character, field) != getattr(PLAIN, field)
        for field in (
            "judged_by_players", "win_with_cakes", "win_with_subjects", "move_distance", "cakes_per_subject",
            "rewards_added", "rewards_withheld", "tie_goes_to", "phase_order", "cube_harmless",
        )
    )  # fmt: skip
