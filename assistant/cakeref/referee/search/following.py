"""Following a game: what is believed after each line of the script."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cakeref.referee.model import costs
from cakeref.referee.model.context import Context
from cakeref.referee.model.event_order import AnnotatedReading, Correction
from cakeref.referee.model.events import (
    Answer,
    CharacterNamed,
    EndedNow,
    Event,
    NotOverYet,
    Paused,
    Played,
    PositionSet,
    Resumed,
    RewardsCorrected,
)
from cakeref.referee.model.evidence import Evidence, PieceAt
from cakeref.referee.model.faces import Face, Faces, remember_faces, with_faces
from cakeref.referee.model.hypothesis import Checkpoint, Hypothesis, Moment
from cakeref.referee.model.labs import lab_of, shifted
from cakeref.referee.search import corrections
from cakeref.referee.search.advance import resumed
from cakeref.referee.search.best_first import explain
from cakeref.referee.search.joining import align, being_set_up, joining, starting
from cakeref.referee.search.misreads import MOST_TAKEN_QUIETLY, finished, strangeness
from cakeref.referee.search.takebacks import padded_move
from cakeref.rules import Colour, HouseRules
from cakeref.rules.parts import PORTALS

LAST_LOOKS = 4  # at other tables after the end, in which a misread ending or a take-back can still show


@dataclass(frozen=True, slots=True)
class Belief:
    house: HouseRules
    players: tuple[Colour, ...]  # empty unless they were given
    hypotheses: tuple[Hypothesis, ...] = ()  # the best first
    moment: Moment = Moment("start", 0.0)
    evidence: Evidence | None = None  # the last reading that was judged
    faces: Faces = field(default_factory=dict)
    answers: Mapping[str, Answer] = field(default_factory=dict)
    portals_seen: bool = False
    entered: int = 0  # positions and actions entered by hand
    paused: bool = False
    after_pause: bool = False
    ended: bool = False
    strayed: int = 0  # readings in a row that are far from the table on which the game finished


def follow(belief: Belief, line: AnnotatedReading | Event) -> Belief:
    match line:
        case AnnotatedReading():
            return belief if belief.paused or belief.ended or _put_away(belief) else _look(belief, line)
        case Paused():
            return replace(belief, paused=True)
        case Resumed():
            return replace(belief, paused=False, after_pause=belief.after_pause or belief.paused)
        case EndedNow():
            return replace(belief, ended=bool(belief.hypotheses))
        case NotOverYet():
            return _play_on(belief)
        case PositionSet():
            moment = Moment(f"entry{belief.entered}", line.time)
            hypothesis = corrections.position(
                line, belief.house, belief.hypotheses[0] if belief.hypotheses else None, moment
            )
            return Belief(
                belief.house, line.players, (hypothesis,), moment, entered=belief.entered + 1, paused=belief.paused
            )
        case Played() if belief.hypotheses and not belief.ended:
            moment = Moment(f"entry{belief.entered}", line.time, None, belief.moment.shift)
            context = Context(moment, order_given=True, portals_seen=True)
            hypothesis = corrections.play(belief.hypotheses[0], line.action, context)
            return replace(belief, hypotheses=(hypothesis,), moment=moment, entered=belief.entered + 1)
        case CharacterNamed():
            return replace(
                belief, hypotheses=tuple(corrections.correct(s, line, belief.moment) for s in belief.hypotheses)
            )
    if isinstance(line, Correction) and belief.hypotheses:
        faces = {} if isinstance(line, RewardsCorrected) else belief.faces  # the lab now knows better
        return replace(
            belief, hypotheses=(corrections.correct(belief.hypotheses[0], line, belief.moment),), faces=faces
        )
    return belief


def _put_away(belief: Belief) -> bool:
    return belief.strayed >= LAST_LOOKS and finished(belief.hypotheses[0])


def _play_on(belief: Belief) -> Belief:
    hypotheses = belief.hypotheses
    if hypotheses and hypotheses[0].game.over:
        best = hypotheses[0]
        hypothesis = next((s for s in hypotheses if not s.game.over), None) or resumed(
            best.but(game=best.game.but(play_on=True))
        )
        hypotheses = (hypothesis.then(Checkpoint(belief.moment, firm=True), turns_ended=0),)
    return replace(belief, hypotheses=hypotheses, ended=False, strayed=0, after_pause=True)


def _look(belief: Belief, look: AnnotatedReading) -> Belief:
    reading, hypotheses, shift = look.reading, list(belief.hypotheses), belief.moment.shift
    if hypotheses:
        shift = align(hypotheses[0].game.lab, lab_of(reading.rooms), shift, reading.anchored)
    moment = Moment(str(look.number), reading.time, look.number, shift)
    evidence = Evidence(reading, shift, look.corrected)
    if hypotheses and _rematch(hypotheses[0], evidence, belief.house):
        return replace(belief, strayed=LAST_LOOKS)
    known = {c: Face(r.rewards, r.rewards is not None) for c, r in hypotheses[0].game.lab.items()} if hypotheses else {}
    faces = remember_faces({**known, **belief.faces}, evidence, belief.evidence, shifted(look.vouched, shift))
    answers = {**belief.answers, **look.answers} if look.answers else belief.answers
    portals_seen = belief.portals_seen or (None not in map(evidence.lab.find, PORTALS))
    belief = replace(belief, moment=moment, evidence=evidence, faces=faces, answers=answers, portals_seen=portals_seen)
    hypotheses = [with_faces(hypothesis, faces, evidence) for hypothesis in _candidates(belief, evidence)]
    if not hypotheses:
        return replace(belief, hypotheses=(), strayed=0)
    if look.portals is not None:
        portals = shifted(look.portals, shift)
        hypotheses = [
            hypothesis.but(game=corrections.with_rooms_corrected(hypothesis.game, portals)) for hypothesis in hypotheses
        ]
    hypotheses = explain(hypotheses, evidence, _occasion(belief, look, hypotheses[0], evidence))
    far = finished(hypotheses[0]) and strangeness(evidence.difference(hypotheses[0].game.lab)) > MOST_TAKEN_QUIETLY
    return replace(belief, hypotheses=tuple(hypotheses), after_pause=False, strayed=belief.strayed + 1 if far else 0)


def _rematch(best: Hypothesis, evidence: Evidence, house: HouseRules) -> bool:
    """Whether the next game is being set up. In a game's first round, that table could still be a take-back."""
    return finished(best) and best.turn > len(best.game.players) and being_set_up(evidence.lab, house)


