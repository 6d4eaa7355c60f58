"""What no action explains. Either the camera is wrong, or a piece came or went against the rules."""

from collections.abc import Iterator
from math import inf

from cakeref.referee.model.evidence import IMPOSSIBLE, Misfit
from cakeref.referee.model.games import FEWEST_ROOMS
from cakeref.referee.model.hypothesis import Call, Earnings, Hypothesis, Mistake, UnexplainedPiece
from cakeref.referee.model.labs import CAKE, SUBJECT, TILE, PieceAt, count_of, counts_in, with_piece
from cakeref.referee.results.verdict import News, Query
from cakeref.referee.search.advance import passed_on, record
from cakeref.referee.search.context import TIE_BREAK, Context
from cakeref.referee.search.differences import misfits
from cakeref.referee.search.rewards import cheapest, lateness, pay, with_earnings
from cakeref.rules import (
    Action,
    CardAction,
    Colour,
    Foul,
    Game,
    Player,
    PlayIncinerator,
    Prize,
    Rule,
    TakeBonus,
    TakeReward,
    Token,
)
from cakeref.rules.parts import CARDS_IN_BOX, PORTALS, ROOMS_IN_LAB

MOST_EXPLAINED = 5  # pieces; with more to explain, the referee has lost track


def finish(hypothesis: Hypothesis, context: Context, limit: float = inf) -> list[Hypothesis]:
    """The likeliest ways in which a hypothesis can meet the evidence with no further action, up to a cost."""
    finished, branches = [], [(branch, frozenset[PieceAt]()) for branch in pay(hypothesis, context)]
    for _ in range(MOST_EXPLAINED):
        grown: dict[Hypothesis, frozenset[PieceAt]] = {}
        for branch, weighed in branches:
            found = misfits(branch, context)
            left = [misfit for misfit in found if misfit.piece not in weighed and misfit.cost > context.costs.unseen]
            least = branch.cost + sum([misfit.cost for misfit in found if misfit.piece in weighed]) / 2
            if least > limit:
                continue
            if not left:
                finished.append(branch)
                continue
            worst = max(left, key=lambda misfit: (misfit.piece.kind == TILE, misfit.cost))
            grown[branch] = weighed | {worst.piece}
            grown |= dict.fromkeys(_explained(branch, worst, found, context, limit - least), weighed)
        branches = [(branch, grown[branch]) for branch in cheapest(list(grown), context)]
    return [_with_misreadings(branch, context) for branch in (*finished, *(branch for branch, _ in branches))]


def _with_misreadings(hypothesis: Hypothesis, context: Context) -> Hypothesis:
    evidence, game, found = context.evidence, hypothesis.game, misfits(hypothesis, context)
    cost, mistakes = sum([misfit.cost for misfit in found]), {}
    for misfit in found:
        piece, old = misfit.piece, hypothesis.mistakes.get(misfit.piece)
        excused = (old is not None and not misfit.cost) or (bool(context.misread_at) and context.excused(piece))
        paid = 0.0 if excused else max(misfit.cost, old.paid if old else 0.0, 1e-3)
        mistakes[piece] = Mistake(misfit.held - misfit.seen, paid)
    for cell, place in evidence.places.items():  # a correction stands for as long as the camera repeats its mistake
        kinds = [] if place.certain is None else [*place.certain, *place.sightings[place.now].counts]
        for piece in (PieceAt(cell, *kind) for kind in (*kinds, *((portal, None) for portal in evidence.portals))):
            if more := count_of(game.lab, piece) - evidence.read(piece):
                mistakes[piece] = Mistake(more, 0.0)
    # A foul about pieces that the camera is getting wrong elsewhere is only a question.
    misread = {
        piece[1:] for piece, old in (*hypothesis.mistakes.items(), *mistakes.items()) if old.paid > context.costs.late
    }
    fouls = ((step.turn, call.foul) for step in context.steps_here(hypothesis) for call in step.calls)
    if doubted := {turn for turn, foul in fouls if foul and (foul.piece or SUBJECT, foul.colour) in misread}:
        hypothesis = hypothesis.but(doubted_turns=hypothesis.doubted_turns | doubted)
    if hypothesis.laid and any(
        piece.colour and mistake.paid > context.costs.unseen for piece, mistake in mistakes.items()
    ):
        hypothesis = hypothesis.but(disputed_turns=hypothesis.disputed_turns | {hypothesis.turn - 1})
    if game.play_on and not game.but(play_on=False).over:
        game = game.but(play_on=False)
    return hypothesis.but(
        game=game, cost=hypothesis.cost + cost - _swap_discount(found, context), mistakes=mistakes, laid=()
    )


