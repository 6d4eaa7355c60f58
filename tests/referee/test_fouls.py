"""A planted foul for every rule, and the cases in which a foul is only a question."""

import pytest

from cakeref.reading import Doubt, Piece
from cakeref.referee import (
    Answer,
    Answered,
    CharacterNamed,
    CountsCorrected,
    NoCardPlayed,
    Played,
    PortalsCorrected,
    RewardsCorrected,
)
from cakeref.rules import Activate, Cell, Move, Pass, PlayRedirection, Rewards, Rule
from tests.referee.scripted_table import BOTTOM, MIDDLE, TOP, ScriptedTable
from tests.rules.positions import BLUE, RED, cell, holds

ROOMS = {13: "RR", 24: "BB"}
MOVE = {13: "", 15: "RR"}
RECYCLE = {19: None, MIDDLE: ""}
BLUE_MOVES = {24: "", 26: "BB"}
CAKE = Rewards(cake=1)

# The rule: what differs in the set-up, and the reaches of the hand.
SEEN = {
    Rule.OUT_OF_TURN: ({}, {}, [BLUE_MOVES]),
    Rule.SUPPLY_EMPTY: ({2: "R" * 6}, {}, [{13: "R", 15: "R"}, {20: "R"}]),
    Rule.NOT_ON_NEW_EDGE: ({}, {}, [{13: "R", 15: "R"}, {4: "R"}]),
    Rule.CARD_NOT_ADJACENT: ({2: "T"}, {"cards": 1}, [{2: "", 6: "T"}]),
    Rule.CARD_CARRIES_CAKE: ({24: "Bb"}, {"cards": 1}, [{24: "", 26: "Bb"}, MOVE]),
    Rule.FUNNEL_ONE_ROW: ({2: "R", 22: "R"}, {"cards": 1}, [MOVE | {2: "", 4: "R"}, {22: "", 20: "R"}, RECYCLE]),
    Rule.MOVE_MISSING: ({}, {}, [RECYCLE]),
    Rule.SECOND_MOVE: ({2: "RR"}, {}, [MOVE, {2: "", 4: "RR"}]),
    Rule.MOVE_NOT_ADJACENT: ({}, {}, [{13: "", 17: "RR"}]),
    Rule.MOVE_GROUP_SIZE: ({13: "RRR"}, {"move_some": False}, [{13: "R", 15: "RR"}]),
    Rule.TOO_MANY_CAKES: ({13: "Rrb"}, {}, [{13: "", 15: "Rrb"}]),
    Rule.BONUS_NOT_EARNED: ({}, {}, [MOVE, {20: "R"}]),
    Rule.ACTIVATION_MISSING: ({}, {}, [MOVE, BLUE_MOVES]),
    Rule.NOT_ON_OLD_EDGE: ({}, {}, [MOVE, {17: None, MIDDLE: ""}]),
    Rule.REWARD_NOT_EARNED: ({19: "RB"}, {"face": CAKE}, [MOVE, RECYCLE | {20: "b"}]),
    Rule.REWARD_MISSING: ({19: "B"}, {"face": CAKE}, [MOVE, RECYCLE, BLUE_MOVES]),
    Rule.TILE_MISPLACED: ({}, {}, [MOVE, {19: None, Cell(1, -3): ""}]),
    Rule.LAB_SPLIT: (
        {},
        {"lab_may_split": False},
        [MOVE, RECYCLE, BLUE_MOVES, {8: None, Cell(1, -3): ""}, {15: "", 13: "RR"}, {28: None, Cell(2, -4): ""}],
    ),
    Rule.CAKE_NOT_BURNT: ({19: "b"}, {}, [MOVE, RECYCLE | {MIDDLE: "b"}]),
    Rule.TURRET_SURVIVED: ({15: "T", 2: "R"}, {}, [{13: "", 15: "RRT"}, RECYCLE, BLUE_MOVES]),
    Rule.PIECE_MOVED: ({4: "b"}, {}, [{4: "", 6: "b"}, MOVE, RECYCLE]),
}
# One wrong count of the camera's looks the same as these, so they are only asked about.
ASKED = {
    Rule.CARD_NOT_HELD: ({}, {}, [{4: "#"}]),
    Rule.PORTALS_SAME_ROOM: ({}, {"cards": 1}, [{8: "", 28: "", 4: "()"}]),
    Rule.PORTAL_ON_OLD_EDGE: ({}, {"cards": 1}, [{8: "", 28: "", 4: "(", 19: ")"}]),
    Rule.PIECE_NOT_RETURNED: ({19: "B"}, {}, [MOVE, RECYCLE | {17: "B"}]),
    Rule.PIECE_ADDED: ({}, {}, [{4: "b"}, MOVE, RECYCLE]),
    Rule.PIECE_REMOVED: ({4: "b"}, {}, [MOVE, {4: ""}, RECYCLE, BLUE_MOVES, {8: None, TOP: ""}]),
    Rule.INCINERATOR_NOT_AHEAD: (
        {4: "b", 2: "r"},
        {"cards": 1},
        [{4: ""}, MOVE, RECYCLE, BLUE_MOVES, {8: None, TOP: ""}],
    ),
}
# These leave nothing on the table that tells them from legal play, from another foul or from packing away.
ENTERED = {
    Rule.WRONG_PHASE: [Move(cell(13), cell(15), 2), PlayRedirection(cell(24), BLUE)],
    Rule.GAME_OVER: [PlayRedirection(cell(24), BLUE), PlayRedirection(cell(24), BLUE), Activate(cell(19))],
    Rule.NO_SUCH_ROOM: [Move(cell(13), cell(14))],
    Rule.NO_SUCH_PIECE: [Move(cell(15), cell(17))],
    Rule.BONUS_MISSING: [Move(cell(13), cell(15)), Pass()],
}