def _candidates(belief: Belief, evidence: Evidence) -> list[Hypothesis]:
    """Until a turn has been played, the table may still be being set up, so the game may begin afresh."""
    hypotheses = list(belief.hypotheses)
    best = hypotheses[0] if hypotheses else None
    if belief.entered or (best and best.turn > best.joined):
        return hypotheses
    table = (evidence.lab, belief.house, belief.players, belief.moment)
    if being_set_up(evidence.lab, belief.house):
        return starting(*table, 0.0) or (hypotheses if best and (best.turn or best.game.over) else [])
    if best is None:
        return starting(*table, 0.0) + joining(*table, 0.0)
    if best.turn:
        return hypotheses
    afresh = best.cost - costs.JOIN / 2 if best.joined else best.cost + costs.MARGIN
    redo = costs.REDO + costs.REDO_BY_ADDING * bool(padded_move(best, evidence))
    return hypotheses + starting(*table, best.cost + redo) + joining(*table, afresh)


def _news(hypothesis: Hypothesis, evidence: Evidence) -> list[PieceAt]:
    return [spot for spot, excess in evidence.difference(hypothesis.game.lab).items() if excess > 0]


def _occasion(belief: Belief, look: AnnotatedReading, best: Hypothesis, evidence: Evidence) -> Context:
    known, seen = best.game.lab.shape, evidence.lab.shape
    turns_missed = min(len(known - seen), len(seen - known)) > 1
    camera_wrong = Answer.CAMERA_WRONG in look.answers.values()
    return Context(
        belief.moment,
        belief.answers,
        unread=frozenset(cell for cell in known | seen if cell not in belief.faces or not belief.faces[cell].sure),
        vouched=frozenset(cell for cell, face in belief.faces.items() if face.vouched),
        old_mistakes=frozenset(shifted(tuple(look.old_mistakes), belief.moment.shift)),
        order_given=bool(belief.players),
        portals_seen=belief.portals_seen,
        maybe_portals=frozenset(s.cell for s in (*evidence.hints, *_news(best, evidence)) if s.kind in PORTALS),
        gap=look.reading.after_gap or belief.after_pause or turns_missed,
        unjudged=belief.after_pause or camera_wrong,
        camera_wrong=camera_wrong,
        no_cards=look.no_cards,
        named=look.named,
    )
