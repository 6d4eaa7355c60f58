"""Where a hypothesis's lab differs from the evidence, and how much of that the rest of a turn could still explain."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial

from cakeref.referee.model.evidence import Mismatch
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.piece_counts import CAKE, SUBJECT, TILE, PieceAt, PieceKind, count_of
from cakeref.referee.search.context import Context
from cakeref.referee.search.recycled_room import recycled_piece_cost
from cakeref.rules import Cell, Colour, Due, Phase, Prize, Token

REWARD_MAY_EXPLAIN = 0.1  # the cost of a difference that a reward could explain; it only orders the search
LATER_TURNS = 0.3  # the weight of a difference that a later turn before this checkpoint could explain


def mismatches(hypothesis: Hypothesis, context: Context) -> list[Mismatch]:
    """Where the hypothesis disagrees with the evidence, each at its cost for this hypothesis."""
    key = id(hypothesis.game), id(hypothesis.misreadings.miscounts)
    if key not in context.cache:
        context.cache[key] = hypothesis, _mismatches(hypothesis, context)
    return context.cache[key][1]


def _mismatches(hypothesis: Hypothesis, context: Context) -> list[Mismatch]:
    evidence, lab = context.evidence, hypothesis.game.lab
    found = [mismatch for cell, room in lab.items() for mismatch in evidence.mismatches(cell, room)]
    found += [mismatch for cell in evidence.cells if cell not in lab for mismatch in evidence.mismatches(cell, None)]
    # One piece can have been taken for another only in a room that has both too many and too few.
    wrong_ways = {(piece.cell, seen > count) for piece, count, seen, _ in found if piece.colour}
    return [
        Mismatch(
            piece, count, seen, context.count_cost(hypothesis, piece, count, (piece.cell, seen < count) in wrong_ways)
        )
        for piece, count, seen, _ in found
    ]


def misread_cost(hypothesis: Hypothesis, context: Context) -> float:
    """The cost of assuming that the camera is wrong wherever the hypothesis disagrees with it."""
    return sum([mismatch.cost for mismatch in mismatches(hypothesis, context)])


class Differences:
    """What the evidence says has changed since a hypothesis's last step.

    `lifted`, `laid` and `turned` are the cells whose tiles changed. `cost_after_move` estimates what the differences
    cost if no card and no move follows, and `cost_beyond_move` is the part of it that no move could explain.
    """

    def __init__(self, hypothesis: Hypothesis, context: Context) -> None:
        self.hypothesis, self.context = hypothesis, context
        game, evidence = hypothesis.game, context.evidence
        self.mismatches = mismatches(hypothesis, context)
        self._left: dict[PieceKind, list[Cell]] = defaultdict(list)
        self._arrived: dict[PieceKind, list[Cell]] = defaultdict(list)
        wanted = evidence.revealed_later | {mismatch.piece: mismatch.seen for mismatch in self.mismatches}
        for piece, seen in wanted.items():
            if (delta := seen - count_of(game.lab, piece)) and (piece.kind == TILE or piece.cell in game.lab):
                (self._arrived if delta > 0 else self._left)[piece[1:]].append(piece.cell)
        self.laid_already = laid = context.tiles_laid(hypothesis)
        self.turned = [c for c, p in evidence.cells.items() if p.turned and c in game.lab and c not in laid]
        self.lifted, self.laid = self.left_from(TILE) + self.turned, self.arrived_in(TILE) + self.turned
        self.turns_to_go = min(context.recyclings - len(laid), len(self.laid) or len(self.lifted))
        self._new_edge = {*game.new_edge, *self.laid, *(c for earned in hypothesis.rewards for c in earned.edge)}
        self._may_be_activated = may_be_activated = self.lifted if self.lifted and context.recyclings else game.old_edge
        self._may_be_rewarded = {
            game.turn,
            *(colour for cell in may_be_activated for colour in game.lab[cell].subjects),
        }
        self._may_be_rewarded.update(
            c for e in hypothesis.rewards for c in (*e.activation.winners, *(e.player for _ in e.bonus.cards))
        )
        faces = [evidence.face(cell) for cell in may_be_activated]
        self._token_may_be_due = any(not face.sure or (face.rewards and any(face.rewards[3:])) for face in faces)
        self._token_may_be_due |= any(earned.payment.owed for earned in hypothesis.rewards)
        self._turret_rooms = {
            game.lab.find(Token.TURRET),
            *(self.arrived_in(Token.TURRET) if self._token_may_be_due else ()),
        }
        pieces = [
            (m.piece, self.remaining_cost(m.piece, m.expected))
            for m in self.mismatches
            if m.piece.cell not in self.lifted
        ]
        self.cost_after_move = sum([cost for _, cost in pieces])
        self.cost_after_move += self._unearned_cost() if Phase.MOVE in game.done and self.turns_to_go < 2 else 0
        self.cost_beyond_move = sum([cost for piece, cost in pieces if self.is_beyond_move(piece)])
        self.covered_room_lost_piece = any(
            piece.kind != TILE and count_of(game.lab, piece) > n for piece, n in evidence.revealed_later.items()
        )

    def _unearned_cost(self) -> float:
        """The lowest cost of there being more new pieces than the bonus and the rewards could bring."""
        hypothesis, context = self.hypothesis, self.context
        game, due = hypothesis.game, Counter[Due]()
        for earned in hypothesis.rewards:
            due.update([*earned.payment.owed, *[Due(earned.player, Prize.SUBJECT)] * len(earned.bonus.cards)])
        due[Due(game.turn, Prize.SUBJECT)] += game.bonus_due
        winners = [*(earned.activation.winners for earned in hypothesis.rewards[:1])]
        for cell in self._may_be_activated if Phase.ACTIVATE not in game.done else ():
            due.update(game.payout(cell))
            winners.append(game.paid(cell))
        least = 0.0
        for piece, expected, seen, cost in self.mismatches:
            if piece.colour and seen > expected and self.remaining_cost(piece, expected) < context.costs.unseen < cost:
                reward = Due(piece.colour, Prize(piece.kind))
                extra, due[reward] = (seen - expected - due[reward], max(0, due[reward] - seen + expected))
                won = any(piece.colour in colours for colours in winners)
                least += min(cost, context.costs.unread_face if won else context.costs.foul / 2) * (extra > 0)
        return least

    def misread_cost_change(self, changes: Mapping[PieceAt, int]) -> float:
        count_cost, lab = partial(self.context.count_cost, self.hypothesis), self.hypothesis.game.lab
        return sum(
            count_cost(piece, count_of(lab, piece) + delta) - count_cost(piece, count_of(lab, piece))
            for piece, delta in changes.items()
        )

    def is_beyond_move(self, piece: PieceAt) -> bool:
        return piece.kind != CAKE and piece[1:] != (SUBJECT, self.hypothesis.game.turn)

    def left_from(self, kind: str, colour: Colour | None = None) -> list[Cell]:
        return self._left.get((kind, colour), [])

    def arrived_in(self, kind: str, colour: Colour | None = None) -> list[Cell]:
        return self._arrived.get((kind, colour), [])

    def departures(self) -> list[PieceAt]:
        return [PieceAt(cell, *kind) for kind, cells in self._left.items() for cell in cells if kind[0] != TILE]

    def remaining_cost(self, piece: PieceAt, count: int) -> float:
        """Roughly the lowest cost that this count can have if no card and no move changes it."""
        context = self.context
        if piece.cell in self.lifted:
            return recycled_piece_cost(self.hypothesis, context.evidence, piece, count) * (self.turns_to_go < 2)
        if piece.kind in (TILE, Token.GLADOS):
            return 0.0
        count_cost = context.count_cost(self.hypothesis, piece, count)
        if not count_cost:
            return 0.0
        missing = context.evidence.seen(piece) - count
        if piece.colour is None:
            by_reward = self._token_may_be_due and piece.kind in (Token.TURRET, Token.CUBE)
        elif missing > 0:
            by_reward = piece.cell in self._new_edge and piece.colour in self._may_be_rewarded
        else:
            by_reward = piece.kind == SUBJECT and piece.cell in self._turret_rooms
        # One foul can explain both a piece's leaving and its arrival, so each bears half of the cost.
        least = min(count_cost, (0.0 if by_reward else context.costs.foul / 2) + REWARD_MAY_EXPLAIN * abs(missing))
        return least * (LATER_TURNS if self.turns_to_go > 1 else 1)

    def cost_change(self, piece: PieceAt, delta: int) -> float:
        """How `delta` more of a piece would change `cost_after_move`."""
        count = count_of(self.hypothesis.game.lab, piece)
        return self.remaining_cost(piece, count + delta) - self.remaining_cost(piece, count)
