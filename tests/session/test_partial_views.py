"""Many readings a turn, most of them with a room covered."""

import json
from contextlib import closing
from dataclasses import replace

import pytest

from cakeref.api.json_output import table_json
from cakeref.api.table_result import table_of
from cakeref.i18n import ENGLISH
from cakeref.reading import Cause
from cakeref.record import Record
from cakeref.record.pictures import clearest_after_turns
from cakeref.referee import SourceEnded
from cakeref.rules import Cell, Room
from cakeref.session import Keep, Session, feeder
from cakeref.session.autosave import RECENT_PICTURES
from cakeref.session.timeline import pictured_reading
from cakeref.sources import Frame
from tests.rules.positions import position
from tests.session.table import (
    RED,
    START,
    Shown,
    StandIn,
    covering,
    fidgeting,
    frames,
    observation_of,
    positions,
    recorded,
    watch,
)


def fed(shown, keep=Keep.TEMPORARY):
    session = watch([], keep=keep)
    for frame in shown:
        session.feeder.feed(frame)
    return session


def test_only_pictures_that_show_something_are_kept_and_each_has_its_own_overlay(tmp_path):
    shown = fidgeting(positions()[:9], between=5)
    with fed(shown, tmp_path / "game.cakeref") as session:
        stops = session.snapshot().stops
    assert stops == (*range(0, len(shown), 11), len(shown) - 1)
    with closing(Record.open(tmp_path / "game.cakeref")) as record:
        assert len(record.pictured) < RECENT_PICTURES + 15 < len(shown)
        assert [record.picture(stop).observation for stop in stops] == [shown[stop].observation for stop in stops]
        assert (record.picture(5).observation, record.picture(5, earlier=True).observation) == (
            shown[11].observation,
            shown[0].observation,
        )


def test_an_old_picture_that_only_the_timeline_shows_is_kept_small_with_its_overlay(monkeypatch):
    monkeypatch.setattr("cakeref.session.autosave.RECENT_PICTURES", 1)
    observations = [
        observation_of(game.lab, 5.0 * number, size=(1920, 1080)) for number, game in enumerate(positions()[:6])
    ]
    with fed(map(Shown, observations)) as session:
        start, moved, recycled = map(session.picture, range(3))
    assert [picture.image.shape[1] for picture in (start, moved, recycled)] == [1280, 1024, 1280]
    x, y = observations[1].view.centre(Cell(1, 5))
    assert moved.observation.view.centre(Cell(1, 5)) == pytest.approx((x * 1024 / 1920, y * 1024 / 1920), abs=0.5)


def test_each_action_keeps_its_clearest_picture(monkeypatch):
    monkeypatch.setattr("cakeref.session.autosave.RECENT_PICTURES", 4)
    observations = []
    for game in positions()[:9]:
        for hand in (sorted(game.lab)[7:8], ()):
            observations.append(covering(observation_of(game.lab, float(len(observations))), *hand))
    with fed(map(Shown, observations)) as session:
        snapshot = session.snapshot()
    shown = [
        pictured_reading(stop, snapshot.stops, snapshot.observations, snapshot.pictured) for stop in snapshot.stops
    ]
    assert len(shown) >= 9 and len(snapshot.pictured) < len(observations)
    assert not any(room.covered for reading in shown[:-2] for room in observations[reading].reading.rooms)


def test_only_what_was_seen_clearly_is_exported(tmp_path):
    lifted = START.lab.with_rooms({Cell(1, 1): START.lab[Cell(1, 1)].minus((RED,))})
    outside = covering(observation_of(START.lab, 3), Cell(0, 8))
    rooms = tuple(replace(room, in_view=not room.covered) for room in outside.reading.rooms)
    observations = (
        observation_of(START.lab),
        covering(observation_of(START.lab, 1), Cell(1, 1)),
        observation_of(lifted, 2),
        replace(outside, reading=replace(outside.reading, rooms=rooms)),
    )
    with fed(map(Shown, observations)) as session:
        session.export(tmp_path)
    labels = {path.stem[-1]: json.loads(path.read_text()) for path in tmp_path.glob("*.json")}
    assert {reading: len(one["rooms"]) for reading, one in labels.items()} == {"0": 15, "3": 14}


