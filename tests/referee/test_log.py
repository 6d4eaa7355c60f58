"""Corrections, undo, play with no camera, and the events as a record stores them."""

import msgspec
import pytest

from cakeref.errors import CakerefError
from cakeref.referee import (
    EVENT_TYPES,
    Answer,
    Answered,
    CharacterNamed,
    CountsCorrected,
    EndedNow,
    FoulCalled,
    HouseChanged,
    NoCardPlayed,
    NotOverYet,
    Paused,
    Played,
    PlayersGiven,
    PortalsCorrected,
    PositionSet,
    Referee,
    Resumed,
    RewardsCorrected,
    RoomCorrected,
    Seen,
    SourceEnded,
    TurnCorrected,
    TurnEntered,
    TurnPlace,
    reading_of,
)
from cakeref.rules import SUMMARY_ONLY, Activate, Move, Phase, PlayFunnel, Prize, Recycle, Rewards, Rule, TakeReward
from tests.referee.scripted_table import MIDDLE, ScriptedTable
from tests.rules.positions import BLUE, RED, cell, holds, position

ROOMS = {13: "RR", 24: "BB"}
MOVE = {13: "", 15: "RR"}
RECYCLE = {19: None, MIDDLE: ""}
BLUE_MOVES = {24: "", 26: "BB"}


def test_every_event_but_those_with_rooms_is_plain_data():
    reading = reading_of(position({13: "RRb("}).lab)
    events = [
        *(Seen(reading), Answered("1:x", Answer.WILL_FIX), NoCardPlayed(1, 2), CharacterNamed("Bird", 1)),
        *(RoomCorrected(cell(0), {RED: 1}), RewardsCorrected(cell(0), Rewards(1)), PortalsCorrected(cell(0), None)),
        *(TurnCorrected(RED, Phase.MOVE), CountsCorrected(RED, 1, 2), PlayersGiven((RED, BLUE))),
        *(HouseChanged(SUMMARY_ONLY), PositionSet((RED, BLUE), reading.rooms), Played.of(PlayFunnel((cell(0),)))),
        FoulCalled(TurnPlace(1), RED, Rule.SECOND_MOVE, (cell(0),)),
        TurnEntered(TurnPlace(1, 2), RED, (Played.of(Activate(cell(0))),)),
        *(Paused(), Resumed(), EndedNow(), NotOverYet(), SourceEnded()),
    ]
    assert {event.kind for event in events} == set(EVENT_TYPES)
    events = [event for event in events if not isinstance(event, Seen | PositionSet)]  # a record packs rooms itself
    assert [msgspec.json.decode(msgspec.json.encode(e), type=EVENT_TYPES[e.kind]) for e in events] == events


def test_a_correction_in_the_past_judges_again_and_can_be_undone():
    scene = ScriptedTable(ROOMS).reach({13: "", 17: "RR"})
    misread = scene.last_reading
    events = scene.reach(RECYCLE, BLUE_MOVES).referee.events
    assert scene.fouls == ["move-not-adjacent"]
    scene.tell(RoomCorrected(cell(17), reading=misread)).tell(RoomCorrected(cell(15), {RED: 2}, reading=misread))
    assert scene.verdict.rulings == ()
    assert holds(scene.verdict.game, 15, "RR")
    assert scene.referee.judge(events).turns[0].fouls


def test_a_rulings_id_outlasts_a_correction_before_it():
    scene = ScriptedTable(ROOMS).reach(MOVE, RECYCLE, {24: "", 2: "BB"})
    (ruling,) = scene.verdict.rulings
    scene.tell(Answered(ruling.id, Answer.LET_STAND)).tell(RoomCorrected(cell(4), cakes={RED: 1}, reading=2))
    assert [(r.id, r.answer) for r in scene.verdict.rulings] == [(ruling.id, Answer.LET_STAND)]
    assert scene.verdict.cakes[RED] == 1


def test_pointing_out_a_piece_that_the_camera_never_saw_is_no_foul():
    scene = (
        ScriptedTable(ROOMS).reach(MOVE).tell(RoomCorrected(cell(20), {RED: 1}, {BLUE: 1})).reach(RECYCLE, BLUE_MOVES)
    )
    assert scene.verdict.rulings == ()
    assert holds(scene.verdict.game, 20, "Rb")


def test_corrected_pieces_may_leave_their_room():
    scene = ScriptedTable(ROOMS).tell(RoomCorrected(cell(2), {RED: 1}, {RED: 1})).reach({4: "Rr"}, RECYCLE, BLUE_MOVES)
    assert (scene.verdict.rulings, scene.verdict.cakes[RED]) == ((), 1)
    assert holds(scene.verdict.game, 2, "") and holds(scene.verdict.game, 4, "Rr")