def test_every_rule_is_planted():
    assert {*SEEN, *ASKED, *ENTERED} == set(Rule)


@pytest.mark.parametrize("rule", SEEN)
def test_a_foul_is_named_from_readings(rule):
    rooms, options, reaches = SEEN[rule]
    scene = ScriptedTable(ROOMS | rooms, **options).reach(*reaches)
    assert (scene.fouls, scene.questions) == ([rule], [])
    assert {at: room[:2] for at, room in scene.verdict.game.lab.items()} == {at: r[:2] for at, r in scene.lab.items()}


@pytest.mark.parametrize("rule", ASKED)
def test_what_one_misreading_could_explain_is_a_question(rule):
    rooms, options, reaches = ASKED[rule]
    scene = ScriptedTable(ROOMS | rooms, **options).reach(*reaches)
    assert (scene.fouls, [ruling.foul.rule for ruling in scene.verdict.rulings]) == ([], [rule])


@pytest.mark.parametrize("rule", ENTERED)
def test_a_foul_is_named_from_actions_entered_by_hand(rule):
    scene = ScriptedTable(ROOMS | {2: "R"}, cards=2)
    for action in ENTERED[rule]:
        scene.tell(Played.of(action))
    assert scene.fouls[0] == rule


def test_a_bonus_that_does_not_show_was_a_card():
    scene = ScriptedTable(ROOMS).reach({13: "R", 15: "R"}, RECYCLE)
    assert (scene.fouls, scene.verdict.game.player(RED).cards) == ([], 1)


def test_a_certain_foul_is_shown_at_once_with_its_rooms_and_readings():
    scene = ScriptedTable(ROOMS).reach({13: "", 17: "RR"})
    (ruling,) = scene.verdict.open_rulings
    assert (ruling.player, ruling.rooms) == (RED, (cell(13), cell(17)))
    assert (ruling.before, ruling.after) == (scene.last_reading - 1, scene.last_reading)
    scene.reach(RECYCLE, BLUE_MOVES)
    assert scene.verdict.turns[-1].fouls == (ruling,)


def test_a_card_in_hand_explains_a_jump_until_the_players_deny_it():
    scene = ScriptedTable(ROOMS, cards=1).reach({13: "", 17: "RR"}, RECYCLE)
    turn = scene.verdict.turns[-1]
    assert (len(turn.cards), scene.fouls) == (1, [])
    scene.tell(NoCardPlayed(turn.first_reading, turn.last_reading))
    assert (scene.verdict.turns[-1].cards, scene.fouls) == ((), ["move-not-adjacent"])


def test_a_foul_in_a_doubtful_room_waits_until_the_room_is_seen_clearly():
    doubt = {17: {"sure": False, "doubts": (Doubt(Piece("subject", RED), None, 0.2),)}}
    scene = ScriptedTable(ROOMS).reach({13: "R", 17: "R"}, unsure=doubt)
    assert scene.fouls == []
    scene.reach(RECYCLE)
    assert (scene.fouls, scene.questions) == (["move-not-adjacent"], [])


@pytest.mark.parametrize("reading", [{"rewards": None}, {"rewards_sure": False}])
@pytest.mark.parametrize("paid", ["", "bb"])
def test_rewards_that_were_not_read_cause_no_foul(reading, paid):
    scene = ScriptedTable(ROOMS | {19: "B"}, face=None if "rewards" in reading else CAKE)
    scene.reach(MOVE, unsure={19: reading}).reach(RECYCLE | {20: paid}, BLUE_MOVES)
    assert scene.fouls == []
    assert holds(scene.verdict.game, 20, paid)


@pytest.mark.parametrize(("paid", "rule"), [("b", "reward-missing"), ("bbb", "reward-not-earned")])
def test_a_winner_who_is_one_icon_out_is_asked_until_a_player_vouches_for_the_face(paid, rule):
    scene = ScriptedTable(ROOMS | {19: "B"}, face=Rewards(cake=2)).reach(MOVE, RECYCLE | {20: paid}, BLUE_MOVES)
    assert (scene.fouls, scene.questions) == ([], ["unknown-rewards"])
    assert scene.tell(RewardsCorrected(cell(19), Rewards(cake=2), reading=2)).fouls == [rule]


