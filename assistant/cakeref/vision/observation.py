"""A reading together with where it lies in its picture."""

from dataclasses import dataclass, replace
from enum import StrEnum

from cakeref.reading import Cause, Piece, Reading
from cakeref.rules.parts import Cell
from cakeref_calibration.palette import Shade
from cakeref_calibration.stretch import stretched_view
from cakeref_calibration.view import Size, View


class Advice(StrEnum):
    """What is wrong with the camera's view."""

    NO_LAB = "no-lab"
    OUT_OF_VIEW = "out-of-view"
    NO_SPACE = "no-space"  # only in older records, which do not say which way to slide the lab
    SLIDE_LEFT = "slide-left"  # the next tile would be laid beyond the picture's right side
    SLIDE_RIGHT = "slide-right"
    SLIDE_UP = "slide-up"
    SLIDE_DOWN = "slide-down"
    NO_COLOUR = "no-colour"
    WRONG_COLOURS = "wrong-colours"
    SQUASHED = "squashed"  # the picture's shape had to be restored
    TOOK_LEFT_LAB = "took-left-lab"  # of two in the picture
    TOOK_RIGHT_LAB = "took-right-lab"
    TOOK_UPPER_LAB = "took-upper-lab"
    TOOK_LOWER_LAB = "took-lower-lab"
    TOO_FAR = "too-far"
    TOO_LOW = "too-low"
    GLARE = "glare"
    DARK = "dark"
    BLUR = "blur"
    COVERED = "covered"


COLOUR_ADVICE = {Cause.NO_COLOUR: Advice.NO_COLOUR, Cause.WRONG_COLOURS: Advice.WRONG_COLOURS}
TWO_LABS_ADVICE = (Advice.TOOK_LEFT_LAB, Advice.TOOK_RIGHT_LAB, Advice.TOOK_UPPER_LAB, Advice.TOOK_LOWER_LAB)


@dataclass(frozen=True, slots=True)
class DetectedPiece:
    """One piece, and where it is in the picture."""

    piece: Piece
    cell: Cell
    foot: tuple[float, float]  # where it stands, in pixels
    chance: float
    shade: Shade = (0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Observation:
    """Everything read from one picture. It holds plain values, so that a record can store it."""

    reading: Reading
    view: View
    detections: tuple[DetectedPiece, ...] = ()
    advice: tuple[Advice, ...] = ()

    def resized(self, size: Size) -> "Observation":
        """The same observation in its picture at another size, which may have another shape."""
        if size == self.view.size:
            return self
        x, y = size[0] / self.view.size[0], size[1] / self.view.size[1]
        feet = ((round((d.foot[0] + 0.5) * x - 0.5, 1), round((d.foot[1] + 0.5) * y - 0.5, 1)) for d in self.detections)
        detections = tuple(replace(detected, foot=foot) for detected, foot in zip(self.detections, feet, strict=True))
        view = stretched_view(self.view, size, tuple(room.cell for room in self.reading.rooms))
        return replace(self, view=view, detections=detections)

    def sharing(self, earlier: "Observation") -> "Observation":
        """An equal copy that reuses the earlier one's unchanged parts. This saves memory, as a game keeps them all."""
        rooms, detections = {room.cell: room for room in earlier.reading.rooms}, {s: s for s in earlier.detections}
        shared = tuple(rooms[room.cell] if rooms.get(room.cell) == room else room for room in self.reading.rooms)
        kept = tuple(detections.get(detected, detected) for detected in self.detections)
        return replace(self, reading=replace(self.reading, rooms=shared), detections=kept)
