"""The readings at which something happened, and what the players have said about readings."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import reduce

from cakeref.reading import RoomReading
from cakeref.record import Record
from cakeref.record.pictures import clearest, clearest_after_turns
from cakeref.referee import (
    PortalsCorrected,
    RewardsCorrected,
    RoomCorrected,
    TrackingGap,
    Verdict,
    lab_of,
    with_rooms_corrected,
)
from cakeref.rules import Game, HouseRules, Lab
from cakeref.vision.observation import Observation

Corrected = Mapping[int, Sequence[RoomCorrected]]  # by the reading that they concern


def corrected_rooms(record: Record) -> Corrected:
    corrected: dict[int, list[RoomCorrected]] = defaultdict(list)
    latest = -1
    for entry in record.entries.values():
        if isinstance(entry, Observation):
            latest += 1
        elif isinstance(entry, RoomCorrected) and latest >= 0:
            corrected[latest if entry.reading is None else entry.reading].append(entry)
    return dict(corrected)


def game_shown_at(
    reading: int, verdict: Verdict, observations: Sequence[Observation], corrected: Corrected
) -> Game | None:
    """The verdict has a position only after each action, so what was called or corrected between two is added."""
    if (game := verdict.game_at(reading)) is None:
        return None
    called = {cell for one in verdict.rulings if one.after == reading and not one.waived for cell in one.rooms}
    rooms = (
        room
        for room in observations[reading].reading.rooms
        if room.cell in called & game.lab.shape and not room.covered
    )
    seen = [RoomCorrected(room.cell, room.subjects, room.cakes, game.lab[room.cell].tokens) for room in rooms]
    return reduce(with_rooms_corrected, (*seen, *corrected.get(reading, ())), game)


def was_checked(room: RoomReading, reading: int, observations: Sequence[Observation], corrected: Corrected) -> bool:
    """Whether a player has entered this room while the camera read the same pieces in it as at this reading."""
    entered = (at for at, made in corrected.items() if at <= reading and any(one.cell == room.cell for one in made))
    then = (other for at in entered for other in observations[at].reading.rooms)
    return any((other.cell, other.subjects, other.cakes) == (room.cell, room.subjects, room.cakes) for other in then)


def gap_readings(gap: TrackingGap, observations: Sequence[Observation]) -> tuple[int, int]:
    """The first reading in a gap, and the one that ended it."""
    start, end = (
        bisect_left(observations, time, key=lambda observation: observation.reading.time)
        for time in (gap.start, gap.end)
    )
    return min(start, len(observations) - 1), min(end, len(observations) - 1)


def stops(observations: Sequence[Observation], verdict: Verdict, corrected: Corrected) -> tuple[int, ...]:
    """The readings that the timeline steps through. Most others differ only in where the hands are."""
    found = {0 if verdict.first_reading is None else verdict.first_reading, len(observations) - 1}
    for turn in verdict.all_turns:
        readings = turn.last_reading, *(step.reading for step in turn.steps), *(one.after for one in turn.rulings)
        found.update(reading for reading in readings if reading is not None)
    found.update(notice.reading for notice in verdict.notices if notice.reading is not None)
    found.update(reading for gap in verdict.gaps for reading in gap_readings(gap, observations))
    found.update(corrected)
    return tuple(sorted(reading for reading in found if 0 <= reading < len(observations)))


def pictured_reading(
    reading: int, stops: Sequence[int], observations: Sequence[Observation], pictured: Container[int]
) -> int | None:
    """The reading whose picture shows this moment best, if any picture from before the next stop was kept."""
    following = bisect_right(stops, reading)
    return clearest(observations, reading, stops[following] if following < len(stops) else reading, pictured)


def main_readings(record: Record, verdict: Verdict, corrected: Corrected) -> set[int]:
    """The readings whose pictures must show every piece: of the start, each turn, each ruling and each correction."""
    evidence = (reading for ruling in verdict.rulings for reading in (ruling.before, ruling.after))
    readings = (
        verdict.first_reading,
        *clearest_after_turns(verdict, record.observations).values(),
        *evidence,
        *corrected,
    )
    return {reading for reading in readings if reading is not None}


def table_as_seen(record: Record, house: HouseRules) -> Game | None:
    """What the last reading shows, as corrected since, whatever the referee makes of it."""
    corrections = []
    for entry in reversed(record.entries.values()):
        if isinstance(entry, RoomCorrected | RewardsCorrected | PortalsCorrected):
            corrections.append(entry)
        elif isinstance(entry, Observation):
            table = Game.of(lab_of(entry.reading.rooms), house=house)
            return Game.of(reduce(with_rooms_corrected, reversed(corrections), table).lab, house=house)
    return None


def agreed_labs(record: Record, verdict: Verdict) -> dict[int, Lab]:
    """The rooms in view as the referee and the players came to see them, at each picture that shows them clearly."""
    labs, corrected = {}, corrected_rooms(record)
    for number in sorted(record.pictured):
        reading, game = (
            record.observations[number].reading,
            game_shown_at(number, verdict, record.observations, corrected),
        )
        if game is None or reading.trouble or game.lab.shape != {room.cell for room in reading.rooms}:
            continue
        rooms = [room for room in reading.rooms if room.in_view]
        # Where the camera is sure of other pieces than the game has, one of them is probably in somebody's hand.
        differing = (room for room in rooms if room.sure and not _holds_the_same(room, game.lab))
        if not any(room.covered for room in rooms) and all(
            was_checked(room, number, record.observations, corrected) for room in differing
        ):
            labs[number] = Lab((room.cell, game.lab[room.cell]) for room in rooms)
    return labs


def _holds_the_same(room: RoomReading, lab: Lab) -> bool:
    return (room.subjects, room.cakes) == (lab[room.cell].subject_counts, lab[room.cell].cake_counts)
