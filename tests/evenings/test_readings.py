from dataclasses import replace

import pytest

from cakeref.referee import SourceEnded, lab_of
from cakeref.rules.parts import PORTALS
from cakeref_training.evenings import BUSY, SimulatedCamera, simulate


@pytest.fixture(scope="module")
def evening():
    return simulate(0, replace(BUSY, most_turns=6))


def readings(log):
    assert log[-1] == SourceEnded()
    return [seen.reading for seen in log[:-1]]


def lab_at(evening, time):
    return [state.lab for state in evening.states if state.time <= time + 1e-6][-1]


def test_each_room_holds_what_was_there_when_it_was_last_seen(evening):
    watched, stale = readings(SimulatedCamera().watch(evening)), 0
    for reading in watched:
        lab, now = lab_of(reading.rooms), lab_at(evening, reading.time)
        for room in reading.rooms:
            assert room.covered or room.seen == reading.time
            assert lab[room.cell] == lab_at(evening, room.seen)[room.cell]
            stale += lab[room.cell] != now.get(room.cell)
        assert not reading.hidden & lab.shape
    assert stale
    assert lab_of(watched[-1].rooms) == evening.states[-1].lab


def test_nothing_is_seen_in_a_blackout_and_the_cause_is_given(evening):
    during = [
        reading for reading in readings(SimulatedCamera(blackout=(20, 50)).watch(evening)) if 20 <= reading.time < 50
    ]
    assert [reading.trouble for reading in during] == ["no-colour"]
    assert all(room.covered for room in during[0].rooms)


def test_a_misread_lasts_while_its_room_is_unchanged(evening):
    seen_as = {}
    for reading in readings(SimulatedCamera(missed=0.3, sees_portals=False).each_step(evening)):
        for cell, room in lab_of(reading.rooms).items():
            assert seen_as.setdefault((cell, lab_at(evening, reading.time)[cell]), room) == room
            assert not room.tokens & set(PORTALS)
    assert any(true.subjects != seen.subjects for (_, true), seen in seen_as.items())


def test_one_reading_a_turn(evening):
    labs = [lab_of(reading.rooms) for reading in readings(SimulatedCamera().each_turn(evening))]
    assert labs == [evening.start.lab, *(turn.game.lab for turn in evening.turns)]
