from cakeref.reading import Piece, Reading, RoomReading
from cakeref.rules.parts import Cell, Colour
from cakeref.vision import Sight, Sighting
from tests.record.every_entry import SIGHT


def sight(*colours):
    cells = [Cell(0, 2 * k) for k in range(len(colours))]
    pairs = list(zip(cells, colours, strict=True))
    rooms = tuple(RoomReading(cell, subjects={colour: 1}) for cell, colour in pairs)
    sightings = tuple(Sighting(Piece("subject", colour), cell, (1.0, 2.0), 1.0) for cell, colour in pairs)
    return Sight(Reading(rooms), SIGHT.view, sightings)


def test_a_sight_shares_what_has_not_changed_and_stays_equal():
    earlier, later = sight(Colour.RED, Colour.BLUE), sight(Colour.RED, Colour.YELLOW, Colour.RED)
    shared = later.sharing(earlier)
    assert shared == later
    assert shared.reading.rooms[0] is earlier.reading.rooms[0]
    assert shared.sightings[0] is earlier.sightings[0]
