from cakeref.reading import Piece, Reading, RoomReading
from cakeref.rules.parts import Cell, Colour
from cakeref.vision import DetectedPiece, Observation
from tests.record.every_entry import OBSERVATION


def observation(*colours):
    cells = [Cell(0, 2 * k) for k in range(len(colours))]
    pairs = list(zip(cells, colours, strict=True))
    rooms = tuple(RoomReading(cell, subjects={colour: 1}) for cell, colour in pairs)
    detections = tuple(DetectedPiece(Piece("subject", colour), cell, (1.0, 2.0), 1.0) for cell, colour in pairs)
    return Observation(Reading(rooms), OBSERVATION.view, detections)


def test_an_observation_shares_what_has_not_changed_and_stays_equal():
    earlier, later = observation(Colour.RED, Colour.BLUE), observation(Colour.RED, Colour.YELLOW, Colour.RED)
    shared = later.sharing(earlier)
    assert shared == later
    assert shared.reading.rooms[0] is earlier.reading.rooms[0]
    assert shared.detections[0] is earlier.detections[0]
