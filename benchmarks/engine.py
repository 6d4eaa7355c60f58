"""Random play through `legal_actions` and `apply`, against release 1.0.0 and against catanatron, in one run.

It needs the git history. catanatron is measured only if it is installed, and in a process of its own.
"""

import io
import os
import statistics
import subprocess
import sys
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

FIRST_RELEASE = "9d16ca5"
LEAST_RATIO = 15
ROUNDS, SECONDS = 5, 3
HERE = Path(__file__).parent
CATAN = f"""
import time
from catanatron import Color, Game, RandomPlayer
actions, turns, began = 0, 0, time.process_time()
while time.process_time() - began < {SECONDS}:
    game = Game([RandomPlayer(Color.RED), RandomPlayer(Color.BLUE)], seed=actions + 1)
    game.play()
    actions, turns = actions + len(game.state.actions), turns + game.state.num_turns
spent = time.process_time() - began
print(actions / spent, turns / spent)
"""


def speed(*words: object, **variables: str) -> list[float]:
    printed = subprocess.check_output([sys.executable, *map(str, words)], env=os.environ | variables)
    return [float(word) for word in printed.split()]


def compare(title: str, pairs: list[tuple[list[float], list[float]]]) -> float:
    """The rounds alternate, so that a slow moment of the machine hits both sides."""
    ours, theirs = ([statistics.median(one) for one in zip(*side, strict=True)] for side in zip(*pairs, strict=True))
    ratio = statistics.median(now[0] / other[0] for now, other in pairs)
    print(
        f"| {title} | {ours[0]:,.0f} | {theirs[0]:,.0f} | {ratio:.2f} | {ours[1]:,.0f} | {theirs[1]:,.0f} |", flush=True
    )
    return ratio


def main() -> int:
    print("| against | actions a second | theirs | ratio | turns a second | theirs |\n|---|---|---|---|---|---|")
    script, ratios = (HERE / "random_play.py", SECONDS), []
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.check_output(["git", "archive", "--format=zip", FIRST_RELEASE], cwd=HERE.parent)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(old)
        for faces in ("known", "unknown"):
            pairs = [(speed(*script, faces), speed(*script, faces, PYTHONPATH=old)) for _ in range(ROUNDS)]
            ratios.append(compare(f"release 1.0.0, faces {faces}", pairs))
    if find_spec("catanatron"):
        compare("catanatron", [(speed(*script, "known"), speed("-c", CATAN)) for _ in range(ROUNDS)])
    return int(min(ratios) < LEAST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