def test_a_cake_reward_is_not_missed_while_the_burnt_cakes_are_unknown():
    scene = ScriptedTable(ROOMS | {19: "B"}, face=CAKE)
    scene.referee.judge(event for event in scene.referee.events if not isinstance(event, CountsCorrected))
    assert scene.reach(MOVE, RECYCLE, BLUE_MOVES).verdict.rulings == ()


def test_a_reward_on_a_tie_is_not_taken_for_the_last_players_late_bonus():
    scene = ScriptedTable(ROOMS | {8: "RB("}).reach(
        {13: "R", 15: "R"}, RECYCLE, BLUE_MOVES, {20: "R"}, {8: None, TOP: ""}
    )
    assert [ruling.foul.rule for ruling in scene.verdict.turns[1].fouls] == ["reward-not-earned"]


def test_a_jump_is_a_question_where_portals_may_be_unseen():
    scene = ScriptedTable({11: "RR", 24: "BB", 8: "", 28: ""}, cards=1).reach({11: "", 17: "RR"})
    assert (scene.fouls, scene.questions) == ([], ["unseen-portals"])
    scene.tell(PortalsCorrected(cell(11), cell(17))).reach(RECYCLE)
    assert scene.verdict.rulings == ()


def test_a_jump_from_a_portal_whose_twin_is_not_seen_is_no_foul():
    scene = ScriptedTable(ROOMS | {8: "", 28: ""}, cards=1).reach({2: "(", 26: ")"}, MOVE, RECYCLE)
    scene.reach({2: "", 26: "", 24: "BB("}, {24: "(", 6: "BB"})
    assert scene.fouls == []


def test_a_move_is_not_missed_if_a_card_could_have_undone_it():
    scene = ScriptedTable(ROOMS, cards=1).reach(RECYCLE)
    assert (scene.verdict.rulings, len(scene.verdict.turns[0].cards)) == ((), 1)


def test_a_jump_is_a_foul_before_anybody_could_fire_the_portals():
    assert ScriptedTable().reach({11: "BB", 15: "RR"}).fouls == ["move-not-adjacent"]


def test_an_unnamed_character_makes_a_question_and_a_named_one_a_rule():
    scene = ScriptedTable(ROOMS, cards=1, use_characters=True).reach({4: "#"})
    played = scene.last_reading
    scene.reach({13: "", 17: "RR"})
    assert (scene.fouls, scene.questions, scene.verdict.character_question.reading) == ([], ["character"], played)
    scene.tell(CharacterNamed("Bird", played))
    assert scene.fouls == ["move-not-adjacent"]
    assert (scene.verdict.character, scene.verdict.character_question) == ("Bird", None)


@pytest.mark.parametrize(("answer", "fouls"), [(Answer.LET_STAND, 1), (Answer.CHARACTER_ALLOWS, 0)])
def test_play_goes_on_from_an_answered_foul(answer, fouls):
    scene = ScriptedTable(ROOMS).reach({13: "", 17: "RR"})
    scene.tell(Answered(scene.verdict.open_rulings[0].id, answer)).reach(RECYCLE, BLUE_MOVES)
    assert (len(scene.fouls), scene.verdict.open_rulings) == (fouls, ())
    assert scene.verdict.rulings[0].answer is answer
    assert holds(scene.verdict.game, 17, "RR")


@pytest.mark.parametrize("promise", [True, False])
@pytest.mark.parametrize(
    ("foul", "fix"),
    [
        ([{13: "", 17: "RR"}], [{17: "", 15: "RR"}, RECYCLE]),
        ([{13: "", 17: "RR"}], [{17: "", 13: "RR"}, MOVE, RECYCLE]),
        ([MOVE, {20: "R"}], [RECYCLE, {20: ""}]),
        ([MOVE, {19: None, Cell(1, -3): ""}], [{Cell(1, -3): None, BOTTOM: ""}]),
    ],
)
def test_a_foul_that_is_put_right_is_struck(foul, fix, promise):
    scene = ScriptedTable(ROOMS).reach(*foul)
    (ruling,) = scene.verdict.open_rulings
    if promise:
        scene.tell(Answered(ruling.id, Answer.WILL_FIX))
    scene.reach(*fix, BLUE_MOVES)
    assert (scene.verdict.rulings, scene.verdict.current.player) == ((), BLUE)
    assert scene.notices == ["put-right"] or not promise  # with no promise it may as well have been a misread


def test_a_camera_that_is_wrong_is_ignored_while_it_stays_wrong():
    scene = ScriptedTable(ROOMS).reach({4: "b"}).wait()
    scene.tell(Answered(scene.verdict.open_rulings[0].id, Answer.CAMERA_WRONG))
    scene.reach(MOVE, RECYCLE, BLUE_MOVES, {8: None, TOP: ""}, {15: "", 13: "RR"})
    assert (scene.verdict.rulings, scene.verdict.cakes[BLUE]) == ((), 0)
