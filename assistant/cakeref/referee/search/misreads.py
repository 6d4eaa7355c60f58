"""Bringing a story to rest at a reading: blaming the camera for what is left, or taking the table as it stands."""

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.evidence import CAKE, FACE, ROOM, SUBJECT, Difference, Evidence, PieceAt
from cakeref.referee.model.hypothesis import Aside, Call, Checkpoint, Hypothesis, InferredAction, Mistake
from cakeref.referee.results.verdict import News, Query
from cakeref.referee.search.advance import resumed
from cakeref.rules import Game, Lab, Phase, Player, Token
from cakeref.rules.parts import CARDS_IN_BOX, PORTALS

FEWEST_ROOMS = 12  # with fewer, the lab is being built or packed away
MOST_TAKEN_QUIETLY = 4  # when more pieces only vanish, the table is being cleared


def misread_cost(
    hypothesis: Hypothesis, difference: Difference, evidence: Evidence, context: Context
) -> tuple[float, dict[PieceAt, Mistake]]:
    """What it costs to hold that the reading is wrong, or shows a half-done step, wherever it differs."""
    game, total, mistakes = hypothesis.game, 0.0, {}
    for spot, count in difference.items():
        price, old = evidence.price(spot, difference), hypothesis.mistakes.get(spot)
        if spot.cell == game.activated and count < 0:
            price = min(price, costs.HALF_DONE)
        elif count > 0 and _shot(hypothesis, spot) and (old is None or not hypothesis.turns_begun):
            price = min(price, costs.HALF_DONE if old is None else max(old.paid, costs.HALF_DONE))
        elif count == 1 and _could_be_glados(game, spot, evidence):
            price = min(price, costs.MISTAKEN_GLADOS)
        if context.camera_wrong:
            total += min(price, costs.HIDDEN_IN_UNSURE_ROOM)
            price = 0.0
        elif old is None or old.excess * count < 0:
            total += price
        elif not old.paid and abs(count) <= abs(old.excess):
            price = 0.0
        else:
            share = costs.REPEATED_DOUBT if price < costs.HIDDEN_IN_UNSURE_ROOM else costs.REPEATED
            total += max(0.0, price - old.paid) + share * price
            price = max(price, old.paid)
        mistakes[spot] = Mistake(count, price)
    return min(total, costs.PACKING_AWAY if finished(hypothesis) else costs.IGNORED_READING), mistakes


def _shot(hypothesis: Hypothesis, spot: PieceAt) -> bool:
    """Whether this may be one of the turret's victims, which the players have yet to pick up."""
    game = hypothesis.game
    acted = isinstance(hypothesis.note, InferredAction) or spot in hypothesis.mistakes
    return acted and spot.kind == SUBJECT and spot.cell in game.lab and game.deadly(spot.cell)


def _could_be_glados(game: Game, spot: PieceAt, evidence: Evidence) -> bool:
    """She leaves with the tile, so no later reading would ever show up the mistake."""
    if Phase.MOVE not in game.done or spot.kind in (ROOM, FACE) or spot.cell in evidence.corrected:
        return False
    awaited = spot.cell == game.activated or (Phase.ACTIVATE not in game.done and spot.cell in game.old_edge)
    return awaited and evidence.lab.find(Token.GLADOS) is None


def finished(hypothesis: Hypothesis) -> bool:
    return (
        isinstance(hypothesis.note, Checkpoint)
        and (hypothesis.turn > 0 or not hypothesis.joined)
        and hypothesis.game.over
    )


def at_rest(hypothesis: Hypothesis, cost: float, mistakes: dict[PieceAt, Mistake], context: Context) -> Hypothesis:
    if isinstance(hypothesis.note, Checkpoint):
        tidied = any(
            m.paid == costs.HALF_DONE and m.excess > 0 and s not in mistakes for s, m in hypothesis.mistakes.items()
        )
        if tidied and (hypothesis.begun or hypothesis.turn):
            hypothesis = hypothesis.then(InferredAction(context.moment, hypothesis.turn - (not hypothesis.begun), None))
    game = hypothesis.game
    if game.play_on and not game.but(play_on=False).over:
        game = game.but(play_on=False)
    accusations = hypothesis.accusations + bool(hypothesis.fouled)
    hypothesis = hypothesis.but(game=game, mistakes=mistakes, accusations=accusations)
    return hypothesis.then(Checkpoint(context.moment), cost, turns_ended=0, turns_begun=0, fouled=(), redone=False)


