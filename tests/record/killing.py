"""Kills a recording process at random moments, and prints as JSON what each record held afterwards."""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from cakeref.session import Session
from tests.session.table import StandIn, frames, positions, watch

KILLS = 50
READINGS = 7


def record(path, shown, pipe):
    """Tells the pipe of each reading once the session has taken it, as the window would show it."""
    session = Session.new(keep=path, watcher=StandIn())
    for frame in shown:
        session.feeder.feed(frame)
        os.write(pipe, b".")
    signal.pause()


def kill_one(path, shown, verdicts, dice):
    hear, tell = os.pipe()
    if not (child := os.fork()):
        try:
            record(path, shown, tell)
        finally:
            os._exit(1)
    os.close(tell)
    told, began = 0, time.monotonic()
    for _ in range(dice.randrange(1, READINGS - 1)):
        told += len(os.read(hear, 1))
    time.sleep(dice.uniform(0, (time.monotonic() - began) / told))  # anywhere in about one step
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    told += len(os.read(hear, 100))
    os.close(hear)
    in_mid_write = Path(f"{path}-journal").exists()
    with Session.open(path, write=True, watcher=StandIn()) as session:
        kept = session.readings
        same = session.verdict == verdicts[kept - 1] and all(map(session.picture, range(kept)))
        went_on = session.feeder.feed(frames(positions()[kept:], first=1)[0]) and not session.save_error
    return {"told": told, "kept": kept, "same": same, "went_on": went_on, "in_mid_write": in_mid_write}


if __name__ == "__main__":
    shown, session, dice = frames(positions()[:READINGS]), watch([]), random.Random(1)
    verdicts = [session.feeder.feed(frame) and session.verdict for frame in shown]
    print(json.dumps([kill_one(Path(sys.argv[1], f"{n}.cakeref"), shown, verdicts, dice) for n in range(KILLS)]))
