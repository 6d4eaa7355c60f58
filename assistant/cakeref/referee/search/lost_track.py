"""Accepts the table as it is seen, when the search cannot work out which actions were played."""

from cakeref.referee.model.evidence import Mismatch
from cakeref.referee.model.game_boundaries import FEWEST_ROOMS
from cakeref.referee.model.hypothesis import Hypothesis
from cakeref.referee.model.inferred_action import Finding
from cakeref.referee.model.piece_counts import TILE, with_piece
from cakeref.referee.model.verdict import NoticeKind, QuestionKind
from cakeref.referee.search.apply_action import add_step, next_turn_if_done, turn_of_change
from cakeref.referee.search.characters import with_seen_discards
from cakeref.referee.search.context import Context
from cakeref.referee.search.differences import mismatches
from cakeref.referee.search.misreadings import with_misreadings
from cakeref.rules import Colour, Game, Lab, Player, Token
from cakeref.rules.parts import CARDS_IN_BOX, PORTALS

FEWEST_DIFFERENCES = 3  # Fewer differences are asked about one by one.


def clear_mismatches(hypothesis: Hypothesis, context: Context) -> list[Mismatch]:
    """The mismatches that are unlikely to be misreadings. The portals and GLaDOS are too easily misread to count."""
    found = (mismatch for mismatch in mismatches(hypothesis, context) if mismatch.cost > context.costs.late)
    return [mismatch for mismatch in found if mismatch.piece.kind not in (*PORTALS, Token.GLADOS)]


def accept_table_as_seen(hypothesis: Hypothesis, context: Context) -> Hypothesis | None:
    """The hypothesis with the lab as it is seen, and one guessed turn for each tile that has moved.

    It is None if too little differs, or if the table looks as if it is being cleared.
    """
    game, costs, clear = hypothesis.game, context.costs, clear_mismatches(hypothesis, context)
    lifted, excused = sum(m.piece.kind == TILE and m.expected for m in clear), context.after_gap or context.no_fouls
    if not clear or not (lifted or len(clear) >= FEWEST_DIFFERENCES or context.no_fouls):
        return None
    cost = (costs.foul if excused else costs.lost_track) + costs.unseen * len(clear)
    if not excused and all(context.is_recent(mismatch.piece) for mismatch in clear):
        # The change is recent, so wait and see whether it lasts.
        return with_misreadings(hypothesis, context).but(cost=hypothesis.cost + cost)
    hypothesis = with_seen_discards(hypothesis, context)
    game, lab = hypothesis.game, _lab_as_seen(hypothesis, context)
    turns = min(lifted, len(lab.shape - game.lab.shape))
    if len(lab) < FEWEST_ROOMS or not (turns or all(map(lab.subjects, game.colours))):
        return None
    game = _with_unknown_counts(game.but(lab=lab), turns, context).begin_turn(game.turn)
    if game.over and not excused:  # A table that nothing explains may be misread, so it must not end the game.
        game = game.but(play_on=True)
    question = Finding(None, QuestionKind.UNEXPLAINED, tuple(sorted({mismatch.piece.cell for mismatch in clear})))
    accepted = add_step(
        hypothesis,
        context,
        game,
        cost,
        turn=hypothesis.turn.number if turns else turn_of_change(hypothesis, context),
        findings=() if context.no_fouls or hypothesis.turn.partly_seen else (question,),
        notice=NoticeKind.LOST_TRACK if turns or not hypothesis.turn.partly_seen else None,
    )
    for _ in range(turns):
        player, following = accepted.game.turn, accepted.game.begin_turn(accepted.game.next_colour)
        accepted = next_turn_if_done(
            add_step(accepted, context, following, player=player, notice=NoticeKind.LOST_TRACK), player
        )
    order_known = context.order_given or len(hypothesis.turn.order) == len(game.players)
    order = accepted.turn.order if order_known or not turns else ()
    return accepted.but(
        turn=accepted.turn._replace(partly_seen=True, begun=False, order=order, cards_due=0),
        rewards=(),
        fouls=accepted.fouls._replace(unexplained=()),
        misreadings=accepted.misreadings._replace(miscounts={}),
    )


def _lab_as_seen(hypothesis: Hypothesis, context: Context) -> Lab:
    lab = hypothesis.game.lab
    for _ in range(2):  # The first pass sets the tiles, and the second what stands on them.
        for piece, expected, seen, cost in mismatches(hypothesis.but(game=hypothesis.game.but(lab=lab)), context):
            if cost and (seen or piece.kind not in PORTALS):
                lab = with_piece(lab, piece, seen - expected)
    return lab.with_token(Token.GLADOS, None)


def _with_unknown_counts(game: Game, turns: int, context: Context) -> Game:
    players = [
        player._replace(maybe_cards=player.maybe_cards + 1 + turns, burnt_known=False) for player in game.players
    ]
    newcomers = [c for c in Colour if c not in game.colours and game.lab.subjects(c) > 1 and not context.order_given]
    players += [Player(colour, maybe_cards=CARDS_IN_BOX, burnt_known=False) for colour in newcomers]
    return game.but(players=tuple(players))
