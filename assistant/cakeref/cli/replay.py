"""`cakeref replay`."""

import os
from contextlib import ExitStack
from pathlib import Path

from cakeref.cli import outputs
from cakeref.cli.console import EXPECTED, progress_bar, show, show_json, tell
from cakeref.i18n import say, tr, trc
from cakeref.i18n.names import clock, distrust_text, gap_text, news_text
from cakeref.i18n.wording import Wording
from cakeref.referee import Gap, News, Notice, Turn, Verdict
from cakeref.rules import Game
from cakeref.session import Keep, Session
from cakeref.session.playback import Playback
from cakeref.session.results import listed_turns, replay_json
from cakeref.sources import redact


def replay_source(playback: Playback, as_json: bool, record: Path | None, report: Path | None) -> None:
    name = str(playback.source) if os.path.lexists(playback.source) else redact(str(playback.source))
    with ExitStack() as stack:
        try:
            if record:
                outputs.claim(record, playback.overwrite, [playback.source])
            if report:
                others = [playback.source, *([record] if record else [])]
                outputs.claim(report, playback.overwrite, others, outputs.is_report)
            playback.keep = record or (Keep.TEMPORARY if report else Keep.NOTHING)
            with progress_bar(Path(name).name) as progress:
                session = stack.enter_context(playback.run(progress))
        except KeyboardInterrupt as interrupt:
            session_so_far = playback.session
            if record and record.exists() and session_so_far and session_so_far.readings and not session_so_far.trouble:
                interrupt.add_note(tr("Every finished turn is in {file}.", file=record))
            raise
        except EXPECTED as error:
            if as_json:
                show_json({"source": name, "error": say(error)})
            raise
        _finish(session, as_json, report, tuple(playback.warnings))


def _finish(session: Session, as_json: bool, report: Path | None, warnings: tuple[str, ...]) -> None:
    """The result is printed even if a file cannot be written, and files are written even if nobody reads it."""
    words = session.snapshot().words
    for warning in warnings:
        tell(warning)
    try:
        if as_json:
            show_json(replay_json(session.verdict, words, warnings))
        else:
            _show_log(session.verdict, words)
    finally:
        if report:
            session.write_report(report)
    if session.trouble:
        raise session.trouble


def _show_log(verdict: Verdict, words: Wording) -> None:
    notices = [notice for notice in verdict.notices if notice.news is not News.STARTED]
    items: list[Notice | Gap | Turn] = [*notices, *verdict.gaps, *listed_turns(verdict)]
    for item in sorted(items, key=lambda item: item.start if isinstance(item, Gap) else item.time):
        if isinstance(item, Turn):
            _show_turn(item, words)
        elif isinstance(item, Gap):
            show(f"{clock(item.start):>7}  {gap_text(item)}")
        else:
            show(f"{clock(item.time):>7}  {news_text(item.news)}")
    if verdict.game:
        show()
        _show_scores(verdict.game, words)
        show()
        show(tr("The game is over.") if verdict.over else tr("The game is not over."))
    show(words.result(verdict))
    if verdict.game and not verdict.trusted:
        show(distrust_text())


def _show_turn(turn: Turn, words: Wording) -> None:
    lines = words.turn_lines(turn)
    lines += [tr("FOUL ({rule}): {text}", rule=words.title(foul), text=words.ruling(foul)) for foul in turn.fouls]
    lines += [tr("QUESTION: {text}", text=words.ruling(question)) for question in turn.questions]
    show(f"{clock(turn.time):>7}  {words.turn_title(turn)}")
    for line in lines:
        show(" " * 11 + line)


def _show_scores(game: Game, words: Wording) -> None:
    headings = trc("scores", "Cakes"), trc("scores", "Burnt"), trc("scores", "In supply")
    rows = [("", *headings, trc("scores", "Subjects"), trc("scores", "Cards"))]
    for player in game.players:
        colour, known = player.colour, player.burnt_known
        rows.append(
            (
                words.player(colour),
                str(game.lab.cakes(colour)),
                f"{player.burnt}{'' if known else '+'}",
                str(game.cake_supply(colour)) if known else "?",
                str(game.lab.subjects(colour)),
                f"{player.cards}{'+' if player.maybe_cards else ''}",
            )
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *counts in rows:
        show(name.ljust(widths[0]) + "".join(n.rjust(width + 2) for n, width in zip(counts, widths[1:], strict=True)))
