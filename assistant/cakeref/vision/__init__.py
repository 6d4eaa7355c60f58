"""From frames to readings. Knows no turn rules."""

from cakeref.vision.detection.reader import Reader
from cakeref.vision.overlay import draw_overlay
from cakeref.vision.sight import Advice, Sight, Sighting
from cakeref.vision.teaching import teach_room, teach_start
from cakeref.vision.tracking.watcher import Capture, Scene, Watcher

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
