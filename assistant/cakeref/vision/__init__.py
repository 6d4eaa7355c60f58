"""Turns frames into readings: `Reader` for one picture, and `Watcher` for a video. It knows no turn rules."""

from cakeref.vision.detection.picture_reader import Reader
from cakeref.vision.overlay import draw_overlay
from cakeref.vision.sight import Advice, Sight, Sighting
from cakeref.vision.teaching import teach_room, teach_start
from cakeref.vision.tracking.frame_watcher import Capture, Scene, Watcher

__all__ = [
    "Advice",
    "Reader",
    "Capture",
    "Scene",
    "Sight",
    "Sighting",
    "Watcher",
    "draw_overlay",
    "teach_room",
    "teach_start",
]
