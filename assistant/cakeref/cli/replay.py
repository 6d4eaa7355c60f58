"""`cakeref replay`."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path

from cakeref.api.json_output import replay_json
from cakeref.api.replay_result import listed_turns
from cakeref.cli.console import progress_bar, show, show_json, tell
from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.i18n.names import at_least, clock, distrust_text, gap_announcement
from cakeref.i18n.wording import Wording
from cakeref.outputs import refuse_existing
from cakeref.presenters.warnings import playback_warnings, remarks
from cakeref.referee import Turn, Verdict
from cakeref.rules import Game
from cakeref.session import Session, Snapshot
from cakeref.session.playback import Playback
from cakeref.sources import redact


def replay_source(
    tr: Translator,
    playback: Playback,
    as_json: bool,
    record: Path | None,
    report: Path | None,
    other_inputs: Sequence[str | None],
) -> None:
    def tell_of_gap(before: Verdict, now: Verdict) -> None:
        if announcement := gap_announcement(tr, before, now):
            tell(announcement)

    playback.on_verdict = tell_of_gap
    name = playback.name if os.path.lexists(playback.name) else redact(playback.name)
    with ExitStack() as stack:
        try:
            playback.claim_outputs(record, report, other_inputs)
            if not playback.overwrite:
                _refuse_existing(record, report)
            with nullcontext(lambda _: None) if playback.attend else progress_bar(Path(name).name) as progress:
                session = stack.enter_context(playback.run(progress))
        except KeyboardInterrupt as interrupt:
            if record and playback.session and playback.session.path == record and not playback.session.save_error:
                interrupt.add_note(tr("Every finished turn is in {file}.", file=record))
            raise
        except CakerefError as error:
            if as_json:
                show_json({"source": name, "error": tr.say(error)})
            raise
        _finish(tr, session, playback, as_json, report)


def _refuse_existing(record: Path | None, report: Path | None) -> None:
    if record:
        refuse_existing(record)
    if report:
        from cakeref.report.page import is_report  # Jinja2 is slow to load

        refuse_existing(report, is_report)


def _finish(tr: Translator, session: Session, playback: Playback, as_json: bool, report: Path | None) -> None:
    """The result is printed even if a file cannot be written, and files are written even if nobody reads it."""
    snapshot = session.snapshot()
    words = Wording.of(tr, snapshot.verdict, snapshot.names)
    warnings = playback_warnings(words, playback, snapshot)
    for warning in warnings:
        tell(warning)
    try:
        if as_json:
            show_json(replay_json(session.verdict, words, warnings))
        else:
            _show_log(snapshot, words)
    finally:
        if report:
            from cakeref.report.page import write_report  # Jinja2 is slow to load

            with progress_bar(report.name, lasting=False) as progress:
                write_report(tr, session, report, progress)
    if session.save_error:
        raise session.save_error


def _show_log(snapshot: Snapshot, words: Wording) -> None:
    tr, verdict = words.tr, snapshot.verdict
    items: list[tuple[float, str | Turn]] = [*remarks(words, snapshot), *((t.time, t) for t in listed_turns(verdict))]
    for time, item in sorted(items, key=lambda pair: pair[0]):
        if isinstance(item, Turn):
            _show_turn(item, words)
        else:
            show(f"{clock(time):>7}  {item}")
    if verdict.game:
        show()
        _show_scores(verdict.game, words)
        show()
        show(words.ending(verdict) or tr("The game is not over."))
    show(words.result(verdict))
    if verdict.game and not verdict.trusted:
        show(distrust_text(tr))


def _show_turn(turn: Turn, words: Wording) -> None:
    lines = words.turn_lines(turn)
    lines += [words.tr("FOUL ({rule}): {text}", rule=words.title(foul), text=words.ruling(foul)) for foul in turn.fouls]
    lines += [words.tr("QUESTION: {text}", text=question) for question in words.questions(turn)]
    show(f"{clock(turn.time):>7}  {words.turn_title(turn)}")
    for line in lines:
        show(" " * 11 + line)


def _show_scores(game: Game, words: Wording) -> None:
    tr = words.tr
    headings = tr.within("scores", "Cakes"), tr.within("scores", "Burnt"), tr.within("scores", "Cakes in supply")
    rows = [("", *headings, tr.within("scores", "Subjects"), tr.within("scores", "Cards"))]
    for player in game.players:
        colour, known = player.colour, player.burnt_known
        rows.append(
            (
                words.player(colour),
                str(game.lab.cakes(colour)),
                at_least(player.burnt, known),
                str(game.cake_supply(colour)) if known else "?",
                str(game.lab.subjects(colour)),
                at_least(player.cards, not player.maybe_cards),
            )
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *counts in rows:
        show(name.ljust(widths[0]) + "".join(n.rjust(width + 2) for n, width in zip(counts, widths[1:], strict=True)))
