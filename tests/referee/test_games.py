"""Whole games: simulated evenings, the practice games' answers, and logs of sheer nonsense."""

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
    FoulCalled,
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
    SourceEnded,
    TurnCorrected,
    TurnEntered,
    lab_of,
)
from cakeref.rules import (
    Activate,
    Cell,
    Colour,
    HouseRules,
    Move,
    Pass,
    Phase,
    Recycle,
    Rewards,
    Rule,
    Token,
    legal_actions,
)
from cakeref_training.evenings import BUSY, NOISY, TIDY, SimulatedCamera, score, simulate

FAIR = replace(BUSY, fouls=0)


def tally(habits, watch, seeds):
    total = Counter()
    for seed in seeds:
        evening = simulate(seed, habits)
        total.update(score(evening, Referee().judge(watch(evening))))
    return total


def pieces(lab):
    return {at: (*room[:2], room.tokens & {Token.TURRET, Token.CUBE}) for at, room in lab.normalised().items()}


def test_busy_evenings():
    total = tally(BUSY, SimulatedCamera().watch, range(1000, 1005))
    assert (total["false_fouls"], total["wrong_yet_trusted"]) == (0, 0)
    assert total["turns_right"] >= 0.9 * total["turns"]
    assert total["fouls_caught"] >= 0.6 * total["fouls"] > 0
    assert total["questions"] <= total["turns"] / 5


@pytest.mark.parametrize(
    ("habits", "watch"),
    [
        (replace(FAIR, cards=0.7), SimulatedCamera().watch),
        (replace(FAIR, cards=0.7), SimulatedCamera().each_turn),
        (replace(FAIR, same_reach=0.8), SimulatedCamera().each_step),
        (replace(TIDY, pace=1 / 15), SimulatedCamera(still_frames=1).watch),
        (replace(FAIR, house=HouseRules(right_to_left=True)), SimulatedCamera(sees_portals=False).watch),
        (FAIR, SimulatedCamera(blackout=(40, 100)).watch),
        (FAIR, NOISY.watch),
    ],
    ids=["hidden", "a photograph a turn", "merged", "time-lapse", "unseen portals", "a blackout", "misreadings"],
)
def test_legal_steps_never_draw_a_foul_however_merged_or_hidden(habits, watch):
    total = tally(replace(habits, most_turns=10), watch, range(1010, 1014))
    assert (total["false_fouls"], total["wrong_yet_trusted"]) == (0, 0)
    assert total["turns_right"] > total["turns"] / 2


def test_the_same_game_eight_times_as_slow():
    log = SimulatedCamera().watch(simulate(1020, replace(BUSY, most_turns=8, thinking=0)))

    def slowed(reading):
        rooms = tuple(replace(room, seen=room.seen and 8 * room.seen) for room in reading.rooms)
        return Seen(replace(reading, time=8 * reading.time, rooms=rooms))

    quick, slow = (Referee().judge(events) for events in (log, [*(slowed(seen.reading) for seen in log[:-1]), log[-1]]))
    assert [(turn.actions, turn.game) for turn in slow.turns] == [(turn.actions, turn.game) for turn in quick.turns]
    assert slow.trusted


def test_the_verdict_depends_on_the_log_alone_and_no_foul_is_called_on_the_way():
    evening = simulate(1030, replace(FAIR, most_turns=5))
    log = [*SimulatedCamera().watch(evening), CountsCorrected(evening.turns[0].player, 2, reading=4)]
    referee, verdicts = Referee(), []
    for event in log:
        referee.feed(event)
        verdicts.append(referee.verdict)
    assert [turn.fouls for verdict in verdicts for turn in verdict.all_turns if turn.fouls] == []
    for length in (len(log), len(log) - 1, 9, 40):
        assert Referee().judge(log[:length]) == referee.judge(log[:length]) == verdicts[length - 1]


