"""A reading together with where it lies in its picture."""

from dataclasses import dataclass, replace
from enum import StrEnum

from cakeref.reading import Piece, Reading
from cakeref.rules.parts import Cell
from cakeref_calibration.palette import Shade
from cakeref_calibration.view import View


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
    TOO_FAR = "too-far"
    TOO_LOW = "too-low"
    GLARE = "glare"
    DARK = "dark"
    BLUR = "blur"
    COVERED = "covered"


@dataclass(frozen=True, slots=True)
class Sighting:
    """One piece, and where it is in the picture."""

    piece: Piece
    cell: Cell
    foot: tuple[float, float]  # where it stands, in pixels
    chance: float
    shade: Shade = (0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Sight:
    """Everything read from one picture. It holds plain values, so that a record can store it."""

    reading: Reading
    view: View
    sightings: tuple[Sighting, ...] = ()
    advice: tuple[Advice, ...] = ()

    def sharing(self, earlier: "Sight") -> "Sight":
        """An equal copy that reuses the earlier one's unchanged parts. This saves memory, as a game keeps them all."""
        rooms, sightings = {room.cell: room for room in earlier.reading.rooms}, {s: s for s in earlier.sightings}
        shared = tuple(rooms[room.cell] if rooms.get(room.cell) == room else room for room in self.reading.rooms)
        kept = tuple(sightings.get(sighting, sighting) for sighting in self.sightings)
        return replace(self, reading=replace(self.reading, rooms=shared), sightings=kept)
