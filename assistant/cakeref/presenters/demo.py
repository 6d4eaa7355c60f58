"""What the demo game says about itself as it plays."""

from cakeref.message import Message
from cakeref.referee import Verdict


def demo_text(verdict: Verdict, stopped: bool) -> Message:
    """`stopped` says that the demo is waiting at its first foul."""
    if stopped:
        return Message("The demo has stopped at its first foul. Choose an answer as the players would, and it goes on.")
    if verdict.rulings:
        return Message("The most cakes in the lab win. The game ends when a player has no subject left in it.")
    if verdict.turns:
        return Message("Each turn takes a tile from the old edge and lays it at the new edge, so the lab crawls along.")
    return Message("This demo game was drawn by a computer. cakeref watches it as it would watch your table.")
