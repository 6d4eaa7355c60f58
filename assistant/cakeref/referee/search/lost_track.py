"""Taking the table as it stands, when no actions lead to it."""

from cakeref.referee.model.evidence import Misfit
from cakeref.referee.model.games import FEWEST_ROOMS
from cakeref.referee.model.hypothesis import (
    Hypothesis,
)
from cakeref.referee.model.inferred_action import Call
from cakeref.referee.model.labs import TILE, with_piece
from cakeref.referee.results.verdict import News, Query
from cakeref.referee.search.advance import latest_turn, passed_on, record
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import misfits
from cakeref.referee.search.misreadings import with_misreadings
from cakeref.rules import Colour, Game, Lab, Player, Token
from cakeref.rules.parts import CARDS_IN_BOX, PORTALS

FEWEST_DIFFERENCES = 3  # fewer are asked about one by one


def solid_misfits(hypothesis: Hypothesis, context: Context) -> list[Misfit]:
    """Those that say something: portals and GLaDOS are easily misread."""
    found = (misfit for misfit in misfits(hypothesis, context) if misfit.cost > context.costs.late)
    return [misfit for misfit in found if misfit.piece.kind not in (*PORTALS, Token.GLADOS)]


def as_it_stands(hypothesis: Hypothesis, context: Context) -> Hypothesis | None:
    """Each tile that has moved stands for a guessed turn. None for a table that looks as if it is being cleared."""
    game, costs, solid = hypothesis.game, context.costs, solid_misfits(hypothesis, context)
    lifted, excused = sum(m.piece.kind == TILE and m.held for m in solid), context.gap or context.unjudged
    if not solid or not (lifted or len(solid) >= FEWEST_DIFFERENCES or context.unjudged):
        return None
    cost = (costs.foul if excused else costs.lost_track) + costs.unseen * len(solid)
    if not excused and all(context.is_recent(misfit.piece) for misfit in solid):
        return with_misreadings(hypothesis, context).but(cost=hypothesis.cost + cost)  # wait and see whether it lasts
    lab = _lab_as_seen(hypothesis, context)
    turns = min(lifted, len(lab.shape - game.lab.shape))
    if len(lab) < FEWEST_ROOMS or not (turns or all(map(lab.subjects, game.colours))):
        return None
    game = _with_unknown_counts(game.but(lab=lab), turns, context).begin_turn(game.turn)
    if game.over and not excused:  # a table that nothing explains may be misread, so it ends no game
        game = game.but(play_on=True)
    question = Call(None, Query.UNEXPLAINED, tuple(sorted({misfit.piece.cell for misfit in solid})))
    taken = record(
        hypothesis,
        context,
        game,
        cost,
        turn=hypothesis.turn.number if turns else latest_turn(hypothesis, context),
        calls=() if context.unjudged or hypothesis.turn.partly_seen else (question,),
        news=News.LOST_TRACK if turns or not hypothesis.turn.partly_seen else None,
    )
    for _ in range(turns):
        player, following = taken.game.turn, taken.game.begin_turn(taken.game.next_colour)
        taken = passed_on(record(taken, context, following, player=player, news=News.LOST_TRACK), player)
    order_known = context.order_given or len(hypothesis.turn.order) == len(game.players)
    order = taken.turn.order if order_known or not turns else ()
    return taken.but(
        turn=taken.turn._replace(partly_seen=True, begun=False, order=order),
        rewards=(),
        fouls=taken.fouls._replace(unexplained=()),
        misreadings=taken.misreadings._replace(miscounts={}),
    )


def _lab_as_seen(hypothesis: Hypothesis, context: Context) -> Lab:
    lab = hypothesis.game.lab
    for _ in range(2):  # the tiles first, and then what stands on them
        for piece, held, seen, cost in misfits(hypothesis.but(game=hypothesis.game.but(lab=lab)), context):
            if cost and (seen or piece.kind not in PORTALS):
                lab = with_piece(lab, piece, seen - held)
    return lab.with_token(Token.GLADOS, None)


def _with_unknown_counts(game: Game, turns: int, context: Context) -> Game:
    players = [
        player._replace(maybe_cards=player.maybe_cards + 1 + turns, burnt_known=False) for player in game.players
    ]
    newcomers = [c for c in Colour if c not in game.colours and game.lab.subjects(c) > 1 and not context.order_given]
    players += [Player(colour, maybe_cards=CARDS_IN_BOX, burnt_known=False) for colour in newcomers]
    return game.but(players=tuple(players))
