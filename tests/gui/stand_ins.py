"""A camera and a vision that show whatever lab a test lays on the table."""

import queue
import time

import numpy as np

from cakeref.message import Message
from cakeref.referee import reading_of
from cakeref.sources import Camera, Frame, LiveSource, SourceError, SourceKind
from cakeref.vision import Observation, ObservedFrame
from cakeref_calibration.view import View

SIZE = (320, 180)
PICTURE = np.full((SIZE[1], SIZE[0], 3), 120, np.uint8)
UPRIGHT = View.of([[20, 0, 80], [0, 20, 60], [0, 0, 1]], SIZE)
WEBCAM = Camera("camera:Table cam", "Table cam", 0, "V4L2")


class Webcam(LiveSource):
    def __init__(self):
        self.plugged_in = True
        super().__init__(SourceKind.CAMERA, WEBCAM.name, WEBCAM.id)

    def _connect(self):
        while self.plugged_in:
            yield Frame(self._now(), PICTURE.copy())
            time.sleep(0.03)
        raise SourceError(Message("{name}: the camera did not answer in time.", name=self.name))


class ScriptedWatcher:
    def __init__(self):
        self.observation, self.advice = None, ()
        self.coming = queue.SimpleQueue()
        self.pins = None
        self._again = False
        self._time = 0.0

    def lay(self, lab, change=lambda reading: reading):
        self._time += 5
        self.coming.put(Observation(change(reading_of(lab, self._time)), UPRIGHT))

    def feed(self, frame):
        if not self.coming.empty():
            self.observation, self._again = self.coming.get(), True
        again, self._again = self._again, False
        return ObservedFrame(self.observation, frame.image) if again and self.observation else None

    def flush(self):
        return None

    def resume(self, observation):
        self.observation = observation

    def pin(self, pins):
        self.pins = pins

    def look_again(self):
        self._again = True
