"""What people should know about a game as a whole, beside its turns."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cakeref.i18n import Translator
from cakeref.i18n.names import advice_text, answer_name, cause_text, clock, distrust_text, gap_text, listed, notice_text
from cakeref.i18n.rulings import rule_title
from cakeref.i18n.wording import Wording
from cakeref.record import GameSummary
from cakeref.record.pictures import clearest_after_turns
from cakeref.referee import Answered, NoticeKind, Turn, lab_of
from cakeref.rules import Cell, Colour, Rule
from cakeref.session import Snapshot
from cakeref.session.playback import Playback
from cakeref.vision.observation import COLOUR_ADVICE, TWO_LABS_ADVICE, Advice

MOST_GAPS = 3  # the log has the rest


def record_warnings(words: Wording, snapshot: Snapshot) -> Iterator[str]:
    """What is unusual about the record, whether or not the camera followed the game."""
    tr = words.tr
    verdict = snapshot.verdict
    if snapshot.earlier and snapshot.earlier != (now := GameSummary.of(verdict)):
        yield tr(
            "This game was judged again, and the result differs. Before: {before}. Now: {now}.",
            before=_summary(snapshot.earlier, words),
            now=_summary(now, words),
        )
    for answered in verdict.unmatched_answers:
        yield _unmatched(tr, answered, snapshot)
    if any(notice.kind is NoticeKind.OTHER_DIRECTION for notice in verdict.notices):
        yield notice_text(tr, NoticeKind.OTHER_DIRECTION)
    yield from _picture_warnings(tr, snapshot)
    if verdict.other_games:
        others = tr.plural("cakeref also saw {n} other game.", "cakeref also saw {n} other games.", verdict.other_games)
        which = tr("This is the first game that was finished.") if verdict.over else tr("This is the last game.")
        yield f"{others} {which}"


def result_warnings(words: Wording, snapshot: Snapshot) -> tuple[str, ...]:
    """What to know before relying on the count, with the longest gaps."""
    verdict = snapshot.verdict
    longest = sorted(verdict.gaps, key=lambda gap: gap.start - gap.end)[:MOST_GAPS]
    distrust = [distrust_text(words.tr), *(gap_text(words.tr, gap) for gap in verdict.gaps if gap in longest)]
    return (
        *(_skipped_pictures(words.tr, snapshot) if verdict.trusted else distrust),
        *record_warnings(words, snapshot),
    )


def doubts(words: Wording, snapshot: Snapshot) -> tuple[str, ...]:
    """Every ruling, turn and count that is still in doubt. `result_warnings` has what concerns the game as a whole."""
    tr, verdict = words.tr, snapshot.verdict
    found = [doubt for turn in verdict.all_turns for doubt in _doubts_of_turn(words, turn)]
    if guessed := [str(turn.number) for turn in verdict.all_turns if turn.guessed]:
        found.append(
            tr.plural(
                "Turn {numbers} was not seen, so its actions are a guess.",
                "Turns {numbers} were not seen, so their actions are a guess.",
                len(guessed),
                numbers=listed(tr, guessed),
            )
        )
    if verdict.game and (unknown := [player.colour for player in verdict.game.players if not player.burnt_known]):
        found.append(tr("The number of burnt cakes is not known for {players}.", players=words.players(unknown)))
    if verdict.game and (unsure := _unsure_at_the_end(snapshot) & verdict.game.lab.shape):
        found.append(tr("Check the pieces in {rooms}.", rooms=words.rooms(sorted(unsure))))
    return tuple(found)


def _doubts_of_turn(words: Wording, turn: Turn) -> Iterator[str]:
    tr = words.tr
    questions = [words.character_question(turn)]
    for ruling in turn.rulings:
        if ruling.settled:
            continue
        if ruling.question:
            questions.append(words.headline(ruling))
        else:
            yield tr("Turn {number}, foul not put right: {foul}.", number=turn.number, foul=words.headline(ruling))
    for question in filter(None, questions):
        yield tr("Turn {number}, not answered: {question}", number=turn.number, question=question)


def _unsure_at_the_end(snapshot: Snapshot) -> frozenset[Cell]:
    """While the game goes on, that is now. What the camera saw after its end does not matter."""
    verdict, last = snapshot.verdict, len(snapshot.observations) - 1
    if verdict.over and verdict.turns:
        last = clearest_after_turns(verdict, snapshot.observations).get(verdict.turns[-1].number, -1)
    return snapshot.unsure(last) if last >= 0 else frozenset()


def remarks(words: Wording, snapshot: Snapshot) -> list[tuple[float, str]]:
    """What a printed log tells between the turns, with the times: notices, gaps and the players' corrections."""
    verdict, observations = snapshot.verdict, snapshot.observations
    said = [(one.time, words.notice(one)) for one in verdict.notices if one.kind is not NoticeKind.STARTED]
    said += [(gap.start, gap_text(words.tr, gap)) for gap in verdict.gaps]
    corrections = words.corrections(snapshot.corrected)
    said += [(observations[reading].reading.time, text) for reading, text in corrections if reading < len(observations)]
    return sorted(said, key=lambda pair: pair[0])


