"""Decides when, and why, the camera's view is too poor to follow the game."""

from collections.abc import Collection

from cakeref.reading import Cause
from cakeref.sources.frame import Frame
from cakeref.vision.observation import Advice
from cakeref.vision.tracking.lab_tracker import LabTracker

# How long each problem must last, so that a passing arm or a tile in somebody's hand is not reported.
DELAY_SECONDS = {
    Cause.FROZEN: 0.0,
    Cause.NO_COLOUR: 1.0,
    Cause.WRONG_COLOURS: 1.0,
    Cause.NO_LAB: 5.0,
    Cause.OUT_OF_VIEW: 5.0,
    Cause.COVERED: 9.0,
}
MAX_UNSEEN_SHARE = 0.55  # of the rooms; with more unseen, the lab is covered
SLIDES = {Advice.SLIDE_LEFT, Advice.SLIDE_RIGHT, Advice.SLIDE_UP, Advice.SLIDE_DOWN}


def current_problem(
    tracker: LabTracker, colour_trouble: Cause | None, frozen: bool, advice: Collection[Advice], last: Cause | None
) -> Cause | None:
    """What keeps the lab from being read in the latest frame."""
    if frozen:
        return Cause.FROZEN
    if colour_trouble:
        return colour_trouble
    if tracker.lost or not tracker.lab:
        return Cause.NO_LAB
    unseen = len(tracker.lab.tiles.keys() - tracker.current)
    # If a tile is laid before the recycled one is seen to leave, the lab seems complete for a moment.
    if Advice.OUT_OF_VIEW in advice or (last is Cause.OUT_OF_VIEW and unseen and not SLIDES.isdisjoint(advice)):
        return Cause.OUT_OF_VIEW
    return Cause.COVERED if unseen > MAX_UNSEEN_SHARE * len(tracker.lab.tiles) else None


class ProblemTimer:
    """Holds a problem back until it has lasted long enough to be reported."""

    def __init__(self) -> None:
        self.problem: Cause | None = None
        self._since: float | None = None

    def update(self, cause: Cause | None, frame: Frame) -> None:
        if cause is None:
            self.problem = self._since = None
            return
        self._since = frame.time if self._since is None else self._since
        lasted = frame.is_photograph or frame.time - self._since >= DELAY_SECONDS[cause]
        # After a problem the rooms come back one by one, which is not reported as a covered lab.
        if lasted and not (self.problem and cause is Cause.COVERED):
            self.problem = cause
