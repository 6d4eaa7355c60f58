import json
from dataclasses import replace

import cakeref
from cakeref_training.evenings import TIDY, score, simulate
from cakeref_training.evenings.films import FIXED, write_film


def test_a_short_film_is_refereed_as_it_was_played_and_not_rendered_twice(tmp_path):
    evening = simulate(6, replace(TIDY, most_turns=2, glados=0, leaning=0.5))
    shot = replace(FIXED, size=(960, 540), rate=8)
    film = write_film(evening, shot, tmp_path / "evening.mp4")
    counts = score(evening, cakeref.replay(film))
    assert +counts == {"games": 1, "results_right": 1, "turns": 2, "turns_right": 2, "trusted": 1}
    answers = json.loads(film.with_suffix(".json").read_text())
    assert [turn["player"] for turn in answers["turns"]] == answers["players"][:2]
    written = film.stat().st_mtime_ns
    assert write_film(evening, shot, film).stat().st_mtime_ns == written