def playback_warnings(words: Wording, playback: Playback, snapshot: Snapshot) -> tuple[str, ...]:
    """For a source that was refereed with nobody watching."""
    return (
        *map(words.tr.say, playback.warnings),
        *record_warnings(words, snapshot),
        *_skipped_pictures(words.tr, snapshot),
        *_following_warnings(words.tr, snapshot),
        *_wrong_players(words.tr, snapshot, playback.players),
    )


def _picture_warnings(tr: Translator, snapshot: Snapshot) -> Iterator[str]:
    given = {advice for observation in snapshot.observations for advice in observation.advice}
    yield from (advice_text(tr, advice) for advice in (*TWO_LABS_ADVICE, Advice.SQUASHED) if advice in given)


def _skipped_pictures(tr: Translator, snapshot: Snapshot) -> Iterator[str]:
    causes = {observation.reading.trouble for observation in snapshot.observations}
    for cause in COLOUR_ADVICE:
        if cause in causes and snapshot.verdict.game:
            yield f"{tr('Some pictures were skipped.')} {cause_text(tr, cause)}"


def _following_warnings(tr: Translator, snapshot: Snapshot) -> Iterator[str]:
    if snapshot.verdict.game is None:
        causes = dict.fromkeys(observation.reading.trouble for observation in snapshot.observations)
        yield from (cause_text(tr, cause) for cause in causes if cause)
        if None in causes:
            yield tr("cakeref saw a lab, but no game was played in it.")
    elif not snapshot.verdict.trusted:
        yield distrust_text(tr)


def _wrong_players(tr: Translator, snapshot: Snapshot, given: Sequence[Colour]) -> Iterator[str]:
    """Wrong colours would otherwise show only as a game that nothing explains."""
    if not given:
        return
    labs, words = [lab_of(observation.reading.rooms) for observation in snapshot.observations], Wording(tr)
    presence = Counter(colour for lab in labs for colour in lab.colours)
    if left_out := [colour for colour in Colour if colour not in given and presence[colour] > len(labs) / 2]:
        yield tr("On the table, but not among the players given: {players}.", players=words.players(left_out))
    if labs and (absent := [colour for colour in given if not presence[colour]]):
        yield tr("Among the players given, but not on the table: {players}.", players=words.players(absent))


def _summary(summary: GameSummary, words: Wording) -> str:
    tr = words.tr
    if not summary.players:
        return tr("no game")
    cakes = ", ".join(f"{words.player(colour)} {summary.cakes.get(colour, 0)}" for colour in summary.players)
    outcome = tr("won by {players}", players=words.players(summary.winners)) if summary.over else tr("unfinished")
    turns = tr.plural("{n} turn", "{n} turns", summary.turns)
    return tr("{turns}, {outcome} (cakes: {cakes})", turns=turns, outcome=outcome, cakes=cakes)


def _unmatched(tr: Translator, answered: Answered, snapshot: Snapshot) -> str:
    """A ruling's id begins with its reading and its rule, which is all that is left of it."""
    reading, rule, *_ = *answered.ruling.split(":"), ""
    title = rule_title(tr, Rule(rule)) if rule in tuple(Rule) else tr("Unexplained change")
    if reading.isdecimal() and int(reading) < len(snapshot.observations):
        title += f", {clock(snapshot.observations[int(reading)].reading.time)}"
    return tr(
        "The answer “{answer}” belongs to a ruling that cakeref no longer makes ({ruling}).",
        answer=answer_name(tr, answered.answer),
        ruling=title,
    )
