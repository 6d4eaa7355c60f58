"""Where a hypothesis's lab differs from the evidence, and how much of that the rest of a turn could still mend."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial

from cakeref.referee.model.evidence import Misfit
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.labs import CAKE, SUBJECT, TILE, Kind, PieceAt, count_of
from cakeref.referee.search.context import Context
from cakeref.referee.search.recycled_room import price_of_piece
from cakeref.rules import Cell, Colour, Due, Phase, Prize, Token

SLIGHT = 0.1  # what is left of a difference that a reward would mend; it only orders the search
LATER_TURNS = 0.3  # the weight of a difference that later turns of the same checkpoint could mend


def misfits(hypothesis: Hypothesis, context: Context) -> list[Misfit]:
    """Each at its price for this hypothesis."""
    key = id(hypothesis.game), id(hypothesis.misreadings.miscounts)
    if key not in context.cache:
        context.cache[key] = hypothesis, _misfits(hypothesis, context)
    return context.cache[key][1]


def _misfits(hypothesis: Hypothesis, context: Context) -> list[Misfit]:
    evidence, lab = context.evidence, hypothesis.game.lab
    found = [misfit for cell, room in lab.items() for misfit in evidence.misfits(cell, room)]
    found += [misfit for cell in evidence.places if cell not in lab for misfit in evidence.misfits(cell, None)]
    ways = {(piece.cell, seen > count) for piece, count, seen, _ in found if piece.colour}
    return [
        Misfit(piece, count, seen, context.price(hypothesis, piece, count, (piece.cell, seen < count) in ways))
        for piece, count, seen, _ in found
    ]


def misread_cost(hypothesis: Hypothesis, context: Context) -> float:
    return sum([misfit.cost for misfit in misfits(hypothesis, context)])


class Differences:
    def __init__(self, hypothesis: Hypothesis, context: Context) -> None:
        self.hypothesis, self.context = hypothesis, context
        game, evidence = hypothesis.game, context.evidence
        self.misfits = misfits(hypothesis, context)
        self._gone: dict[Kind, list[Cell]] = defaultdict(list)
        self._come: dict[Kind, list[Cell]] = defaultdict(list)
        wanted = evidence.pending | {misfit.piece: misfit.seen for misfit in self.misfits}
        for piece, seen in wanted.items():
            if (more := seen - count_of(game.lab, piece)) and (piece.kind == TILE or piece.cell in game.lab):
                (self._come if more > 0 else self._gone)[piece[1:]].append(piece.cell)
        self.laid_already = laid = context.tiles_laid(hypothesis)
        self.turned = [c for c, p in evidence.places.items() if p.turned and c in game.lab and c not in laid]
        self.lifted, self.laid = self.gone(TILE) + self.turned, self.come(TILE) + self.turned
        self.turns_to_go = min(context.recyclings - len(laid), len(self.laid) or len(self.lifted))
        self._landings = {*game.new_edge, *self.laid, *(c for earned in hypothesis.rewards for c in earned.edge)}
        self._paying = paying = self.lifted if self.lifted and context.recyclings else game.old_edge
        self._payees = {game.turn, *(colour for cell in paying for colour in game.lab[cell].subjects)}
        self._payees.update(
            c for e in hypothesis.rewards for c in (*e.activation.winners, *(e.player for _ in e.bonus.cards))
        )
        faces = [evidence.face(cell) for cell in paying]
        self._token_paid = any(not face.sure or (face.rewards and any(face.rewards[3:])) for face in faces)
        self._token_paid |= any(earned.payment.owed for earned in hypothesis.rewards)
        self._shot = {game.lab.find(Token.TURRET), *(self.come(Token.TURRET) if self._token_paid else ())}
        pieces = [(m.piece, self.remaining(m.piece, m.held)) for m in self.misfits if m.piece.cell not in self.lifted]
        self.after_move = sum([cost for _, cost in pieces])
        self.after_move += self._unearned() if Phase.MOVE in game.done and self.turns_to_go < 2 else 0
        self.beyond_move = sum([cost for piece, cost in pieces if self.is_beyond_move(piece)])
        self.pending = any(
            piece.kind != TILE and count_of(game.lab, piece) > n for piece, n in evidence.pending.items()
        )

    def _unearned(self) -> float:
        """The least that it costs to have more new pieces than the bonus and the rewards could bring."""
        hypothesis, context = self.hypothesis, self.context
        game, due = hypothesis.game, Counter[Due]()
        for earned in hypothesis.rewards:
            due.update([*earned.payment.owed, *[Due(earned.player, Prize.SUBJECT)] * len(earned.bonus.cards)])
        due[Due(game.turn, Prize.SUBJECT)] += game.bonus_due
        winners = [*(earned.activation.winners for earned in hypothesis.rewards[:1])]
        for cell in self._paying if Phase.ACTIVATE not in game.done else ():
            due.update(game.payout(cell))
            winners.append(game.paid(cell))
        least = 0.0
        for piece, held, seen, cost in self.misfits:
            if piece.colour and seen > held and self.remaining(piece, held) < context.costs.unseen < cost:
                claim = Due(piece.colour, Prize(piece.kind))
                extra, due[claim] = seen - held - due[claim], max(0, due[claim] - seen + held)
                won = any(piece.colour in colours for colours in winners)
                least += min(cost, context.costs.unread_face if won else context.costs.foul / 2) * (extra > 0)
        return least

    def price_change(self, changes: Mapping[PieceAt, int]) -> float:
        price, lab = partial(self.context.price, self.hypothesis), self.hypothesis.game.lab
        return sum(
            price(piece, count_of(lab, piece) + more) - price(piece, count_of(lab, piece))
            for piece, more in changes.items()
        )

    def is_beyond_move(self, piece: PieceAt) -> bool:
        return piece.kind != CAKE and piece[1:] != (SUBJECT, self.hypothesis.game.turn)

    def gone(self, kind: str, colour: Colour | None = None) -> list[Cell]:
        return self._gone.get((kind, colour), [])

    def come(self, kind: str, colour: Colour | None = None) -> list[Cell]:
        return self._come.get((kind, colour), [])

    def departures(self) -> list[PieceAt]:
        return [PieceAt(cell, *kind) for kind, cells in self._gone.items() for cell in cells if kind[0] != TILE]

    def remaining(self, piece: PieceAt, count: int) -> float:
        """Roughly the least that this count will cost once the move has been made."""
        context = self.context
        if piece.cell in self.lifted:
            return price_of_piece(self.hypothesis, context.evidence, piece, count) * (self.turns_to_go < 2)
        if piece.kind in (TILE, Token.GLADOS):
            return 0.0
        price = context.price(self.hypothesis, piece, count)
        if not price:
            return 0.0
        short = context.evidence.seen(piece) - count
        if piece.colour is None:
            mendable = self._token_paid and piece.kind in (Token.TURRET, Token.CUBE)
        elif short > 0:
            mendable = piece.cell in self._landings and piece.colour in self._payees
        else:
            mendable = piece.kind == SUBJECT and piece.cell in self._shot
        # One foul can account for the two ends of a piece's way.
        least = min(price, SLIGHT * abs(short) if mendable else context.costs.foul / 2 + SLIGHT * abs(short))
        return least * (LATER_TURNS if self.turns_to_go > 1 else 1)

    def change(self, piece: PieceAt, more: int) -> float:
        """What so many more of a piece would add to `after_move`."""
        count = count_of(self.hypothesis.game.lab, piece)
        return self.remaining(piece, count + more) - self.remaining(piece, count)
