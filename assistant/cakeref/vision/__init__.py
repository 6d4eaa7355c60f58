"""Turns frames into readings: `Reader` for one picture, and `Watcher` for a video. It knows no turn rules."""

from cakeref.taught_pieces import TaughtPieces
from cakeref.vision.detection.picture_reader import Reader
from cakeref.vision.observation import Advice, DetectedPiece, Observation
from cakeref.vision.overlay import draw_overlay
from cakeref.vision.teaching.colours import teach_room, teach_start
from cakeref.vision.teaching.lessons import Lesson
from cakeref.vision.teaching.pieces import TeachingResult, teach_corrections, teach_pieces
from cakeref.vision.tracking.frame_watcher import LabStatus, ObservedFrame, Watcher

__all__ = [
    "Advice",
    "Reader",
    "ObservedFrame",
    "LabStatus",
    "Observation",
    "DetectedPiece",
    "Watcher",
    "draw_overlay",
    "Lesson",
    "TaughtPieces",
    "TeachingResult",
    "teach_corrections",
    "teach_pieces",
    "teach_room",
    "teach_start",
]
