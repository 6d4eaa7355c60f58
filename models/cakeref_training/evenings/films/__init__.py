"""An evening drawn as a video, with the right answers beside it."""

from cakeref_training.evenings.films.answers import answers
from cakeref_training.evenings.films.film import frames, write_film
from cakeref_training.evenings.films.shots import FIXED, HAND_HELD, LAPTOP, Shot

__all__ = ["FIXED", "HAND_HELD", "LAPTOP", "Shot", "answers", "frames", "write_film"]
