import json
from pathlib import Path

import cakeref
from cakeref_training.evenings.films.answers import rooms_json

SAMPLES = Path(__file__).parents[2] / "samples"


def test_the_sample_table_is_read_rightly():
    def pieces(rooms):
        return [{name: value for name, value in room.items() if name != "rewards"} for room in rooms]

    read = rooms_json(cakeref.read_picture(SAMPLES / "table.jpg").game.lab)
    assert pieces(read) == pieces(json.loads((SAMPLES / "table.json").read_text())["rooms"])
