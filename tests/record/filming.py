"""Plays a video to a session as if from a camera, films it, and prints the time of each frame. A test kills it."""

import signal
import sys
import time
from pathlib import Path

from cakeref.profile import Profile
from cakeref.session import Session
from cakeref.sources import open_source
from tests.session.table import Webcam


def feed(session, frame):
    """Waits for the encoder, which keeps up by itself where frames come in real time."""
    session.feeder.feed(frame)
    while (writer := session.filming._writer) and not (writer.error or writer._waiting.empty()):
        time.sleep(0.001)


if __name__ == "__main__":
    session = Session.new(Webcam(), keep=Path(sys.argv[2]), profile=Profile())
    session.filming.switch(True)
    for frame in open_source(sys.argv[1]):
        feed(session, frame)
        print(frame.time, flush=True)
    signal.pause()
