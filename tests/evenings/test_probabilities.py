from dataclasses import replace

import pytest

from cakeref_training.evenings import BUSY, TIDY, SimulatedCamera, probabilities, simulate
from cakeref_training.evenings.rates import counted_rates


def test_the_counted_rates_follow_the_habits_and_the_camera():
    def rates(habits, camera):
        evenings = [simulate(seed, replace(habits, most_turns=8)) for seed in range(3)]
        return counted_rates((evening, camera.watch(evening)) for evening in evenings)

    tidy, busy = (
        rates(TIDY, SimulatedCamera()),
        rates(replace(BUSY, late=1), SimulatedCamera(missed=0.5, faces=0.5, doubted=0)),
    )
    for name in ("foul", "late", "missed_piece", "misread_face"):
        assert tidy[name] == 0 < busy[name]
    assert busy["misread_face"] == pytest.approx(0.4, abs=0.2)


def test_each_probability_is_tried_a_third_and_three_times_as_large(monkeypatch):
    monkeypatch.setattr(probabilities, "BUSY", replace(BUSY, most_turns=2))
    *_, lower, higher = (line.split(" | ") for line in probabilities.check_probabilities(range(1), ["foul"]))
    assert float(lower[3]) * 3 == pytest.approx(float(lower[1]), rel=0.1)
    assert float(higher[3]) / 3 == pytest.approx(float(lower[1]), rel=0.1)
