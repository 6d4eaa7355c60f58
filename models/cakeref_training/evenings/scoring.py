"""Comparing what the referee made of an evening with what happened."""

import math
from collections import Counter
from dataclasses import dataclass

from cakeref import Replay
from cakeref.referee import Verdict
from cakeref.referee.model.verdict import character_name
from cakeref.rules import Cell, Colour, Lab, Token
from cakeref_training.evenings.play import FOUL_RULES, TrueTurn
from cakeref_training.evenings.timeline import Evening

# A turn's reported time may be this many seconds early or late. The last is allowed even if the next turn has ended.
EARLY, LATE, ALWAYS_IN_TIME = 1.5, 12.0, 3.0


@dataclass(frozen=True)
class _ReportedTurn:
    player: Colour
    time: float
    majority: Colour | None
    lab: Lab
    fouls: tuple[str, ...]
    questions: int
    character: str | None
    details: str


def score(evening: Evening, result: Verdict | Replay) -> Counter[str]:
    """Counts that add up over evenings, with `Counter.update`."""
    pairs, extra = _match(evening, result)
    over = result.over if isinstance(result, Verdict) else result.game_over
    cakes = {colour: result.cakes.get(colour, 0) for colour in evening.start.colours}
    right = (over, cakes, set(result.winners)) == (evening.end.over, evening.end.cakes, set(evening.end.winners))
    trusted = getattr(result, "trusted", True)
    planted = [(turn.foul, seen.fouls if seen else ()) for turn, seen in pairs if turn.foul]
    counts = {
        "games": 1,
        "results_right": right,
        "turns": len(pairs),
        "turns_right": sum(_right(turn, seen) for turn, seen in pairs),
        "extra_turns": len(extra),
        "fouls": len(planted),
        "fouls_caught": sum(bool(called) for _, called in planted),
        "fouls_named": sum(FOUL_RULES[foul] in called for foul, called in planted),
        "false_fouls": sum(bool(seen.fouls) for seen in [*extra, *(s for t, s in pairs if s and not t.foul)]),
        "questions": sum(seen.questions for seen in _reported(result)),
        "characters": sum(turn.game.character is not None for turn, _ in pairs),
        "characters_right": sum(
            turn.game.character is not None and _same_character(turn, seen) for turn, seen in pairs
        ),
        "trusted": trusted,
        "wrong_yet_trusted": trusted and not right,
    }
    return Counter({name: int(count) for name, count in counts.items()})


def misjudged(evening: Evening, result: Verdict | Replay) -> list[str]:
    """A paragraph for each turn that was missed, invented or judged wrongly, or that drew a question."""
    pairs, extra = _match(evening, result)
    paragraphs = []
    for number, (turn, seen) in enumerate(pairs, 1):
        fouls = (FOUL_RULES[turn.foul],) if turn.foul else ()
        if seen and _right(turn, seen) and seen.fouls == fouls and not seen.questions and _same_character(turn, seen):
            continue
        events = [touch.event for touch in turn.touches if touch.event]
        lines = [
            f"turn {number}, {turn.player} at {turn.time:.1f} s, majority {turn.majority}, foul {turn.foul} {events}",
            *([f"    character {turn.game.character.name}"] if turn.game.character else []),
            *(f"    {action}" for action in turn.actions),
            f"  judged {_described(seen)}" if seen else "  not found",
        ]
        if seen and (cells := _wrong_cells(turn.game.lab, seen.lab)):
            lines.append(f"  wrong rooms, counted from the leftmost: {[tuple(cell) for cell in cells]}")
        paragraphs.append("\n".join(lines))
    return paragraphs + [f"extra turn, {_described(seen)}" for seen in extra]


def _described(seen: _ReportedTurn) -> str:
    rulings = f"fouls {list(map(str, seen.fouls))}, {seen.questions} questions, character {seen.character}"
    return f"{seen.player} at {seen.time:.1f} s, majority {seen.majority}, {rulings}{seen.details}"


def _reported(result: Verdict | Replay) -> list[_ReportedTurn]:
    if isinstance(result, Replay):
        return [
            _ReportedTurn(
                turn.player,
                turn.time,
                turn.majority,
                turn.game.lab,
                tuple(foul.rule for foul in turn.fouls),
                len(turn.questions),
                turn.character,
                "".join(f"\n    {line}" for line in (*turn.cards, *turn.questions)),
            )
            for turn in result.turns
        ]
    return [
        _ReportedTurn(
            turn.player,
            turn.time,
            turn.majority,
            turn.lab,
            tuple(ruling.foul.rule for ruling in turn.fouls if ruling.foul),
            len(turn.questions) + (turn.character_question is not None),
            turn.character,
            "".join(f"\n    {line}" for line in (*turn.actions, *turn.questions)),
        )
        for turn in result.all_turns
        if turn is not result.current or turn.fouls or turn.questions
    ]


def _match(
    evening: Evening, result: Verdict | Replay
) -> tuple[list[tuple[TrueTurn, _ReportedTurn | None]], list[_ReportedTurn]]:
    """Pairs each true turn with the most similar one reported near its time, and lists the reported ones left over."""
    left, pairs = _reported(result), []
    slack = max(1.0, evening.habits.pace)
    for turn, following in zip(evening.turns, [*(turn.time for turn in evening.turns[1:]), math.inf], strict=True):
        latest = min(turn.time + LATE * slack, max(following - EARLY, turn.time + ALWAYS_IN_TIME))
        near = [seen for seen in left if turn.time - EARLY * slack <= seen.time <= latest]
        seen = min(near, key=lambda seen: len(_wrong_cells(turn.game.lab, seen.lab)), default=None)
        if seen:
            left.remove(seen)
        pairs.append((turn, seen))
    return pairs, left


def _right(turn: TrueTurn, seen: _ReportedTurn | None) -> bool:
    if seen is None or (seen.player, seen.majority) != (turn.player, turn.majority):
        return False
    return not _wrong_cells(turn.game.lab, seen.lab)


def _same_character(turn: TrueTurn, seen: _ReportedTurn | None) -> bool:
    return seen is not None and seen.character == character_name(turn.game)


def _wrong_cells(true: Lab, seen: Lab) -> list[Cell]:
    """The rooms that differ. The portals and GLaDOS are left out, since their real look is unknown."""
    one, other = (
        {cell: (*room[:2], room.tokens & {Token.TURRET, Token.CUBE}) for cell, room in lab.normalised().items()}
        for lab in (true, seen)
    )
    return sorted(cell for cell in one.keys() | other.keys() if one.get(cell) != other.get(cell))
