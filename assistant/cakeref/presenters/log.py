"""The log of turns, and what of it is chimed or said aloud."""

from dataclasses import dataclass, replace
from typing import Literal

from cakeref.i18n import Translator
from cakeref.i18n.names import answer_name, clock, distrust_text, ongoing_cause
from cakeref.presenters.view_state import ViewState
from cakeref.presenters.warnings import remarks
from cakeref.referee import CharacterQuestion, NoCardPlayed, Ruling, Turn
from cakeref.rules import CardAction, Colour
from cakeref.session import Snapshot

Alarm = Literal["foul", "question", "lost"]


@dataclass(frozen=True, slots=True)
class LogRuling:
    ruling: str
    text: str
    foul: bool
    waived: bool


@dataclass(frozen=True, slots=True)
class LogCharacter:
    """The character on a card that was played, which a click names or corrects."""

    text: str
    question: CharacterQuestion


@dataclass(frozen=True, slots=True)
class LogEntry:
    """A turn or, with no colour, a notice, a gap or a correction."""

    text: str
    colour: Colour | None = None
    title: str = ""
    time: str = ""
    position: int | None = None
    turn: int | None = None  # its number
    can_enter: bool = False
    flags: tuple[LogRuling, ...] = ()
    no_card: NoCardPlayed | None = None
    characters: tuple[LogCharacter, ...] = ()
    chosen: bool = False
    guessed: bool = False


def log(view_state: ViewState) -> tuple[LogEntry, ...]:
    """It depends on the snapshot alone. Wording a long game takes a while, so keep it until that changes."""
    timed = [(turn.time, _entry(view_state, turn)) for turn in view_state.snapshot.verdict.all_turns]
    timed += [(time, LogEntry(text)) for time, text in remarks(view_state.words, view_state.snapshot)]
    return tuple(entry for _, entry in sorted(timed, key=lambda pair: pair[0]))


def with_chosen(entries: tuple[LogEntry, ...], view_state: ViewState) -> tuple[LogEntry, ...]:
    shown = view_state.coming_turn if view_state.past else None
    return tuple(replace(one, chosen=True) if shown and one.turn == shown.number else one for one in entries)


def rulings_so_far(view_state: ViewState) -> list[LogRuling]:
    """The newest first, each with its turn's number."""
    flags = [(turn, _flag(view_state, one)) for turn in view_state.snapshot.verdict.all_turns for one in turn.rulings]
    return [
        replace(flag, text=view_state.tr("Turn {number}: {what}", number=turn.number, what=flag.text))
        for turn, flag in reversed(flags)
    ]


def _entry(view_state: ViewState, turn: Turn) -> LogEntry:
    first, last = turn.first_reading, turn.last_reading
    return LogEntry(
        text="\n".join(view_state.words.turn_lines(turn)),
        colour=turn.player,
        title=view_state.words.turn_title(turn),
        time=clock(turn.time),
        position=view_state.position_of(turn),
        turn=turn.number,
        can_enter=not view_state.snapshot.by_hand and turn is not view_state.snapshot.verdict.current,
        flags=tuple(_flag(view_state, ruling) for ruling in turn.rulings),
        no_card=NoCardPlayed(first, last) if turn.cards and first is not None and last is not None else None,
        characters=_characters(view_state.tr, view_state.snapshot, turn)
        if view_state.snapshot.house.use_characters
        else (),
        guessed=turn.guessed,
    )


def _flag(view_state: ViewState, ruling: Ruling) -> LogRuling:
    answer = f" · {answer_name(view_state.tr, ruling.answer)}" if ruling.answer else ""
    return LogRuling(ruling.id, view_state.words.headline(ruling) + answer, ruling.question is None, ruling.waived)


def _characters(tr: Translator, snapshot: Snapshot, turn: Turn) -> tuple[LogCharacter, ...]:
    """One for each reading that showed a card. By hand there are none, so only the latest card can be named."""
    names = {step.reading: step.character for step in turn.steps if isinstance(step.action, CardAction)}
    if None in names and turn is not [one for one in snapshot.verdict.all_turns if one.cards][-1]:
        return ()
    return tuple(
        LogCharacter(
            tr("Change the character…") if name else tr("Name the character…"),
            CharacterQuestion(reading),
        )
        for reading, name in names.items()
    )


def alarms(view_state: ViewState) -> dict[object, Alarm]:
    """What calls for a chime, fouls first, each under a key that stays the same for as long as it is the same."""
    found: dict[object, Alarm] = {}
    for ruling in sorted(view_state.snapshot.verdict.open_rulings, key=lambda one: one.question is not None):
        if ruling.answer is None and not ruling.called:
            # A ruling's id changes if later evidence moves it to another reading.
            key = view_state.turn_of(ruling).number, ruling.foul and ruling.foul.rule, ruling.question is None
            found[key] = "question" if ruling.question else "foul"
    if cause := ongoing_cause(view_state.snapshot.verdict):
        found[cause] = "lost"
    return found


def announcements(view_state: ViewState) -> dict[object, str]:
    """All that could have been said so far, each under a key that survives judging again."""
    verdict, words = view_state.snapshot.verdict, view_state.words
    said: dict[object, str] = {turn.number: words.turn_spoken(turn) for turn in verdict.turns}
    for ruling in verdict.rulings:
        said[ruling.id] = (
            words.ruling(ruling) if ruling.question else view_state.tr("Foul. {what}", what=words.ruling(ruling))
        )
    if verdict.over:
        said[verdict.winners] = f"{view_state.tr('Game over')}. {words.result(verdict)}"
        if not verdict.trusted:
            said[verdict.winners] += f" {distrust_text(view_state.tr)}"
    return said
