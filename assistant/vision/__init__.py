"""From frames to readings. Knows no turn rules."""

from assistant.vision.overlay import draw_overlay
from assistant.vision.reader import Reader
from assistant.vision.sight import Advice, Sight, Sighting
from assistant.vision.teaching import teach_room, teach_start
from assistant.vision.watcher import Rest, Scene, Watcher

__all__ = [
    "Advice",
    "Reader",
    "Rest",
    "Scene",
    "Sight",
    "Sighting",
    "Watcher",
    "draw_overlay",
    "teach_room",
    "teach_start",
]
