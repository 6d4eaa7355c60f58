"""The game at each reading."""

from collections import defaultdict
from functools import reduce

from cakeref.record import Record
from cakeref.referee import PortalsCorrected, Referee, RewardsCorrected, RoomCorrected, Seen, lab_of
from cakeref.referee.search.corrections import with_rooms_corrected
from cakeref.rules import Cell, Game, Lab
from cakeref.session.snapshot import TimelineEntry


def moments(record: Record, referee: Referee) -> tuple[TimelineEntry, ...]:
    checked: dict[int, set[Cell]] = defaultdict(set)
    latest = -1
    for event in referee.events:
        if isinstance(event, Seen):
            latest += 1
        elif isinstance(event, RoomCorrected):
            checked[latest if event.reading is None else event.reading].add(event.cell)
    begun = {turn.first_reading: turn.number for turn in referee.verdict.all_turns}
    found, turn = [], None
    for number, sight in enumerate(record.sights):
        turn = begun.get(number, turn)
        unsure = frozenset(room.cell for room in sight.reading.rooms if not room.sure) - checked[number]
        found.append(TimelineEntry(number, sight.reading.time, referee.game_at(number), turn, unsure))
    return tuple(found)


def table_as_seen(referee: Referee) -> Game | None:
    """What the last reading shows, as corrected since, whatever the referee makes of it."""
    corrections = []
    for event in reversed(referee.events):
        if isinstance(event, RoomCorrected | RewardsCorrected | PortalsCorrected):
            corrections.append(event)
        elif isinstance(event, Seen):
            table = Game.of(lab_of(event.reading.rooms), house=referee.house)
            return Game.of(reduce(with_rooms_corrected, reversed(corrections), table).lab, house=referee.house)
    return None


def agreed_labs(record: Record, referee: Referee) -> dict[int, Lab]:
    """The lab as the referee and the players came to see it, at each reading that shows the same tiles."""
    labs = {}
    for number, sight in enumerate(record.sights):
        game = referee.game_at(number)
        if game and game.lab.shape == {room.cell for room in sight.reading.rooms}:
            labs[number] = game.lab
    return labs
