from collections import Counter
from dataclasses import replace

import pytest

from cakeref.rules import Card, CardAction, HouseRules, Token
from cakeref_training.evenings import BUSY, TIDY, simulate
from cakeref_training.evenings.play import FOUL_RULES


@pytest.fixture(scope="module")
def evenings():
    return [simulate(seed, BUSY) for seed in range(12)]


def test_busy_players_have_every_habit_and_finish_their_games(evenings):
    turns = [turn for evening in evenings for turn in evening.turns]
    assert {a.kind for turn in turns for a in turn.actions if isinstance(a, CardAction)} == set(Card)
    assert {turn.foul for turn in turns} == {None, *FOUL_RULES} - {"against_character"}
    events = {what for evening in evenings for _, what in evening.events}
    assert events == {"lab slid back", "light switched", "move taken back", "piece put back"}
    assert all(evening.end.over for evening in evenings)
    assert all(evening.lab_clear() < 0.15 for evening in evenings if len(evening.arms) == 4)


def test_the_table_agrees_with_the_rules_after_every_turn(evenings):
    for evening in [*evenings, simulate(0, replace(BUSY, house=HouseRules(right_to_left=True)))]:
        for turn in evening.turns:
            shown = [state.lab for state in evening.states if state.time < turn.time][-1]
            assert shown.with_token(Token.GLADOS, None) == turn.game.lab.with_token(Token.GLADOS, None)


def test_a_turn_breaks_a_rule_only_where_a_foul_was_planted(evenings):
    for evening in evenings:
        for game, turn in zip([evening.start, *(turn.game for turn in evening.turns)], evening.turns, strict=False):
            held, broken = game.player(turn.player).cards, Counter()
            for action in turn.actions:
                broken.update(foul.rule for foul in action.fouls(game))
                game = action.force(game)
            if turn.foul in (None, "cake_rescued"):  # no action moves a cake by itself
                assert not broken
            else:
                assert (broken, held) == ({FOUL_RULES[turn.foul]: 1}, 0)


def test_the_pace_changes_only_the_times():
    usual, slow = simulate(3, TIDY), simulate(3, replace(TIDY, pace=8))
    assert [state.lab for state in slow.states] == [state.lab for state in usual.states]
    assert [turn.time for turn in slow.turns] == [8 * turn.time for turn in usual.turns]
