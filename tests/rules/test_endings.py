import pytest

from cakeref.rules import Character, Ending, Player
from tests.rules.positions import BLUE, RED, position

WINS_WITH_TWO = Character("Greg", win_with_cakes=2)


@pytest.mark.parametrize(
    ("rooms", "burnt", "character", "ending", "ended_by"),
    [
        ({13: "Rrr", 24: "B"}, 7, None, None, ()),
        ({13: "R"}, 0, None, Ending.NO_SUBJECTS, (BLUE,)),
        ({13: "r"}, 0, None, Ending.NO_SUBJECTS, (RED, BLUE)),
        ({13: "R", 24: "B"}, 8, None, Ending.CAKES_BURNT, (BLUE,)),
        ({24: "B"}, 8, None, Ending.NO_SUBJECTS, (RED,)),
        ({13: "Rrr"}, 8, WINS_WITH_TWO, Ending.CHARACTER, (RED,)),
    ],
)
def test_a_game_says_why_it_is_over(rooms, burnt, character, ending, ended_by):
    game = position(rooms).but(players=(Player(RED), Player(BLUE, burnt=burnt)), character=character)
    assert (game.over, game.ending, game.ended_by) == (ending is not None, ending, ended_by)
    assert game.but(play_on=True).ending is None