def test_a_turn_that_a_correction_interrupts_may_still_be_taken_back():
    scene = (
        ScriptedTable(ROOMS)
        .reach(MOVE)
        .tell(CountsCorrected(BLUE, burnt=1))
        .reach({15: "", 13: "RR"}, {13: "", 2: "RR"})
    )
    (turn,) = scene.reach(RECYCLE).verdict.turns
    assert (turn.rulings, turn.actions[0], turn.game.player(BLUE).burnt) == ((), Move(cell(13), cell(2), 2), 1)


def test_a_card_before_a_correction_is_not_taken_for_the_move():
    scene = ScriptedTable(ROOMS, cards=1).reach({13: "R", 15: "R"}).tell(RoomCorrected(cell(24), {BLUE: 2}))
    (turn,) = scene.reach({13: "", 2: "R"}, RECYCLE).verdict.turns
    assert (turn.rulings, len(turn.cards)) == ((), 1)


def test_an_answer_whose_ruling_is_gone_is_listed():
    scene = ScriptedTable(ROOMS).reach({13: "", 17: "RR"}, RECYCLE)
    answer = Answered(scene.verdict.rulings[0].id, Answer.LET_STAND)
    assert scene.tell(answer).verdict.unmatched_answers == ()
    scene.tell(RoomCorrected(cell(17))).tell(RoomCorrected(cell(15), {RED: 2}))
    assert (scene.verdict.rulings, scene.verdict.unmatched_answers) == ((), (answer,))


def test_a_tile_can_be_removed_and_added():
    scene = ScriptedTable(ROOMS).tell(RoomCorrected(cell(4), present=False))
    assert cell(4) not in scene.verdict.game.lab
    assert MIDDLE in scene.tell(RoomCorrected(MIDDLE)).verdict.game.lab


def test_corrected_rewards_hold_for_as_long_as_the_tile_lies_there():
    scene = ScriptedTable(ROOMS | {19: "B"}, face=Rewards(cake=1)).reach(MOVE, RECYCLE | {20: "B"}, BLUE_MOVES)
    assert scene.verdict.rulings
    assert scene.tell(RewardsCorrected(cell(19), Rewards(subject=1), reading=2)).verdict.rulings == ()


def test_whose_turn_and_the_phase_are_corrected():
    scene = ScriptedTable(ROOMS).tell(TurnCorrected(BLUE, Phase.ACTIVATE)).reach(RECYCLE, MOVE)
    assert (scene.verdict.turns[-1].player, scene.verdict.rulings) == (BLUE, ())


def test_cards_in_hand_are_corrected_in_the_past():
    scene = ScriptedTable(ROOMS)
    before = scene.last_reading
    assert scene.reach({4: "#"}).verdict.rulings[0].foul.rule == "card-not-held"
    assert scene.tell(CountsCorrected(RED, cards=1, reading=before)).verdict.current.cards == ("cube",)
    assert scene.verdict.rulings == ()


def test_the_eighth_burnt_cake_ends_the_game():
    scene = ScriptedTable(ROOMS | {19: "r", 2: "b"}).tell(CountsCorrected(RED, burnt=7)).reach(MOVE, RECYCLE)
    assert scene.verdict.winners == (BLUE,)
    assert not scene.tell(HouseChanged(SUMMARY_ONLY)).verdict.over


def test_score_is_kept_with_no_camera():
    referee = Referee()
    referee.feed(PositionSet((BLUE, RED)))
    referee.feed(RoomCorrected(cell(19), {RED: 1}))
    referee.feed(RewardsCorrected(cell(19), Rewards(cake=1)))
    actions = (Move(cell(11), cell(13), 2), Activate(cell(19)), TakeReward(RED, Prize.CAKE, cell(0)), Recycle(MIDDLE))
    for time, action in enumerate(actions):
        referee.feed(Played.of(action, time))
    (turn,) = referee.verdict.turns
    assert (turn.player, turn.actions, turn.majority, turn.time, turn.rulings) == (BLUE, actions, RED, 3, ())
    referee.feed(EndedNow())
    assert referee.verdict.winners == (RED,)


@pytest.mark.parametrize("event", [PositionSet((RED,)), PlayersGiven((RED, RED))])
def test_a_refused_event_changes_nothing(event):
    scene = ScriptedTable(ROOMS)
    events, verdict = scene.referee.events, scene.verdict
    with pytest.raises(CakerefError, match="2 to 4 players"):
        scene.tell(event)
    assert (scene.referee.events, scene.verdict) == (events, verdict)


def test_events_about_readings_that_were_undone_are_ignored():
    scene = ScriptedTable(ROOMS)
    verdict = scene.verdict
    assert scene.tell(RoomCorrected(cell(0), reading=99)).tell(Answered("99:x", Answer.LET_STAND)).verdict == verdict
