"""Whole games: hundreds from the engine, the practice games' answers, and logs of sheer nonsense."""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from cakeref.reading import Reading, RoomReading
from cakeref.referee import (
    Answer,
    Answered,
    CharacterNamed,
    CountsCorrected,
    EndedNow,
    NoCardPlayed,
    NotOverYet,
    Paused,
    Played,
    PortalsCorrected,
    Referee,
    Resumed,
    RewardsCorrected,
    RoomCorrected,
    Seen,
    TurnCorrected,
    lab_of,
)
from cakeref.rules import Activate, Cell, Colour, Move, Pass, Phase, Recycle, Rewards, Token, legal_actions
from tests.referee.camera import Camera
from tests.referee.table import BONUS, JUMP, RESCUE, TIE, Habits, Table, pieces


def tally(habits, seeds, most_turns, edit=lambda readings: readings):
    total = Counter()
    for seed in seeds:
        table = Table(seed, habits, most_turns)
        total.update(table.score(table.judge(edit(table.readings))))
    return total


def test_games_with_merged_steps_and_planted_fouls():
    total = tally(Habits(fouls=0.12), range(110), 5) + tally(Habits(fouls=0.12), range(110, 118), 60)
    assert (total["false"], total["extra"], total["results"]) == (0, 0, 0)
    assert total["wrong"] <= total["turns"] / 100
    assert total["missed"] <= total["fouls"] / 10
    assert total["questions"] <= total["turns"] / 100
    assert all(total[rule] for rule in (JUMP, BONUS, TIE, RESCUE))


@pytest.mark.parametrize(
    "habits",
    [Habits(merge=1), Habits(loose=0.3, take_back=0.15), Habits(camera=Camera(misreads=0.02, faces=0.05))],
    ids=["a photograph a turn", "loose order and take-backs", "misreads"],
)
def test_clean_games_draw_no_accusation(habits):
    total = tally(habits, range(200, 230), 7)
    assert (total["false"], total["results"]) == (0, 0)
    assert total["wrong"] + total["extra"] <= total["turns"] * (0.05 if habits.camera.misreads else 0.02)
    assert total["questions"] <= total["turns"] / 50


@pytest.mark.parametrize("skipped", [0, 8], ids=["from its start", "from its middle"])
@pytest.mark.parametrize("seed", [110, 111, 112])
def test_another_game_after_the_end_changes_nothing(seed, skipped):
    table = Table(seed, most_turns=200)
    again = [replace(reading, time=reading.time + 10_000) for reading in table.readings[skipped:]]
    first, both = table.judge(), table.judge([*table.readings, *again])
    assert first.over
    assert (both.turns, both.cakes, both.winners) == (first.turns, first.cakes, first.winners)


@pytest.mark.parametrize("seed", range(300, 310))
def test_joining_in_the_middle(seed):
    table = Table(seed, most_turns=10)
    joined = table.readings[len(table.readings) // 3 :]
    verdict = table.judge(joined)
    wrong, _ = table.misjudged(verdict)
    assert [turn.time for turn in wrong if turn.time > joined[0].time][1:] == []
    assert (verdict.notices[0].news, verdict.rulings, verdict.cakes) == ("joined", (), table.game.cakes)


@pytest.mark.parametrize("seed", range(400, 408))
def test_missed_turns(seed):
    table = Table(seed, most_turns=10)
    start, end = table.turns[1].time, table.turns[3 + seed % 3].time
    readings = [replace(r, after_gap=r.time == end) for r in table.readings if not start < r.time < end]
    verdict = table.judge(readings)
    wrong, _ = table.misjudged(verdict)
    assert [turn.time for turn in wrong if turn.time > end] == []
    assert (sum(len(turn.fouls) for turn in verdict.all_turns), verdict.cakes) == (0, table.game.cakes)


def photograph(rooms, time):
    def read(room):
        subjects, cakes = ({Colour(colour): n for colour, n in room[kind].items()} for kind in ("subjects", "cakes"))
        tokens = frozenset(map(Token, room["tokens"]))
        return RoomReading(Cell(room["row"], room["x"]), subjects, cakes, tokens, Rewards(**room["rewards"]))

    return Reading(tuple(map(read, rooms)), time, anchored=False)


@pytest.mark.parametrize("name", ["clean-3-players", "fouls-2-players", "fouls-4-players"])
def test_the_practice_games_from_one_reading_a_turn(shared, name):
    truth = json.loads((shared / "tables" / "games" / f"{name}.json").read_text())
    readings = [photograph(truth["start"], 0), *(photograph(turn["rooms"], turn["time"]) for turn in truth["turns"])]
    verdict = Referee().judge(map(Seen, readings))
    planted = {None: [], "jump": [JUMP], "bonus_for_group": [BONUS], "reward_on_tie": [TIE]}
    for turn, true, reading in zip(verdict.turns, truth["turns"], readings[1:], strict=True):
        assert (turn.player, turn.time, turn.majority) == (true["player"], true["time"], true["majority"])
        assert pieces(turn.lab) == pieces(lab_of(reading.rooms))
        assert [ruling.foul.rule for ruling in turn.rulings] == planted[true["foul"]]
    assert (list(verdict.players), list(verdict.winners)) == (truth["players"], truth["winners"])


def nonsense(rng, referee, reading):
    """Anything that a camera or a player might say, right or wrong."""
    verdict, rooms = referee.verdict, reading.rooms
    cell, other = (rng.choice([*(room.cell for room in rooms), Cell(1, -21)]) for _ in range(2))
    colour, when = rng.choice(list(Colour)), rng.choice([None, None, rng.randrange(12)])
    actions = legal_actions(verdict.game)[:30] if verdict.game else []
    stray = replace(rooms[0], cell=cell, tokens=frozenset(rng.sample(list(Token), 2)), rewards=None)
    return rng.choice(
        [
            Seen(replace(reading, rooms=tuple(rng.sample(rooms, rng.choice([0, 13, 14]))))),
            Seen(replace(reading, rooms=(*(room for room in rooms if room.cell != cell), stray))),
            Answered(rng.choice([ruling.id for ruling in verdict.rulings] or [""]), rng.choice(list(Answer))),
            RoomCorrected(cell, {colour: 1}, {colour: 1}, frozenset(rng.sample(list(Token), 1)), when),
            RoomCorrected(cell, reading=when, present=False),
            RewardsCorrected(cell, Rewards(1, 1, 1, 1, 1), when),
            PortalsCorrected(cell, other, when),
            TurnCorrected(colour, rng.choice(list(Phase)), when),
            CountsCorrected(colour, rng.randrange(3), rng.randrange(9), when),
            CharacterNamed("Bird", when),
            NoCardPlayed(0, 5),
            Played.of(rng.choice([*actions, Pass()])),
            Played.of(rng.choice([Move(cell, other), Activate(cell), Recycle(cell)])),
            rng.choice([Paused(), Resumed(), Resumed(), EndedNow(), NotOverYet(), NotOverYet()]),
        ]
    )


@pytest.mark.parametrize("seed", range(5))
def test_no_log_breaks_the_referee(seed):
    rng, referee = random.Random(seed), Referee()
    for number, reading in enumerate(Table(seed, Habits(fouls=0.2), most_turns=4).readings):
        referee.feed(Seen(reading))
        verdict = referee.feed(nonsense(rng, referee, reading))
        assert [turn.number for turn in verdict.all_turns] == list(range(1, len(verdict.all_turns) + 1))
        assert verdict.game is None or verdict.game.activated in (None, *verdict.game.lab)
        referee.game_at(number)