def test_a_covered_room_of_a_picture_is_unknown_and_ends_no_game():
    observation = observation_of(position({13: "Rr", 4: "bb"}).lab.with_rooms({Cell(0, 0): Room()}))
    assert table_of(ENGLISH, observation).game_over
    table = table_json(ENGLISH, table_of(ENGLISH, covering(observation, Cell(0, 0))))
    assert [(room["name"], room["sure"]) for room in table["rooms"] if room["covered"]] == [("A5", False)]
    assert not table["game_over"] and "cannot see all of A5" in table["warnings"][0]


def test_a_picture_in_which_no_room_is_sure_ends_no_game():
    observation = observation_of(position({13: "Rr", 4: "bb"}).lab)
    rooms = tuple(replace(room, sure=False) for room in observation.reading.rooms)
    assert not table_of(ENGLISH, replace(observation, reading=replace(observation.reading, rooms=rooms))).game_over


def test_a_turn_is_pictured_once_the_hand_has_left():
    first, moved, recycled = (game.lab for game in positions()[:3])
    under_a_hand = covering(observation_of(recycled, 10), max(recycled))
    with fed(
        map(Shown, (observation_of(first), observation_of(moved, 5), under_a_hand, observation_of(recycled, 11)))
    ) as session:
        assert clearest_after_turns(session.verdict, session.snapshot().observations) == {1: 3}


def test_the_times_of_rooms_go_on_in_a_continued_game(tmp_path):
    recorded(tmp_path / "game.cakeref", positions()[:3])
    observation = observation_of(positions()[3].lab, 2.0)
    rooms = tuple(replace(room, seen=1.5) for room in observation.reading.rooms)
    with Session.open(tmp_path / "game.cakeref", watcher=StandIn()) as session:
        session.feeder.feed(Shown(replace(observation, reading=replace(observation.reading, rooms=rooms))))
        reading = session.snapshot().observation.reading
    assert (reading.time, {room.seen for room in reading.rooms}) == (12.0, {11.5})


def test_the_end_of_a_file_is_noted_once_and_is_no_undo_step(tmp_path):
    with watch(positions()[:3], keep=tmp_path / "game.cakeref") as session:
        session.feeder.end_source()
        session.feeder.end_source()
    with Session.open(tmp_path / "game.cakeref") as session:
        assert (session._record.events.count(SourceEnded()), session.snapshot().can_undo) == (1, False)


def test_the_watcher_looks_again_once_when_an_ending_has_had_time_to_last():
    session = watch(positions()[:3])
    empty = positions()[2].lab
    empty = empty.with_rooms({cell: room.minus((RED,) * 8) for cell, room in empty.items()})
    session.feeder.feed(Shown(observation_of(empty, 15.0)))
    due, image = session.verdict.look_again_at, frames([START])[0].image
    asked = []
    for time in (due - 1, due + 1, due + 2):
        session.feeder.feed(Frame(time, image))
        asked.append(session.feeder.watcher.asked_again)
    assert [count - asked[0] for count in asked] == [0, 1, 1]


def test_a_camera_that_stops_sending_is_a_gap(monkeypatch):
    session, now = watch(positions()[:3]), feeder.time.monotonic()
    assert not session.feeder.note_no_frame()
    for silence in range(1, 16):
        monkeypatch.setattr(feeder.time, "monotonic", lambda silence=silence: now + silence)
        session.feeder.note_no_frame()
    (gap,) = session.verdict.gaps
    assert (gap.cause, gap.ongoing) == (Cause.NO_PICTURE, True)
    session.feeder.feed(Shown(observation_of(positions()[3].lab, 30.0)))
    assert [gap.ongoing for gap in session.verdict.gaps] == [False]
    assert session.verdict.game.lab.subjects(RED) == positions()[3].lab.subjects(RED)
