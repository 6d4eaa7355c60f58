"""Prints the actions and turns a second of random play. It uses only what release 1.0.0 already had."""

import sys
import time
from random import Random

from cakeref.rules import Colour, Game, Recycle, Rewards, apply, legal_actions

MOST_ACTIONS = 1000  # in one game


def main(seconds: float, faces_known: bool) -> None:
    rng, actions, turns, began = Random(0), 0, 0, time.process_time()

    def face() -> Rewards | None:
        return Rewards(*(int(rng.random() < odds) for odds in (0.6, 0.4, 0.6, 0.15, 0.15))) if faces_known else None

    while time.process_time() - began < seconds:
        game = Game.start([Colour.RED, Colour.BLUE], [face() for _ in range(15)])
        for _ in range(MOST_ACTIONS):
            if not (choices := legal_actions(game)):
                break
            action = rng.choice(choices)
            if isinstance(action, Recycle):
                action, turns = Recycle(action.target, face()), turns + 1
            game, actions = apply(game, action), actions + 1
    spent = time.process_time() - began
    print(actions / spent, turns / spent)


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2] == "known")