def _swap_discount(found: list[Misfit], context: Context) -> float:
    """A piece that is read in the wrong colour is one misreading, not two."""
    extra = {m.piece[:2]: m.cost for m in found if m.seen > m.held and m.piece.colour}
    missing = {m.piece[:2]: m.cost for m in found if m.seen < m.held and m.piece.colour}
    return sum(
        max(0.0, extra[key] + missing[key] - context.costs.missed_piece) for key in extra.keys() & missing.keys()
    )


def _explained(
    hypothesis: Hypothesis, misfit: Misfit, found: list[Misfit], context: Context, spare: float
) -> Iterator[Hypothesis]:
    """The ways in which one piece of this difference could be real."""
    piece, costs, game = misfit.piece, context.costs, hypothesis.game
    more = 1 if misfit.seen > misfit.held else -1
    changed = game.but(lab=with_piece(game.lab, piece, more))
    if piece == (game.activated, TILE, None):
        changed = changed.begin_turn(game.turn)
    for earlier in hypothesis.unexplained:
        if earlier.piece == piece and earlier.more * more < 0:
            yield _put_right(hypothesis, earlier, context)
    if misfit.cost > IMPOSSIBLE / 2:  # a player has said so
        fresh = context.evidence.since(piece, context.evidence.read(piece)) == context.moment.reading
        yield _changed(hypothesis, changed, context, costs.rare_foul if fresh else costs.late)
    elif piece.kind in (TILE, *PORTALS):
        overlooked = len(game.lab) < ROOMS_IN_LAB if piece.kind == TILE else game.lab.find(Token(piece.kind)) is None
        for guessed in (m.piece for m in found if more > 0 and m.piece.kind == TILE == piece.kind and m.held):
            place = context.evidence.places.get(guessed.cell)
            if place is None or place.gone is None:  # a tile that was laid unseen lies elsewhere
                yield _changed(hypothesis, changed.but(lab=changed.lab.without_room(guessed.cell)), context, costs.late)
        if more > 0 and (overlooked or piece.kind != TILE):
            yield _changed(hypothesis, changed, context, costs.late if overlooked else costs.excusable_foul)
    elif hypothesis.partly_seen or (hypothesis.last and hypothesis.last.turn == 0 and hypothesis.last.player is None):
        yield _changed(hypothesis, changed, context, costs.excusable_foul)
    elif piece.kind != Token.GLADOS:
        if more > 0:
            yield from _unearned(hypothesis, changed, piece, context)
        if spare >= costs.foul and not context.is_recent(piece):
            yield from _meddled(hypothesis, changed, piece, more, found, context)


def _latest_turn(hypothesis: Hypothesis) -> int:
    return hypothesis.turn - (hypothesis.turn > 0 and not hypothesis.begun and bool(hypothesis.laid))


def _changed(hypothesis: Hypothesis, game: Game, context: Context, cost: float) -> Hypothesis:
    return passed_on(record(hypothesis, context, game, cost, turn=_latest_turn(hypothesis)), game.turn)


def _called(
    hypothesis: Hypothesis,
    game: Game,
    foul: Foul,
    context: Context,
    turn: int,
    action: Action | None = None,
    cost: float = 0.0,
    query: Query | None = None,
) -> Hypothesis:
    penalty, calls = context.weigh(hypothesis, [foul], query)
    return passed_on(
        record(hypothesis, context, game, cost + penalty, turn=turn, action=action, calls=calls), game.turn
    )


def _unearned(hypothesis: Hypothesis, game: Game, piece: PieceAt, context: Context) -> Iterator[Hypothesis]:
    """A new piece, as a bonus or a reward that was not earned, or as one kept from the recycled room."""
    cell, kind, colour = piece
    if kind == SUBJECT and game.deadly(cell):
        yield _called(
            hypothesis, game, Foul(Rule.TURRET_SURVIVED, (cell,), colour, kind), context, _latest_turn(hypothesis)
        )
        return
    for earned in hypothesis.earnings:
        cost = lateness(hypothesis, earned.turn, piece, context) / 4
        if cost == inf:
            continue
        if earned is not hypothesis.earnings[-1] and not lateness(hypothesis, earned.turn - 1, piece, context):
            cost += context.costs.unseen  # it came before this turn's move
        if earned.activated is not None and counts_in(earned.room).get(piece[1:]):
            yield _kept(hypothesis, game, piece, earned, context)
        if colour is not None and cell not in (*earned.edge, *game.new_edge):
            continue
        if earned.activated is not None:
            yield from _extra_reward(hypothesis, game, piece, earned, cost, context)
        if (kind, colour) == (SUBJECT, earned.mover) and earned.moved:
            foul = Foul(Rule.BONUS_NOT_EARNED, (cell,), colour, kind)
            yield _called(hypothesis, game, foul, context, earned.turn, TakeBonus(cell), cost + TIE_BREAK)


