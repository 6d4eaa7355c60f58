"""Says when, and why, the game cannot be followed."""

from collections.abc import Collection

from cakeref.reading import Cause
from cakeref.sources.frame import Frame
from cakeref.vision.sight import Advice
from cakeref.vision.tracking.tracker import Tracker

# Seconds for which each cause must last, so that a passing arm or a tile in somebody's hand raises no alarm.
PATIENCE = {Cause.FROZEN: 0.0, Cause.NO_COLOUR: 1.0, Cause.NO_LAB: 5.0, Cause.OUT_OF_VIEW: 5.0, Cause.COVERED: 9.0}
SLIDES = {Advice.SLIDE_LEFT, Advice.SLIDE_RIGHT, Advice.SLIDE_UP, Advice.SLIDE_DOWN}
MOSTLY = 0.55  # of the rooms


def cause_of(
    tracker: Tracker, coloured: bool, frozen: bool, advice: Collection[Advice], last: Cause | None
) -> Cause | None:
    """What keeps the lab from being read just now."""
    if frozen:
        return Cause.FROZEN
    if not coloured:
        return Cause.NO_COLOUR
    if tracker.lost or not tracker.lab:
        return Cause.NO_LAB
    unseen = len(tracker.lab.tiles.keys() - tracker.clear)
    # A tile that is laid before the recycled one is seen to leave makes fifteen for a moment.
    if Advice.OUT_OF_VIEW in advice or (last is Cause.OUT_OF_VIEW and unseen and not SLIDES.isdisjoint(advice)):
        return Cause.OUT_OF_VIEW
    return Cause.COVERED if unseen > MOSTLY * len(tracker.lab.tiles) else None


class Alarm:
    def __init__(self) -> None:
        self.trouble: Cause | None = None
        self._since: float | None = None

    def update(self, cause: Cause | None, frame: Frame) -> None:
        if cause is None:
            self.trouble = self._since = None
            return
        self._since = frame.time if self._since is None else self._since
        # While the rooms come back one by one, the first cause stands.
        if (frame.alone or frame.time - self._since >= PATIENCE[cause]) and not (
            self.trouble and cause is Cause.COVERED
        ):
            self.trouble = cause
