"""A game at a camera starts at 0:00, however long the camera has been on."""

from dataclasses import replace

from cakeref.reading import TopCard
from cakeref.session import Keep, Session
from cakeref.sources import Frame
from tests.session.table import RED, START, Shown, StandIn, Webcam, frames, observation_of, positions, watch


def times(session):
    return [observation.reading.time for observation in session.snapshot().observations]


def feed(session, shown):
    for frame in shown:
        session.feeder.feed(frame)


def with_times(time, seen, pile):
    observation = observation_of(START.lab, time)
    rooms = tuple(replace(room, seen=seen) for room in observation.reading.rooms)
    return Shown(replace(observation, reading=replace(observation.reading, rooms=rooms, pile=pile)))


def test_a_rematch_starts_at_its_start_position():
    with watch(positions()[:9], Webcam()).rematch() as session:
        feed(session, frames([*positions()[8:10], *positions()[:4]], first=60))
        assert times(session) == [0, 5, 10, 15]
        assert len(session.verdict.turns) == 1 and not session.verdict.gaps


def test_a_long_preview_is_not_counted_in_any_time():
    with Session.new(Webcam(), keep=Keep.NOTHING, watcher=StandIn()) as session:
        feed(session, [with_times(300, 298, TopCard("Bird", (), 10, 20, 300))])
        feed(session, [with_times(310, 309, TopCard("Greg", (), 302, 304, 310))])
        first, second = (observation.reading for observation in session.snapshot().observations)
    assert (first.time, first.rooms[0].seen, first.pile) == (0, 0, TopCard("Bird", (), 0, 0, 0))
    assert (second.time, second.rooms[0].seen, second.pile) == (10, 9, TopCard("Greg", (), 2, 4, 10))


def test_the_referee_is_given_its_second_look_by_the_games_clock():
    watcher = StandIn()
    with Session.new(Webcam(), keep=Keep.NOTHING, watcher=watcher) as session:
        feed(session, frames(positions()[:3], first=60))
        lab = positions()[2].lab
        without_red = lab.with_rooms({cell: room.minus((RED,) * 8) for cell, room in lab.items()})
        feed(session, [Shown(observation_of(without_red, 315.0))])
        due, before = session.verdict.look_again_at, watcher.asked_again
        for late, asked in ((-1, 0), (1, 1)):
            session.feeder.feed(Frame(300 + due + late, frames([START])[0].image))
            assert watcher.asked_again - before == asked


def test_a_file_keeps_its_own_times():
    with Session.new(keep=Keep.NOTHING, watcher=StandIn()) as session:
        feed(session, frames(positions()[:2], first=60))
        assert times(session) == [300, 305]
