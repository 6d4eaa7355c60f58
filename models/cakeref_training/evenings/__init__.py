"""Simulated evenings: seeded games with untidy players, as readings or as films, with the right answers.

>>> from cakeref.referee import Referee
>>> evening = simulate(1, TIDY)
>>> score(evening, Referee().judge(Camera().watch(evening)))["results_right"]
1
"""

from cakeref_training.evenings.habits import BUSY, TIDY, Habits
from cakeref_training.evenings.readings import NOISY, SimulatedCamera
from cakeref_training.evenings.scoring import misjudged, score
from cakeref_training.evenings.timeline import Evening, simulate

__all__ = ["BUSY", "NOISY", "TIDY", "SimulatedCamera", "Evening", "Habits", "misjudged", "score", "simulate"]
