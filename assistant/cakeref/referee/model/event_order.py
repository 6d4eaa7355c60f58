"""The log of events put in the order in which they take effect: each correction goes with the reading it concerns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cakeref.reading import Reading, RoomReading
from cakeref.referee.model.events import (
    Answer,
    Answered,
    CharacterNamed,
    CountsCorrected,
    Event,
    HouseChanged,
    NoCardPlayed,
    Played,
    PlayersGiven,
    PortalsCorrected,
    PositionSet,
    RewardsCorrected,
    RoomCorrected,
    Seen,
    TurnCorrected,
)
from cakeref.rules import Cell, Colour, HouseRules, Token
from cakeref.rules.parts import PORTALS

Correction = CharacterNamed | RoomCorrected | RewardsCorrected | PortalsCorrected | TurnCorrected | CountsCorrected


@dataclass(slots=True)
class AnnotatedReading:
    """A reading with all that the players have said about it."""

    number: int
    reading: Reading
    corrected: frozenset[Cell] = frozenset()
    old_mistakes: frozenset[Cell] = frozenset()
    vouched: tuple[Cell, ...] = ()  # tiles whose rewards a player has entered
    answers: dict[str, Answer] = field(default_factory=dict)
    no_cards: bool = False
    named: CharacterNamed | None = None
    portals: PortalsCorrected | None = None


@dataclass(slots=True)
class Script:
    house: HouseRules
    players: tuple[Colour, ...]
    lines: list[AnnotatedReading | Event] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)


def write_script(events: Sequence[Event], house: HouseRules, players: tuple[Colour, ...]) -> Script:
    """Events that name a reading that is not in the log are left out: an undo may have removed it."""
    script, looks, seen = Script(house, players), list[AnnotatedReading](), list[Reading]()
    corrections: list[tuple[int, Correction]] = []
    watching = False  # the game now stands as the camera last saw it, with nothing entered by hand since
    for event in events:
        if isinstance(event, Seen):
            looks.append(AnnotatedReading(len(looks), event.reading))
            seen.append(event.reading)
            script.lines.append(looks[-1])
            watching = True
        elif isinstance(event, Answered):
            script.answers[event.ruling] = event.answer
        elif isinstance(event, HouseChanged):
            script.house = event.house
        elif isinstance(event, PlayersGiven):
            script.players = event.players
            script.lines = [
                replace(line, players=event.players) if event.players and isinstance(line, PositionSet) else line
                for line in script.lines
            ]
        elif isinstance(event, NoCardPlayed):
            for look in looks[max(0, event.first_reading) : event.last_reading + 1]:
                look.no_cards = True
        elif isinstance(event, Correction) and (event.reading is not None or watching):
            corrections.append((len(looks) - 1 if event.reading is None else event.reading, event))
        else:
            script.lines.append(event)
            watching = watching and not isinstance(event, Played | PositionSet)
    for ruling, answer in script.answers.items():
        if (moment := ruling.partition(":")[0]).isdecimal() and int(moment) < len(looks):
            looks[int(moment)].answers[ruling] = answer
    edits: dict[int, list[Correction]] = {}  # made to the game once the reading is explained
    for number, correction in corrections:
        if 0 <= number < len(looks) and isinstance(correction, TurnCorrected | CountsCorrected | CharacterNamed):
            edits.setdefault(number, []).append(correction)
        if 0 <= number < len(looks):
            _amend(looks, seen, number, correction)
    lines, script.lines = script.lines, []
    for line in lines:
        script.lines += [line, *edits.get(line.number, ())] if isinstance(line, AnnotatedReading) else [line]
    return script


def _amend(looks: list[AnnotatedReading], seen: list[Reading], number: int, correction: Correction) -> None:
    look = looks[number]
    match correction:
        case RoomCorrected():
            _correct_room(looks, seen, number, correction)
        case RewardsCorrected(cell=cell, rewards=rewards):
            for stretch in (looks[number:], looks[:number][::-1]):
                for other in stretch:
                    if (room := _room(other.reading, cell)) is None:
                        break
                    other.vouched += (cell,)
                    other.reading = _with_room(other.reading, cell, replace(room, rewards=rewards, rewards_sure=True))
        case PortalsCorrected():
            look.portals = correction
            for other in looks[number:]:
                if _portals(seen[other.number]) - _portals(seen[number]):
                    break
                other.reading = _with_portals(other.reading, correction)
        case CharacterNamed():
            look.named = correction


def _correct_room(looks: list[AnnotatedReading], seen: list[Reading], number: int, correction: RoomCorrected) -> None:
    cell, look = correction.cell, looks[number]
    misread = _contents(seen[number], cell)
    look.corrected |= {cell}
    if number == 0 or _contents(seen[number - 1], cell) == misread:
        look.old_mistakes |= {cell}
    for other in looks[number:]:
        if _contents(seen[other.number], cell) != misread:
            break
        old = _room(other.reading, cell) or RoomReading(cell)
        room = RoomReading(
            cell, correction.subjects, correction.cakes, correction.tokens, old.rewards, old.rewards_sure
        )
        other.reading = _with_room(other.reading, cell, room if correction.present else None)


def _room(reading: Reading, cell: Cell) -> RoomReading | None:
    return next((room for room in reading.rooms if room.cell == cell), None)


def _contents(reading: Reading, cell: Cell) -> object:
    room = _room(reading, cell)
    return room and (room.subjects, room.cakes, room.tokens - {Token.GLADOS})


def _with_room(reading: Reading, cell: Cell, room: RoomReading | None) -> Reading:
    others = tuple(other for other in reading.rooms if other.cell != cell)
    return replace(reading, rooms=others if room is None else (*others, room))


def _portals(reading: Reading) -> set[tuple[Token, Cell]]:
    return {(token, room.cell) for room in reading.rooms for token in room.tokens if token in PORTALS}


def _with_portals(reading: Reading, portals: PortalsCorrected) -> Reading:
    def tokens(room: RoomReading) -> frozenset[Token]:
        here = (token for token, cell in zip(PORTALS, (portals.orange, portals.blue), strict=True) if cell == room.cell)
        return room.tokens.difference(PORTALS).union(here)

    return replace(reading, rooms=tuple(replace(room, tokens=tokens(room)) for room in reading.rooms))
