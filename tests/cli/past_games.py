"""Records of earlier games, for the tests of the history."""

import os
from contextlib import closing
from datetime import datetime

from cakeref.record import Record, games_folder
from tests.session.table import BLUE, RED, Webcam, recorded

NAMES = {RED: "Ada", BLUE: "Bob"}


def played(day, names=NAMES, games=None, folder=None, source=None, **header):
    """A game on a webcam, on this day of December. Unless `games` cuts it short, it is played to the end."""
    path = (folder or games_folder()) / f"day {day}.cakeref"
    path.parent.mkdir(parents=True, exist_ok=True)
    recorded(path, games, source=source or Webcam(), names=names)
    started = datetime(2025, 12, day, 20).astimezone()
    with closing(Record.open(path, write=True)) as record:
        record.amend(started=started, **header)
        record.commit()
    os.utime(path, (started.timestamp(),) * 2)
    return path
