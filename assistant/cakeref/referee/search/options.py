"""Every way in which a story could go on that would bring it nearer to the reading."""

from collections.abc import Iterator

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.events import Answer
from cakeref.referee.model.evidence import CAKE, FACE, ROOM, SUBJECT, PieceAt
from cakeref.referee.model.hypothesis import Hypothesis, InferredAction
from cakeref.referee.model.illegal_actions import IllegalChange
from cakeref.referee.search import candidates
from cakeref.referee.search.advance import Option, weigh
from cakeref.referee.search.differences import Differences
from cakeref.referee.search.turn_order import openings
from cakeref.rules import (
    Activate,
    Cell,
    Colour,
    Due,
    Foul,
    Move,
    Phase,
    Prize,
    Recycle,
    Room,
    Rule,
    TakeBonus,
    TakeReward,
    Token,
)
from cakeref.rules.action import placing
from cakeref.rules.parts import PORTALS, ROOMS_IN_LAB

_PLACED = (Prize.SUBJECT, Prize.CAKE, Prize.TURRET, Prize.CUBE)


class Options:
    """The options of one story. Those that are sure to cost more than `limit` in all are not even looked at."""

    def __init__(
        self, hypothesis: Hypothesis, clues: Differences, context: Context, limit: float, speculate: bool
    ) -> None:
        self.hypothesis, self.clues, self.context, self.limit, self.speculate = (
            hypothesis,
            clues,
            context,
            limit,
            speculate,
        )

    def __iter__(self) -> Iterator[Option]:
        hypothesis = self.hypothesis
        yield from self._late_rewards()
        if hypothesis.game.over:
            if Phase.RECYCLE in hypothesis.game.done:
                yield from self._kept_pieces()
            yield from self._mends()
            return
        yield from self._bonuses()
        yield from self._rewards()
        for opened, in_turn in openings(hypothesis, self.context, self.limit):
            if opened.cost <= self.limit:
                yield from self._plays(opened, in_turn)
        yield from self._noticed()
        yield from self._mends()
        if self._affords_foul(hypothesis):
            yield from self._kept_pieces()
            yield from self._meddling()

    def _affords_foul(self, hypothesis: Hypothesis) -> bool:
        lenient = hypothesis.adrift or hypothesis.unnamed or hypothesis.fouled or self.context.answers
        return hypothesis.cost + (0 if lenient else costs.CHEAPEST_FOUL) <= self.limit

    def _plays(self, hypothesis: Hypothesis, in_turn: bool) -> Iterator[Option]:
        game, clues, context, fouling = hypothesis.game, self.clues, self.context, self._affords_foul(hypothesis)
        if Phase.MOVE not in game.done or fouling:
            for action, cost in candidates.moves(game, clues, self.speculate and Phase.MOVE not in game.done):
                yield weigh(hypothesis, action, context, cost)
        if not in_turn:
            return
        player = game.player(game.turn)
        able = Phase.CARDS not in game.done and bool(player.cards + player.maybe_cards)
        free_gun = not game.house.portal_gun_needs_card
        if not context.no_cards and (able or fouling or free_gun) and hypothesis.cost + costs.CARD <= self.limit:
            for action, cost in candidates.cards(game, clues, self.speculate and able):
                yield weigh(hypothesis, action, context, cost)
        if self.speculate and able and player.cards and not (hypothesis.adrift or context.no_cards):
            yield from self._bonuses_for_unseen_move(hypothesis)
        if hypothesis.adrift and game.turn != self.hypothesis.game.turn:
            return  # what follows does not show who does it, so one guess at the player is enough
        if Phase.ACTIVATE not in game.done:
            yield from self._activations(hypothesis)
        elif game.activated is not None:
            yield from self._recyclings(hypothesis, game.activated)

    def _bonuses_for_unseen_move(self, hypothesis: Hypothesis) -> Iterator[Option]:
        """A card and the move can cancel out, and then the bonus is all that shows of them."""
        game = hypothesis.game
        penalty, calls = self.context.weigh(hypothesis, [Foul(Rule.MOVE_MISSING, colour=game.turn)])
        cost = penalty - costs.foul(Rule.MOVE_MISSING) + costs.CANCELLED_MOVE
        moved = game.drawing(game.turn, -1).but(done=game.done | {Phase.CARDS, Phase.MOVE}, bonus_due=True)
        for cell in self.clues.come(SUBJECT, game.turn):
            if not TakeBonus(cell).fouls(moved):
                yield Option(hypothesis.but(game=moved), TakeBonus(cell), max(cost, costs.CARD), calls)

    def _activations(self, hypothesis: Hypothesis) -> Iterator[Option]:
        game, clues = hypothesis.game, self.clues
        shown = dict.fromkeys((*clues.lifted, *clues.come(Token.GLADOS)))
        for cell in shown:
            if cell in game.old_edge or (cell in clues.lifted and clues.laid):
                yield weigh(hypothesis, Activate(cell), self.context)
        if clues.lifted or not (hypothesis.begun or hypothesis.adrift):
            return
        for cell in game.old_edge:
            cleared = any(spot.cell == cell for spot in clues.departures)
            paying = any(spot.colour in (None, *game.lab[cell].strongest) for spot in clues.arrivals)
            rescued = any(spot.kind == CAKE and spot.colour in game.lab[cell].cakes for spot in clues.arrivals)
            if cell not in shown and (
                cleared or rescued or cell in clues.evidence.lone or (paying and game.lab[cell].subjects)
            ):
                yield weigh(hypothesis, Activate(cell), self.context, costs.GUESSED_ACTIVATION)

    def _recyclings(self, hypothesis: Hypothesis, activated: Cell) -> Iterator[Option]:
        game, clues, seen = hypothesis.game, self.clues, self.clues.evidence.lab
        places: list[tuple[Cell, float]] = []
        if activated in clues.lifted and clues.laid:
            places = [(cell, 0.0) for cell in clues.laid if cell == activated or cell not in game.lab]
        elif activated in clues.lifted and PieceAt(activated, ROOM) in hypothesis.mistakes:
            places = [(cell, costs.GUESSED_PLACE) for cell in game.places(activated)]
        elif activated in clues.evidence.lone and activated in game.places(activated):
            places = [(activated, 1.5 * costs.UNSEEN)]
        elif not game.house.recycle_before_ending:  # then a recycling that ends the game lays no tile
            places = [(cell, 0.0) for cell in game.places(activated)[:1] if Recycle(cell).force(game).over]
        for cell, cost in places:
            yield weigh(hypothesis, Recycle(cell, seen[cell].rewards if cell in seen else None), self.context, cost)

    def _landings(self, kind: str, colour: Colour, edge: tuple[Cell, ...]) -> Iterator[tuple[Cell, float]]:
        came = self.clues.come(kind, colour)
        yield from ((cell, 0.0) for cell in came)
        yield from ((cell, 0.2) for cell in self.clues.hinted(kind, colour) if cell in edge and cell not in came)
        # The only room of a row is on both edges, so a piece can be put there and leave with the tile.
        yield from (
            (cell, costs.UNSEEN) for cell in self.clues.lifted if cell in edge and cell in self.hypothesis.game.lab
        )

    def _targets(self, colour: Colour, prize: Prize, edge: tuple[Cell, ...]) -> Iterator[tuple[Cell, float]]:
        if prize in (Prize.TURRET, Prize.CUBE):
            return candidates.token_targets(self.hypothesis.game, self.clues, Token(prize), speculate=False)
        return self._landings(prize.value, colour, edge)

    def _bonuses(self) -> Iterator[Option]:
        hypothesis, game, chance = self.hypothesis, self.hypothesis.game, self.hypothesis.bonus
        if game.bonus_due or (hypothesis.adrift and chance is None):
            for cell, cost in self._landings(SUBJECT, game.turn, game.new_edge):
                yield weigh(
                    hypothesis, TakeBonus(cell), self.context, cost + costs.GROUP_IN_PARTS * self._followed(cell)
                )
        elif chance is not None and (chance.turn == hypothesis.turn or not hypothesis.begun or chance.card):
            earned = chance.card is not None and game.player(chance.colour).cards > 0
            for cell in self.clues.come(SUBJECT, chance.colour):
                fouls = self._misplaced(chance.colour, Prize.SUBJECT, cell, chance.edge)
                if not earned:
                    fouls = [Foul(Rule.BONUS_NOT_EARNED, (cell,), chance.colour, SUBJECT), *fouls]
                cost, calls = self.context.weigh(hypothesis, fouls)
                if chance.turn == hypothesis.turn:
                    cost += costs.LATE * (Phase.ACTIVATE in game.done)
                else:
                    cost += costs.BONUS_IN_NEXT_TURN if hypothesis.begun else costs.BONUS_AFTER_RECYCLING
                yield Option(hypothesis, TakeBonus(cell), cost, calls, late=True)

    def _followed(self, cell: Cell) -> bool:
        """Whether a second subject has left the room that the mover came from, and this one could be it."""
        move = self.hypothesis.note.action if isinstance(self.hypothesis.note, InferredAction) else None
        left = self.clues.gone(SUBJECT, self.hypothesis.game.turn)
        return isinstance(move, Move) and move.target == cell and move.source in left

    def _misplaced(self, colour: Colour, prize: Prize, cell: Cell, edge: tuple[Cell, ...]) -> list[Foul]:
        """A late piece may go on the new edge as it was or as it is."""
        fouls = placing(self.hypothesis.game, colour, prize, cell)
        return [foul for foul in fouls if not (foul.rule is Rule.NOT_ON_NEW_EDGE and cell in edge)]

    def _unearned(self, owed: tuple[Due, ...], favoured: Colour, edge: tuple[Cell, ...]) -> Iterator[TakeReward]:
        for cell, kind, colour in self.clues.arrivals:
            if kind in _PLACED and (colour is None or cell in edge):
                due = Due(colour or favoured, Prize(kind))
                if due not in owed and due.colour in self.hypothesis.game.colours:
                    yield TakeReward(*due, cell)

    def _rewards(self) -> Iterator[Option]:
        hypothesis, game, context = self.hypothesis, self.hypothesis.game, self.context
        if game.activated is None:
            return
        for due in dict.fromkeys(game.owed):
            for cell, cost in self._targets(*due, game.new_edge):
                yield weigh(hypothesis, TakeReward(*due, cell), context, cost)
        strongest = game.lab[game.activated].strongest
        unread = game.paid(game.activated) if game.activated in context.unread else ()
        for action in self._unearned(game.owed, (*strongest, game.turn)[0], game.new_edge):
            if action.colour in unread and not self._misplaced(action.colour, action.prize, action.target, ()):
                yield Option(hypothesis, action, costs.UNREAD_REWARD)
            elif self._affords_foul(hypothesis):
                yield weigh(hypothesis, action, context, _unlikeliness(action, game.lab[game.activated]))

    def _late_rewards(self) -> Iterator[Option]:
        hypothesis, last_recycle, game = self.hypothesis, self.hypothesis.last_recycle, self.hypothesis.game
        if last_recycle is None or (hypothesis.turn > last_recycle.turn + 1):
            return
        edge, delayed = (*last_recycle.edge, *game.new_edge), hypothesis.begun and hypothesis.turn > last_recycle.turn
        lateness = costs.REWARD_IN_NEXT_TURN if delayed else costs.LATE * 0.1
        if delayed and last_recycle.charge and any(call.query for call in last_recycle.charge.calls):
            lateness += costs.foul(Rule.REWARD_MISSING) - costs.UNREAD_REWARD  # the face was read right after all
        for due in dict.fromkeys(last_recycle.owed):
            for cell, cost in self._targets(*due, edge):
                penalty, calls = self.context.weigh(hypothesis, self._misplaced(*due, cell, edge))
                yield Option(hypothesis, TakeReward(*due, cell), lateness + cost + penalty, calls, late=True)
        if delayed or not (last_recycle.unread or self._affords_foul(hypothesis)):
            return
        strongest = last_recycle.room.strongest
        for action in self._unearned(last_recycle.owed, (*strongest, game.turn)[0], edge):
            fouls = self._misplaced(action.colour, action.prize, action.target, edge)
            cost = costs.UNREAD_REWARD + costs.LATE
            if not (last_recycle.unread and action.colour in last_recycle.paid):
                fouls = [Foul(Rule.REWARD_NOT_EARNED, (last_recycle.cell, action.target), action.colour, action.prize)]
                cost = _unlikeliness(action, last_recycle.room) + costs.LATE * (0.1 if hypothesis.turns_ended else 1)
            penalty, calls = self.context.weigh(hypothesis, fouls)
            yield Option(hypothesis, action, cost + penalty, calls, late=True)

    def _kept_pieces(self) -> Iterator[Option]:
        """Pieces saved from the activated room, before its tile was laid or after."""
        hypothesis, game, last_recycle = self.hypothesis, self.hypothesis.game, self.hypothesis.last_recycle
        just_recycled = last_recycle is not None and hypothesis.turn <= last_recycle.turn + (not hypothesis.begun)
        for cell, kind, colour in self.clues.arrivals:
            rule = Rule.CAKE_NOT_BURNT if kind == CAKE else Rule.PIECE_NOT_RETURNED
            if game.activated not in (None, cell):
                assert game.activated is not None
                emptied = game.activated in (*self.clues.lifted, *self.clues.gone(kind, colour))
                if emptied and _holds(game.lab[game.activated], kind, colour):
                    yield weigh(hypothesis, IllegalChange(kind, colour, game.activated, cell, rule), self.context)
            elif last_recycle and just_recycled and _holds(last_recycle.room, kind, colour) and kind not in PORTALS:
                yield weigh(
                    hypothesis, IllegalChange(kind, colour, None, cell, rule, last_recycle.cell), self.context, 0.1
                )

    def _noticed(self) -> Iterator[Option]:
        """What was there all along: a room or a portal that the camera missed, or what a player has pointed out."""
        hypothesis, game, clues = self.hypothesis, self.hypothesis.game, self.clues
        if len(game.lab) < ROOMS_IN_LAB:
            yield from (
                Option(hypothesis, IllegalChange(ROOM, None, None, cell), costs.NOTICED) for cell in clues.come(ROOM)
            )
        for portal in PORTALS:
            for cell in clues.come(portal):
                overlooked = game.lab.find(portal) is None and (hypothesis.joined or hypothesis.turn < 3)
                yield Option(
                    hypothesis, IllegalChange(portal, None, None, cell), costs.NOTICED * (1 if overlooked else 3.5)
                )
        for spot, count in clues.difference.items():
            if (
                spot.cell in clues.evidence.corrected
                and (spot.kind == ROOM or spot.cell in game.lab)
                and spot.kind not in (FACE, Token.GLADOS)
                and spot != (game.activated, ROOM, None)
            ):
                ends = (None, spot.cell) if count > 0 else (spot.cell, None)
                cost = costs.NOTICED if spot.cell in self.context.old_mistakes else costs.foul(Rule.PIECE_ADDED) - 1
                yield Option(hypothesis, IllegalChange(spot.kind, spot.colour, *ends), cost)

    def _mends(self) -> Iterator[Option]:
        for loose in self.hypothesis.loose:
            cell, kind, colour = loose.spot
            if cell in self.hypothesis.game.lab and self.clues.difference.get(loose.spot, 0) * loose.sign < 0:
                answers = (self.context.answers.get(call.id(loose.deed.moment)) for call in loose.deed.calls)
                cost = costs.PROMISED if Answer.WILL_FIX in answers else costs.MEND
                source, target = (cell, None) if loose.sign > 0 else (None, cell)
                yield Option(self.hypothesis, IllegalChange(kind, colour, source, target, mends=loose), cost)

    def _meddling(self) -> Iterator[Option]:
        hypothesis, game, clues = self.hypothesis, self.hypothesis.game, self.clues
        for cell, kind, colour in clues.arrivals:
            if kind in PORTALS or (colour is not None and colour not in game.colours):
                continue
            for source in clues.gone(kind, colour):
                yield weigh(hypothesis, IllegalChange(kind, colour, source, cell, Rule.PIECE_MOVED), self.context)
            if kind == SUBJECT and game.deadly(cell):
                if PieceAt(cell, kind, colour) in hypothesis.mistakes:
                    yield weigh(hypothesis, IllegalChange(kind, colour, None, cell, Rule.TURRET_SURVIVED), self.context)
            elif colour is not None or game.lab.find(Token(kind)) is None:
                yield weigh(hypothesis, IllegalChange(kind, colour, None, cell, Rule.PIECE_ADDED), self.context)
        for cell, kind, colour in clues.departures:
            if kind not in PORTALS and cell not in clues.blind:
                yield weigh(hypothesis, IllegalChange(kind, colour, cell, None, Rule.PIECE_REMOVED), self.context)


def _unlikeliness(action: TakeReward, room: Room) -> float:
    """Those who take a reward that is not theirs have mostly tied for it, and take what the tile prints."""
    if action.colour not in room.strongest or action.prize not in (Prize.SUBJECT, Prize.CAKE):
        return costs.UNTIED_REWARD
    printed = room.rewards is not None and getattr(room.rewards, action.prize) > 0
    likely = (printed or room.majority is not None) and Token.CUBE not in room.tokens
    return 0.0 if likely else costs.UNPRINTED_REWARD


def _holds(room: Room, kind: str, colour: Colour | None) -> bool:
    return colour in room.subjects if kind == SUBJECT else colour in room.cakes if kind == CAKE else kind in room.tokens
