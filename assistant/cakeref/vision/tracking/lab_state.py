"""The lab as it is known, and how a look at some of its places changes that."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from cakeref.reading import Reading, RoomReading
from cakeref.rules.parts import Cell
from cakeref.vision.detection.cover import COVERED, IN_VIEW, TOUCHED, shares_in_view
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.lab_detection import ROOMS, ROWS, LabFit
from cakeref.vision.detection.reader import Reader
from cakeref.vision.detection.tile_detection import TileDetection, look_at_tiles
from cakeref.vision.sight import Sight
from cakeref.vision.tracking.bare_table import BareTable
from cakeref.vision.tracking.rests import Rests
from cakeref.vision.tracking.rooms import Rooms
from cakeref.vision.tracking.tiles import Tile, contents_of
from cakeref.vision.tracking.top_view import TopView
from cakeref_calibration.lattice import ARMS, Place, around
from cakeref_calibration.view import View, plane_point

CERTAIN, PRESENT, ABSENT = 0.99, 0.9, 0.5  # chances of a tile
ON_LATTICE = 0.2  # tile sides by which a tile of the lab may be off its place; spare tiles lie anyhow
LENIENCE = 1.6  # times as much while a tile is missing
HALF_HIDDEN = 0.35  # the hidden share of a new tile at which it is believed only if it is certain, and one is missing
SURPRISE = 2.5  # seconds of stillness before a tile that is not on the old edge is taken to have left


def _miss(view: View, place: Place, look: TileDetection) -> float:
    return float(np.abs(view.to_plane(look.mark.pixels) - plane_point(place) - ARMS).max())


class LabState:
    def __init__(self, reader: Reader, tiles: dict[Place, Tile]) -> None:
        self.reader, self.tiles = reader, tiles
        self.rests: Rests  # these three from the first view on
        self.rooms: Rooms
        self._table: BareTable
        self.laid = 0  # how many tiles were seen to come
        self._laid_at = -np.inf
        self.rightward = 0  # how many more tiles were laid on the right than on the left

    @classmethod
    def of_sight(cls, reader: Reader, sight: Sight) -> "LabState":
        tiles: dict[Place, Tile] = {room.cell: Tile.recorded(room) for room in sight.reading.rooms}
        for seen in sight.sightings:
            tiles[seen.cell].standing.append((seen, sight.view.to_plane(seen.foot)))
        return cls(reader, tiles)

    @property
    def was_read(self) -> bool:
        return any(tile.room.rewards or tile.standing for tile in self.tiles.values())

    def places(self) -> tuple[Place, ...]:
        """The tiles, and the empty places where one could be laid."""
        return tuple(sorted({*self.tiles, *self.beside()}))

    def beside(self) -> set[Place]:
        return {place for place in around(self.tiles) if 0 <= place[0] < ROWS} - self.tiles.keys()

    def add(self, places: Iterable[Place]) -> None:
        for cell in (Cell(*place) for place in places if place not in self.tiles):
            self.tiles[cell] = Tile(RoomReading(cell, rewards_sure=False, sure=False))

    def confirm(self, clear: Collection[Place], time: float) -> None:
        """Notes which rooms are seen. Once fifteen were seen since the last was laid, any other has left unseen."""
        for cell in self.tiles.keys() & clear:
            self.tiles[cell].seen = time
        unseen = [cell for cell, tile in self.tiles.items() if (tile.seen or 0) < self._laid_at]
        for cell in unseen if len(self.tiles) - len(unseen) >= ROOMS else ():
            del self.tiles[cell]

    def start_afresh(self, top: TopView) -> None:
        """The view or the light is another, so no place looks as it did."""
        self.rests = Rests(top)
        self.rooms, self._table = Rooms(self.reader, self.tiles, self.rests), BareTable(self.rests)

    def examine(
        self, picture: Pyramid, view: View, places: Collection[Place], time: float, alone: bool, checked: bool
    ) -> bool:
        """Looks at places that have come to rest. False if they show that the view is off, unless it was `checked`."""
        before = {cell: contents_of(tile.room) for cell, tile in self.tiles.items()}
        rests = self.rests
        shares = zip(places, shares_in_view(view, places), strict=True)
        shown = {place for place, share in shares if share > (IN_VIEW if place in self.tiles else 0.5)}
        lit = [*rests.same & self.tiles.keys()]
        white = wall_whites(picture, view, lit if len(lit) > ROWS else [*self.tiles])[0]
        looks = look_at_tiles(picture, view, shown, white)
        clear = [
            p for p, look in looks.items() if p in self.tiles and look.present > PRESENT and look.covered < TOUCHED
        ]
        if not checked and any(_miss(view, place, looks[place]) > ON_LATTICE for place in clear):
            return False
        gaps = {place: look for place, look in looks.items() if look.present < ABSENT and look.covered < COVERED}
        self.rooms.hidden = self.rooms.hidden - looks.keys() - rests.same
        self.rooms.hidden |= {place for place, look in looks.items() if place in self.tiles and look.covered > COVERED}
        seen = self._table.learn({place: look for place, look in gaps.items() if place not in self.tiles}, time)
        seen |= self._take_away(gaps, time, alone)
        self._lay(view, {place: look for place, look in looks.items() if place not in self.tiles}, time)
        seen |= self._take_away(gaps, time, alone)  # several may have been recycled unseen
        rooms = {p: look for p, look in looks.items() if p in self.tiles}
        seen -= rooms.keys()
        if rooms := {p: look for p, look in rooms.items() if look.present > PRESENT and look.covered < COVERED}:
            seen |= self.rooms.read(picture, LabFit(view, tuple(sorted(self.tiles)), rooms), white, time)
        for place in places:
            changed = before.get(place) != (contents_of(tile.room) if (tile := self.tiles.get(place)) else None)
            rests.note(place, time, place in seen, keep=changed or place not in rests.touched)
        return True

    def _lay(self, view: View, looks: dict[Place, TileDetection], time: float) -> None:
        """Adds the tiles that have come. Beside a whole lab that is all in sight, a tile is a spare one."""
        expected = len(self.tiles) < ROOMS
        found = {
            place
            for place, look in looks.items()
            if (look.present > PRESENT and look.covered < HALF_HIDDEN) or (expected and look.present > CERTAIN)
            if _miss(view, place, look) < ON_LATTICE * (LENIENCE if expected else 1)
        }
        while touching := sorted(found & around(self.tiles)):
            found -= {*touching}
            for row, x in touching if len(self.rests.same & self.tiles.keys()) < ROOMS else ():
                self.add([(row, x)])
                self.laid, self._laid_at = self.laid + 1, time
                self.rightward += 1 if x > np.median([other for _, other in self.tiles]) else -1

    def _take_away(self, gaps: Mapping[Place, TileDetection], time: float, alone: bool) -> set[Place]:
        """Drops the tiles in whose places the table shows. A hand can look like a wooden table, but seldom for long."""
        gone = set()
        for cell in sorted(self.tiles.keys() & gaps.keys()):
            spare = len(self.tiles) > ROOMS
            ends = [(cell[0], cell[1] + step) for step in (-2, 2) if step * self.rightward <= 0]
            expected = len(self.tiles) >= ROOMS and any(end not in self.tiles for end in ends)
            bare = self._table.shows_at(cell, gaps[cell]) or (spare and gaps[cell].covered < TOUCHED)
            bare = bare and (cell not in self.rests.touched or (expected and gaps[cell].covered < TOUCHED))
            if bare and (alone or expected or self.rests.still_for(cell, time) > SURPRISE) and len(self.tiles) > 1:
                del self.tiles[cell]
                gone.add(cell)
        return gone

    def sight(self, view: View, time: float, clear: Iterable[Place]) -> Sight:
        """`clear` are the places that are known to be as they were last read."""
        clear, tiles = set(clear), dict(sorted(self.tiles.items()))
        rooms = tuple(
            replace(tile.room, seen=time)
            if cell in clear
            else replace(tile.room, covered=True, seen=tile.seen, in_view=share > IN_VIEW)
            for (cell, tile), share in zip(tiles.items(), shares_in_view(view, tiles), strict=True)
        )
        standing = [pair for tile in tiles.values() for pair in tile.standing]
        feet = view.to_pixels(np.reshape([foot for _, foot in standing], (-1, 2))).round(1).tolist()
        sightings = tuple(replace(seen, foot=(x, y)) for (seen, _), (x, y) in zip(standing, feet, strict=True))
        hidden = frozenset(Cell(*place) for place in self.beside() - clear)
        return Sight(Reading(rooms, time, hidden=hidden), view, sightings)
