"""What a hypothesis, and each of its steps, knows of the active character."""

from typing import NamedTuple

from cakeref.referee.model.verdict import CharacterQuestion


class CharacterKnowledge(NamedTuple):
    """What is known of the active character. Its rule is `Game.character`."""

    name: str | None = None
    discards: int = 0  # how many of the cards seen on the pile have been played
    discard_turn: int | None = None  # the turn in which the last of them was
    undiscarded: int = 0  # how many cards seem to have been played since, which the pile did not show
    named: bool = False  # True if the players named it
    in_doubt: bool = False  # True if its rule is not known, or another may have replaced it unseen
    question: CharacterQuestion | None = None
