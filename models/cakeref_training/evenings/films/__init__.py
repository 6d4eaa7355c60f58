"""An evening drawn as a video, with the right answers beside it."""

from cakeref_training.evenings.films.answers import answers
from cakeref_training.evenings.films.film import frames, write_deck, write_film
from cakeref_training.evenings.films.film_setup import FIXED, HAND_HELD, LAPTOP, FilmSetup

__all__ = ["FIXED", "HAND_HELD", "LAPTOP", "FilmSetup", "answers", "frames", "write_deck", "write_film"]