def _extra_reward(
    hypothesis: Hypothesis, game: Game, piece: PieceAt, earned: Earnings, cost: float, context: Context
) -> Iterator[Hypothesis]:
    assert earned.activated is not None
    costs, strongest, prize = context.costs, earned.room.strongest, Prize(piece.kind)
    taker = piece.colour or next(iter(earned.paid or strongest), None)
    if taker is None or taker not in strongest:
        return
    action, foul = (
        TakeReward(taker, prize, piece.cell),
        Foul(Rule.REWARD_NOT_EARNED, (earned.activated, piece.cell), taker, prize),
    )
    if (
        (taker, prize) == (earned.mover, Prize.SUBJECT)
        and earned.face_sure
        and taker in earned.paid
        and earned.no_bonus
    ):
        return  # a bonus that was not earned is far commoner than an icon that was overlooked
    if taker in earned.paid and not earned.face_entered:  # icons are small, so the camera may well be wrong
        calls = context.weigh(hypothesis, [foul], Query.UNKNOWN_REWARDS)[1] if earned.face_sure else ()
        large_icon = piece.colour is None  # the turret's and the cube's are seldom overlooked
        cost += (
            costs.misread_face
            if earned.face_sure
            else costs.unread_face * ((earned.room.rewards is not None) + large_icon)
        )
        yield passed_on(
            record(hypothesis, context, game, cost + TIE_BREAK, turn=earned.turn, action=action, calls=calls),
            game.turn,
        )
    else:
        printed = earned.room.rewards is not None and getattr(earned.room.rewards, prize) > 0
        query = (
            Query.UNCLEAR_TABLE if earned.activated in earned.edge else None
        )  # a bonus put there breaks a tie unseen
        yield _called(hypothesis, game, foul, context, earned.turn, action, cost + 2 * TIE_BREAK * (not printed), query)


def _kept(hypothesis: Hypothesis, game: Game, piece: PieceAt, earned: Earnings, context: Context) -> Hypothesis:
    assert earned.activated is not None
    cell, kind, colour = piece
    if game.activated == earned.activated:
        game = game.but(lab=with_piece(game.lab, piece._replace(cell=earned.activated), -1))
    else:
        game = _burnt(game, piece, -1)
    foul = Foul(
        Rule.CAKE_NOT_BURNT if kind == CAKE else Rule.PIECE_NOT_RETURNED, (earned.activated, cell), colour, kind
    )
    own = (colour,) if colour else ()
    emptier = earned.room.minus(cakes=own) if kind == CAKE else earned.room
    cost = context.costs.unseen * (kind != CAKE)  # on the new edge, a subject is more likely a reward
    return with_earnings(
        _called(hypothesis, game, foul, context, earned.turn, cost=cost), earned._replace(room=emptier)
    )


def _meddled(
    hypothesis: Hypothesis, game: Game, piece: PieceAt, more: int, found: list[Misfit], context: Context
) -> Iterator[Hypothesis]:
    cell, kind, colour = piece
    turn = _latest_turn(hypothesis)
    for other in found:
        if other.piece[1:] == piece[1:] and (other.seen - other.held) * more < 0:
            rooms = (other.piece.cell, cell) if more > 0 else (cell, other.piece.cell)
            moved = game.but(lab=with_piece(game.lab, other.piece, -more))
            yield _called(hypothesis, moved, Foul(Rule.PIECE_MOVED, rooms, colour, kind), context, turn)
    if not game.over or hypothesis.game.over:  # no game ends on a question
        rule = Rule.PIECE_ADDED if more > 0 else Rule.PIECE_REMOVED
        yield _called(hypothesis, game, Foul(rule, (cell,), colour, kind), context, turn)


