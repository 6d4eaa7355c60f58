"""What people should know about a game as a whole, beside its turns."""

from collections.abc import Iterator

from cakeref.i18n import tr, trn
from cakeref.i18n.names import answer_name, clock, news_text
from cakeref.i18n.rulings import rule_title
from cakeref.i18n.wording import Wording
from cakeref.record.heading import Standing
from cakeref.record.record import Record
from cakeref.referee import Answered, News, Verdict
from cakeref.rules import Rule


def warnings_of(record: Record, verdict: Verdict) -> tuple[str, ...]:
    return tuple(_warnings(record, verdict, Wording(record.heading.names)))


def _warnings(record: Record, verdict: Verdict, words: Wording) -> Iterator[str]:
    if record.earlier and record.earlier != (now := Standing.of(verdict)):
        yield tr(
            "This game was judged again, and the result differs. Before: {before}. Now: {now}.",
            before=_standing(record.earlier, words),
            now=_standing(now, words),
        )
    for answered in verdict.unmatched_answers:
        yield _unmatched(answered, record)
    if any(notice.news is News.OTHER_DIRECTION for notice in verdict.notices):
        yield news_text(News.OTHER_DIRECTION)
    if verdict.other_games:
        others = trn("cakeref also saw {n} other game.", "cakeref also saw {n} other games.", verdict.other_games)
        which = tr("This is the first game that was finished.") if verdict.over else tr("This is the last game.")
        yield f"{others} {which}"


def _standing(standing: Standing, words: Wording) -> str:
    if not standing.players:
        return tr("no game")
    cakes = ", ".join(f"{words.player(colour)} {standing.cakes.get(colour, 0)}" for colour in standing.players)
    outcome = tr("won by {players}", players=words.players(standing.winners)) if standing.over else tr("unfinished")
    turns = trn("{n} turn", "{n} turns", standing.turns)
    return tr("{turns}, {outcome} (cakes: {cakes})", turns=turns, outcome=outcome, cakes=cakes)


def _unmatched(answered: Answered, record: Record) -> str:
    """A ruling's id begins with its reading and its rule, which is all that is left of it."""
    reading, rule, *_ = *answered.ruling.split(":"), ""
    title = rule_title(Rule(rule)) if rule in tuple(Rule) else tr("Unexplained change")
    if reading.isdecimal() and int(reading) < len(record.sights):
        title += f", {clock(record.sights[int(reading)].reading.time)}"
    return tr(
        "The answer “{answer}” belongs to a ruling that cakeref no longer makes ({ruling}).",
        answer=answer_name(answered.answer),
        ruling=title,
    )