@pytest.mark.parametrize("skipped", [0, 12], ids=["from its start", "from its middle"])
def test_another_game_after_the_end_changes_nothing(skipped):
    *log, ended = SimulatedCamera().each_step(simulate(1040, TIDY))
    rooms = [tuple(replace(room, seen=None) for room in seen.reading.rooms) for seen in log]
    again = [Seen(Reading(rooms[n], log[n].reading.time + 10_000)) for n in range(skipped, len(log) - 5)]
    first, both = Referee().judge([*log, ended]), Referee().judge([*log, *again, ended])
    assert first.over
    assert (both.turns, both.cakes, both.winners) == (first.turns, first.cakes, first.winners)
    assert both.other_games == (not skipped)


@pytest.mark.parametrize("seed", range(1050, 1056))
def test_joining_in_the_middle_calls_no_foul(seed):
    evening = simulate(seed, replace(FAIR, most_turns=9))
    log = SimulatedCamera().watch(evening)
    verdict = Referee().judge(log[len(log) // 3 :])
    assert (verdict.notices[0].kind, [turn.fouls for turn in verdict.turns if turn.fouls]) == ("joined", [])
    assert [turn.player for turn in verdict.turns[-4:]] == [turn.player for turn in evening.turns[-4:]]
    assert pieces(verdict.game.lab) == pieces(evening.end.lab)


def photograph(rooms, time):
    def read(room):
        subjects, cakes = ({Colour(colour): n for colour, n in room[kind].items()} for kind in ("subjects", "cakes"))
        tokens = frozenset(map(Token, room["tokens"]))
        return RoomReading(Cell(room["row"], room["x"]), subjects, cakes, tokens, Rewards(**room["rewards"]))

    return Reading(tuple(map(read, rooms)), time)


def following(readings):
    """The answers count each table from its own left end, whereas the watcher keeps a tile's cell."""
    last = readings[0]
    yield last
    for reading in readings[1:]:
        known = {(room.cell, room.rewards) for room in last.rooms}
        shifts = (
            tuple(replace(r, cell=Cell(r.cell.row, r.cell.x + by)) for r in reading.rooms) for by in range(-40, 4)
        )
        last = replace(reading, rooms=max(shifts, key=lambda rooms: sum((r.cell, r.rewards) in known for r in rooms)))
        yield last


@pytest.mark.parametrize("name", ["clean-3-players", "fouls-2-players", "fouls-4-players"])
def test_the_practice_games_from_one_reading_a_turn(shared, name):
    truth = json.loads((shared / "tables" / "games" / f"{name}.json").read_text())
    readings = [photograph(truth["start"], 0), *(photograph(turn["rooms"], turn["time"]) for turn in truth["turns"])]
    verdict = Referee().judge([*map(Seen, following(readings)), SourceEnded()])
    planted = {
        None: [],
        "jump": ["move-not-adjacent"],
        "bonus_for_group": ["bonus-not-earned"],
        "reward_on_tie": ["reward-not-earned"],
    }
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
    turn = rng.choice(verdict.all_turns or [None])
    some_turn = rng.choice(verdict.all_turns).actions if turn else ()
    return rng.choice(
        [
            FoulCalled.of(rng.choice([turn, None]), colour, rng.choice(list(Rule)), (cell,)),
            TurnEntered.of(turn, rng.choice([turn.player, colour]), some_turn) if turn else Resumed(),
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
            rng.choice([Paused(), Resumed(), Resumed(), EndedNow(), NotOverYet(), NotOverYet(), SourceEnded()]),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_no_log_breaks_the_referee(seed):
    rng, referee = random.Random(seed), Referee()
    for number, seen in enumerate(SimulatedCamera().each_step(simulate(seed, replace(BUSY, most_turns=3)))[:-1]):
        referee.feed(seen)
        referee.feed(nonsense(rng, referee, seen.reading))
        verdict = referee.verdict
        assert [turn.number for turn in verdict.all_turns] == list(range(1, len(verdict.all_turns) + 1))
        assert verdict.game is None or verdict.game.activated in (None, *verdict.game.lab)
        verdict.game_at(number)