def _put_right(hypothesis: Hypothesis, earlier: UnexplainedPiece, context: Context) -> Hypothesis:
    """An earlier change undone: a foul is mended, or a piece that was taken for destroyed was only hidden."""
    step, game = earlier.step, hypothesis.game
    for piece, more in step.changes.items():
        game = game.but(lab=with_piece(game.lab, piece, -more))
    if isinstance(step.action, CardAction) and step.player is not None:
        game = game.drawing(step.player, step.before.player(step.player).cards > 0)
    if isinstance(step.action, PlayIncinerator) or any(
        call.about.startswith(Rule.CAKE_NOT_BURNT) for call in step.calls
    ):
        game = _burnt(game, earlier.piece, earlier.more)
    promised = any(call.about in context.answers for call in step.calls)
    cost, news = context.costs.unseen if promised else context.costs.early, News.PUT_RIGHT if step.calls else None
    mended = record(hypothesis, context, game, cost, turn=step.turn, cancels=step, news=news)
    return passed_on(
        mended.but(unexplained=tuple(piece for piece in hypothesis.unexplained if piece.step is not step)), game.turn
    )


def _burnt(game: Game, piece: PieceAt, more: int) -> Game:
    if piece.kind != CAKE or piece.colour is None:
        return game
    player = game.player(piece.colour)
    return game.with_player(player._replace(burnt=max(0, player.burnt + more)))


def solid_misfits(hypothesis: Hypothesis, context: Context) -> list[Misfit]:
    """Those that say something: portals and GLaDOS are easily misread."""
    return [
        m
        for m in misfits(hypothesis, context)
        if m.piece.kind not in (*PORTALS, Token.GLADOS) and m.cost > context.costs.late
    ]


def as_it_stands(hypothesis: Hypothesis, context: Context) -> Hypothesis | None:
    """The hypothesis with the table taken as it is seen. Each tile that has moved stands for a guessed turn."""
    game, costs, solid = hypothesis.game, context.costs, solid_misfits(hypothesis, context)
    lifted = [m.piece.cell for m in solid if m.piece.kind == TILE and m.held]
    if not solid or not (lifted or len(solid) > 2 or context.unjudged):
        return None
    cost = (costs.foul if context.gap or context.unjudged else costs.lost_track) + costs.unseen * len(solid)
    if all(context.is_recent(misfit.piece) for misfit in solid) and not (context.gap or context.unjudged):
        return _with_misreadings(hypothesis, context).but(cost=hypothesis.cost + cost)  # wait and see whether it lasts
    taken = hypothesis
    for _ in range(2):  # the tiles first, and then what stands on them
        for misfit in misfits(taken, context):
            if misfit.piece.kind != Token.GLADOS and (misfit.piece.kind not in PORTALS or misfit.seen) and misfit.cost:
                taken = taken.but(
                    game=game.but(lab=with_piece(taken.game.lab, misfit.piece, misfit.seen - misfit.held))
                )
    lab, turns = (
        taken.game.lab.with_token(Token.GLADOS, None),
        min(len(lifted), len(taken.game.lab.shape - game.lab.shape)),
    )
    if len(lab) < FEWEST_ROOMS or not (turns or all(map(lab.subjects, game.colours))):
        return None
    players = [p._replace(maybe_cards=p.maybe_cards + 1 + turns, burnt_known=False) for p in game.players]
    newcomers = [c for c in Colour if c not in game.colours and lab.subjects(c) > 1 and not context.order_given]
    players += [Player(colour, maybe_cards=CARDS_IN_BOX, burnt_known=False) for colour in newcomers]
    game = game.but(lab=lab, players=tuple(players), play_on=game.play_on)
    calls = (
        ()
        if context.unjudged or hypothesis.partly_seen
        else (Call(None, Query.UNEXPLAINED, tuple(sorted({m.piece.cell for m in solid}))),)
    )
    news = News.LOST_TRACK if turns or not hypothesis.partly_seen else None
    turn = hypothesis.turn if turns else _latest_turn(hypothesis)
    taken = record(hypothesis, context, game.begin_turn(game.turn), cost, turn=turn, calls=calls, news=news)
    for number in range(turns):
        game = taken.game
        taken = record(
            taken,
            context,
            game.begin_turn(game.next_colour),
            player=game.turn,
            news=None if number else News.LOST_TRACK,
        )
        taken = passed_on(taken, game.turn)
    sure_of_order = context.order_given or len(hypothesis.seated) == len(players)
    seated = taken.seated if sure_of_order or not turns else ()
    return taken.but(partly_seen=True, begun=False, seated=seated, earnings=(), unexplained=(), mistakes={}, laid=())
