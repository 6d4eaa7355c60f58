import json
from pathlib import Path

import cakeref
from cakeref_training.evenings.films.answers import rooms_json
from cakeref_training.evenings.play import FOUL_RULES

SAMPLES = Path(__file__).parents[2] / "samples"


def test_the_sample_table_is_read_rightly():
    def pieces(rooms):
        return [{name: value for name, value in room.items() if name not in ("rewards", "centre")} for room in rooms]

    read = rooms_json(cakeref.read_picture(SAMPLES / "table.jpg").game.lab)
    assert pieces(read) == pieces(json.loads((SAMPLES / "table.json").read_text())["rooms"])


def test_the_demo_is_refereed_as_it_was_played(demo, demo_answers):
    truth, game = json.loads((demo_answers / "demo.json").read_text()), cakeref.replay(demo / "demo.mp4")
    assert (game.trusted, game.game_over, game.cakes) == (True, True, truth["cakes"])
    assert (list(game.winners), game.warnings) == (truth["winners"], ())
    assert [(turn.player, [foul.rule for foul in turn.fouls], turn.questions) for turn in game.turns] == [
        (turn["player"], [FOUL_RULES[turn["foul"]]] if turn["foul"] else [], ()) for turn in truth["turns"]
    ]
