"""From the best story to the verdict: its deeds gathered into turns, in the cells that the players see."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.events import Answer
from cakeref.referee.model.evidence import CAKE, SUBJECT, Evidence
from cakeref.referee.model.hypothesis import Aside, Call, Checkpoint, Hypothesis, InferredAction
from cakeref.referee.model.labs import shifted
from cakeref.referee.results.verdict import Notice, Query, Ruling, Stage, Step, Turn, Verdict
from cakeref.referee.search.following import Belief
from cakeref.referee.search.turn_order import call_debts
from cakeref.rules import Activate, Colour, Foul, Game, Phase, Prize, Rule, TakeBonus, TakeReward

SECOND_LOOKS = 3  # a doubtful room that is clear in one of this many readings counts as seen


@dataclass(slots=True)
class _Draft:
    player: Colour
    game: Game  # after its last action
    ended: InferredAction
    seen_playing: bool = False
    deeds: list[InferredAction] = field(default_factory=list)


def transcribe(belief: Belief, answers: Mapping[str, Answer], evidence: Mapping[int, Evidence]) -> Verdict:
    if not belief.hypotheses:
        return Verdict(paused=belief.paused)
    best = belief.hypotheses[0]
    over = belief.ended or (best.game.over and (best.turn > 0 or best.begun))
    last = next((s.note for s in best.back() if isinstance(s.note, InferredAction)), None)
    if best.game.over and last is not None and Phase.RECYCLE in best.game.done:
        best = call_debts(best, Context(last.moment))  # no next turn will come to call them
    hypotheses = list(best.back())[::-1]
    drafts = _drafts(hypotheses)
    if best.joined and 0 in drafts and not drafts[0].seen_playing:
        del drafts[0]
    writer = _Writer(answers, evidence, hypotheses)
    turns = [
        writer.turn(n, draft, quiet=best.joined and turn == 0) for n, (turn, draft) in enumerate(drafts.items(), 1)
    ]
    current = turns.pop() if best.turn in drafts and not over else None
    notes = (hypothesis.note for hypothesis in hypotheses)
    return Verdict(
        Stage.OVER if over else Stage.PLAYING,
        shifted(_from_first_player(best.game, turns[0] if turns else current), -belief.moment.shift),
        shifted(hypotheses[0].game, -hypotheses[0].note.moment.shift if hypotheses[0].note else 0),
        tuple(turns),
        current,
        tuple(Notice(n.news, n.moment.time, n.moment.reading) for n in notes if isinstance(n, Aside) and n.news),
        turn_known=_turn_known(best, belief),
        character_unnamed=best.unnamed,
        paused=belief.paused,
    )


def game_at(hypothesis: Hypothesis, reading: int) -> Game | None:
    for past in hypothesis.back():
        note = past.note
        if isinstance(note, Checkpoint) and note.moment.reading is not None and note.moment.reading <= reading:
            return shifted(past.game, -note.moment.shift)
        if isinstance(note, Aside) and note.abandoned is not None and (note.moment.reading or 0) > reading:
            return game_at(note.abandoned, reading)
    return None


def _turn_known(hypothesis: Hypothesis, belief: Belief) -> bool:
    if hypothesis.begun or hypothesis.told:
        return True
    return not hypothesis.adrift if belief.players else len(hypothesis.seated) >= len(hypothesis.game.players) - 1


def _from_first_player(game: Game, first: Turn | None) -> Game:
    at = game.colours.index(first.player) if first and first.player in game.colours else 0
    return game.but(players=game.players[at:] + game.players[:at])


def _drafts(hypotheses: list[Hypothesis]) -> dict[int, _Draft]:
    struck = {hypothesis.note.strikes for hypothesis in hypotheses if isinstance(hypothesis.note, InferredAction)}
    latest = {
        s.note.moment: s.note.turn
        for s in hypotheses
        if isinstance(s.note, InferredAction) and s.note.action and s.note.player
    }
    drafts: dict[int, _Draft] = {}
    for hypothesis in hypotheses:
        deed = hypothesis.note
        if not isinstance(deed, InferredAction):
            continue
        if deed.turn not in drafts:
            if deed in struck or not (deed.action or deed.calls or deed.timed):
                continue
            drafts[deed.turn] = _Draft((hypothesis.past or hypothesis).game.turn, hypothesis.game, deed)
        draft = drafts[deed.turn]
        if deed.player is not None:
            draft.player, draft.seen_playing = deed.player, True
        # A piece that turns up only under the next player's hand was late or unseen: the turn had ended before.
        placed = deed.player is None and isinstance(deed.action, TakeBonus | TakeReward)
        overtaken = deed.moment != draft.ended.moment and latest.get(deed.moment, 0) > deed.turn
        if deed.timed and not (overtaken and deed.player is None):
            draft.game, draft.ended = hypothesis.game, deed
        elif placed and deed.action and deed.action.rooms[0] in draft.game.lab:
            draft.game = draft.game.but(lab=deed.action.effect(draft.game.but(turn=draft.player)).lab)
        if deed not in struck:
            draft.deeds.append(deed)
    return dict(sorted(drafts.items()))


class _Writer:
    def __init__(
        self, answers: Mapping[str, Answer], evidence: Mapping[int, Evidence], hypotheses: list[Hypothesis]
    ) -> None:
        self.answers, self.evidence = answers, evidence
        self.rests = {
            hypothesis.note.moment: hypothesis for hypothesis in hypotheses if isinstance(hypothesis.note, Checkpoint)
        }

    def turn(self, number: int, draft: _Draft, quiet: bool) -> Turn:
        deeds, end = draft.deeds or [draft.ended], draft.ended.moment
        steps = (Step(shifted(d.action, -d.moment.shift), d.moment.reading, d.moment.time) for d in deeds if d.action)
        activation = next((deed for deed in deeds if isinstance(deed.action, Activate)), None)
        rulings = {c.id(d.moment): self._ruling(c, d, draft.player) for d in deeds for c in d.calls if not quiet}
        first = deeds[0].moment.reading
        return Turn(
            number,
            draft.player,
            end.time,
            tuple(steps),
            shifted(activation.action.rooms[0], -end.shift) if activation and activation.action else None,
            activation.majority if activation else None,
            shifted(draft.game, -end.shift),
            tuple(rulings.values()),
            first - 1 if first else None,
            first,
            end.reading,
        )

    def _ruling(self, call: Call, deed: InferredAction, player: Colour) -> Ruling:
        moment, name = deed.moment, call.id(deed.moment)
        query = call.query or (Query.UNCLEAR_TABLE if call.foul and self._unclear(call.foul, deed) else None)
        foul, rooms = shifted((call.foul, call.foul.rooms if call.foul else call.rooms), -moment.shift)
        before = moment.reading - 1 if moment.reading else None
        return Ruling(name, player, foul, query, rooms, moment.time, before, moment.reading, self.answers.get(name))

    def _unclear(self, foul: Foul, deed: InferredAction) -> bool:
        number, rest = deed.moment.reading, self.rests.get(deed.moment)
        if number is None or rest is None or number not in self.evidence:
            return False
        if foul.rule is Rule.REWARD_MISSING and foul.piece == Prize.TURRET:
            return True  # it may have gone with the tile, or there and back
        if any(m.paid >= costs.HIDDEN and s[1:] == (foul.piece, foul.colour) for s, m in rest.mistakes.items()):
            return True  # the story itself needs the camera to be wrong about such pieces
        looks = [self.evidence[n] for n in range(number, number + SECOND_LOOKS) if n in self.evidence]
        kind = foul.piece if foul.piece in (SUBJECT, CAKE) else None
        colour = foul.colour if kind and foul.rule is not Rule.TOO_MANY_CAKES else None
        cells = foul.rooms
        if foul.rule is Rule.REWARD_MISSING:
            cells = (*rest.game.new_edge, *(rest.last_recycle.edge if rest.last_recycle else ()))
        elif foul.rule is Rule.MOVE_MISSING:
            cells, kind, colour = tuple(looks[0].rooms), SUBJECT, foul.colour
        elif foul.rule in (Rule.NOT_ON_OLD_EDGE, Rule.TILE_MISPLACED, Rule.LAB_SPLIT):
            return bool(looks[0].blind)
        return any(
            all(look.doubtful(cell, kind, colour) for look in looks if cell in look.rooms)
            for cell in cells
            if cell in looks[0].rooms
        )