def strangeness(difference: Difference) -> float:
    """How much would have to be taken on trust."""
    return sum(
        abs(n) * (3 if s.kind == ROOM else s.kind not in (*PORTALS, Token.GLADOS)) for s, n in difference.items()
    )


def as_it_stands(
    hypothesis: Hypothesis, difference: Difference, evidence: Evidence, context: Context
) -> Hypothesis | None:
    """The story with the table taken as it is read, unless it looks like one that is being packed away."""
    game = hypothesis.game
    solid = {spot: count for spot, count in difference.items() if spot.kind not in (*PORTALS, Token.GLADOS)}
    if not solid or len(evidence.lab) < FEWEST_ROOMS or context.camera_wrong or finished(hypothesis):
        return None
    lab = _keeping_the_unseen(game.lab, evidence)
    if all(count < 0 for count in solid.values()):
        lasting = context.gap or all(spot in hypothesis.mistakes for spot in solid)
        emptied = not all(map(lab.subjects, game.colours))
        if not lasting or emptied or len(lab) < len(game.lab) or strangeness(solid) > MOST_TAKEN_QUIETLY:
            return None
    recycled = [spot.cell for spot, count in solid.items() if spot.kind == ROOM and count < 0]
    game = game.burning(tuple(cake for cell in recycled for cake in game.lab[cell].cakes))
    cakes_lost = bool(recycled) or any(spot.kind == CAKE for spot in solid)
    players = [
        p._replace(maybe_cards=p.maybe_cards + 1 + len(recycled), burnt_known=p.burnt_known and not cakes_lost)
        for p in game.players
    ]
    newcomers = [colour for colour in lab.colours if colour not in game.colours and lab.subjects(colour) > 1]
    players += [Player(c, maybe_cards=CARDS_IN_BOX, burnt_known=False) for c in newcomers if not context.order_given]
    game = game.but(lab=lab, players=tuple(players))
    if recycled:
        turn = game.colours[(game.colours.index(game.turn) + len(recycled)) % len(players)]
        game = game.begin_turn(turn)
    elif game.activated is None and not game.over:
        game = game.begin_turn(game.turn)  # what was taken for its move may have been part of the muddle
    rooms = tuple(sorted({spot.cell for spot in solid}))
    calls = () if context.unjudged else (Call(None, Query.UNEXPLAINED, rooms),)
    ended = bool(hypothesis.turns_ended) and not hypothesis.begun
    deed = InferredAction(context.moment, hypothesis.turn - (ended and not recycled), None, None, calls)
    cost = costs.LOST_TRACK_IN_GAP if context.gap else costs.LOST_TRACK
    cost += min(costs.LOST_PIECE * strangeness(solid), costs.IGNORED_READING - costs.LOST_TRACK - 1)
    hypothesis = hypothesis.then(
        deed, cost, game=game, adrift=True, told=False, armed=True, last_recycle=None, bonus=None, loose=()
    )
    hypothesis = hypothesis.but(begun=hypothesis.begun and bool(game.done))
    if recycled:
        hypothesis = hypothesis.but(turn=hypothesis.turn + 1, seated=(), orderly=-2 * len(players))
    return at_rest(resumed(hypothesis.then(Aside(context.moment, News.LOST_TRACK))), 0.0, {}, context)


def _keeping_the_unseen(known: Lab, evidence: Evidence) -> Lab:
    lab = evidence.lab.with_rooms({cell: known[cell] for cell in evidence.blind if cell in known})
    for portal in PORTALS:
        if lab.find(portal) is None and known.find(portal) in lab:
            lab = lab.with_token(portal, known.find(portal))
    return lab.with_token(Token.GLADOS, None)
