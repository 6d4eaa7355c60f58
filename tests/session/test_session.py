from dataclasses import replace

import pytest

from cakeref.record.library import read_games
from cakeref.referee import Answer, Answered, EndedNow, HouseChanged, NotOverYet, RoomCorrected, Stage
from cakeref.rules import SUMMARY_ONLY, Activate, Cell, Move, Recycle, Rule
from cakeref.session import Keep, Session
from cakeref.sources import Frame
from tests.session.table import (
    BLUE,
    RED,
    START,
    Shown,
    StandIn,
    frames,
    jumped,
    observation_of,
    positions,
    recorded,
    watch,
    words_of,
)


def rules_broken(session):
    return [ruling.foul.rule for turn in session.verdict.all_turns for ruling in turn.fouls]


def test_a_watched_game_ends_as_it_was_played():
    last = positions()[-1]
    verdict = watch(positions()).verdict
    assert (verdict.over, verdict.cakes, verdict.winners) == (True, last.cakes, last.winners)
    assert verdict.rulings == ()


def test_a_frame_without_a_reading_changes_nothing():
    session = watch([START])
    assert not session.feeder.feed(Frame(9.0, frames([START])[0].image))
    assert session.readings == 1


def test_a_snapshot_stays_as_it_was_taken():
    session = watch(positions()[:3], names={RED: "Ada"})
    snapshot = session.snapshot()
    session.editor.set_names({RED: "Eva"})
    session.feeder.feed(frames(positions())[3])
    assert (snapshot.names, len(snapshot.observations)) == ({RED: "Ada"}, 3)
    assert words_of(session).player(RED) == "Eva"


def test_the_timeline_has_the_picture_and_the_game_at_each_reading():
    with watch(positions()[:7], keep=Keep.TEMPORARY) as session:
        assert session.snapshot().stops == tuple(range(7))
        assert session.verdict.game_at(2).lab.shape == positions()[2].lab.shape
        assert session.picture(2).observation == frames(positions())[2].observation
        assert session.picture(7) is None
        assert session.snapshot().path is None


def test_an_answer_is_undone_and_redone():
    session = watch(jumped())
    session.editor.do(Answered(session.verdict.rulings[0].id, Answer.CHARACTER_ALLOWS))
    assert rules_broken(session) == []
    session.editor.undo()
    assert rules_broken(session) == [Rule.MOVE_NOT_ADJACENT]
    assert (session.snapshot().can_undo, session.snapshot().can_redo) == (False, True)
    session.editor.redo()
    assert rules_broken(session) == []


def test_a_correction_in_the_past_judges_again_what_follows():
    session = watch(jumped())
    session.editor.do(RoomCorrected(Cell(1, 7), reading=1), RoomCorrected(Cell(1, 3), {RED: 2}, reading=1))
    assert session.verdict.turns[0].actions[0] == Move(Cell(1, 1), Cell(1, 3), 2)
    session.editor.undo()
    assert session.verdict == watch(jumped()).verdict


def test_undo_reaches_past_later_readings_and_past_closing(tmp_path):
    path = tmp_path / "game.cakeref"
    with watch(positions()[:3], keep=path) as session:
        session.editor.do(HouseChanged(SUMMARY_ONLY))
        session.feeder.feed(frames(positions())[3])
    with Session.open(path, write=True) as session:
        assert session.snapshot().house == SUMMARY_ONLY
        session.editor.undo()
    with Session.open(path) as session:
        assert (session.snapshot().house, session.readings) == (START.house, 4)


def test_a_corrected_room_is_no_longer_unsure():
    session, observation = watch([]), observation_of(START.lab)
    rooms = tuple(replace(room, sure=room.cell.x > 0) for room in observation.reading.rooms)
    session.feeder.feed(Shown(replace(observation, reading=replace(observation.reading, rooms=rooms))))
    session.editor.do(RoomCorrected(Cell(0, 0), {RED: 1, BLUE: 1}))
    assert session.snapshot().unsure(0) == {Cell(2, 0)}


def test_nothing_is_read_during_a_pause():
    session = watch([START])
    session.feeder.pause()
    assert not session.feeder.feed(frames(jumped())[1])
    asked = session.feeder.watcher.asked_again
    session.feeder.resume()
    assert (session.readings, session.feeder.watcher.asked_again, session.snapshot().can_undo) == (1, asked + 1, False)


def test_end_now_and_not_over_yet():
    session = watch(positions()[:5])
    session.editor.do(EndedNow())
    assert session.verdict.over
    session.editor.do(NotOverYet())
    assert session.verdict.stage is Stage.PLAYING


def test_an_unfinished_game_goes_on_though_the_clock_starts_again(tmp_path):
    path, watcher = tmp_path / "game.cakeref", StandIn()
    recorded(path, positions()[:5])
    with Session.open(path, write=True, watcher=watcher) as session:
        for frame in frames(positions()[4:]):
            session.feeder.feed(frame)
    assert watcher.resumed == frames(positions())[4].observation
    with Session.open(path) as session:
        turns, whole = session.verdict.turns, watch(positions()).verdict.turns
    assert [(turn.player, turn.time, turn.lab) for turn in turns] == [(t.player, t.time, t.lab) for t in whole]


def test_a_game_by_hand_is_kept_and_its_start_cannot_be_undone():
    with Session.by_hand([BLUE, RED], names={BLUE: "Ada"}) as session:
        assert not session.snapshot().can_undo
        for action in (Move(Cell(1, 1), Cell(1, 3), 2), Activate(Cell(0, 8)), Recycle(Cell(0, -2))):
            session.editor.play(action)
        verdict = session.verdict
    (entry,) = read_games()
    with Session.open(entry.path, write=True) as session:
        assert (entry.by_hand, session.verdict, verdict.game.turn) == (True, verdict, RED)
        for _ in range(5):
            session.editor.undo()
        assert (session.verdict.game.turn, session.verdict.all_turns) == (BLUE, ())


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_rematch_keeps_the_names_and_the_rules(by_hand):
    options = {"names": {RED: "Ada"}, "house": SUMMARY_ONLY, "keep": Keep.LIBRARY}
    first = Session.by_hand([RED, BLUE], **options) if by_hand else watch(positions()[:3], **options)
    first.editor.do(EndedNow())
    with first.rematch() as second:
        snapshot = second.snapshot()
    assert (snapshot.names, snapshot.house, snapshot.by_hand) == ({RED: "Ada"}, SUMMARY_ONLY, by_hand)
    assert (snapshot.verdict.over, snapshot.verdict.turns) == (False, ())
    assert [game.over for game in read_games()] == [True]


def test_a_rematch_waits_until_the_last_game_is_cleared_away():
    with watch(positions()[:9]).rematch() as session:
        assert [session.feeder.feed(frame) for frame in frames([*positions()[8:12], START])] == [False] * 4 + [True]
        assert [notice.kind for notice in session.verdict.notices] == ["started"]
