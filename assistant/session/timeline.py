"""The game at each reading."""

from collections import defaultdict

from assistant.record import Record
from assistant.referee import Referee, RoomCorrected, Seen
from assistant.rules import Cell, Lab
from assistant.session.snapshot import Moment


def moments(record: Record, referee: Referee) -> tuple[Moment, ...]:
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
        found.append(Moment(number, sight.reading.time, referee.game_at(number), turn, unsure))
    return tuple(found)


def agreed_labs(record: Record, referee: Referee) -> dict[int, Lab]:
    """The lab as the referee and the players came to see it, at each reading that shows the same tiles."""
    labs = {}
    for number, sight in enumerate(record.sights):
        game = referee.game_at(number)
        if game and game.lab.shape == {room.cell for room in sight.reading.rooms}:
            labs[number] = game.lab
    return labs
