"""The lab as it is known, and how a look at some of its places changes that."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from cakeref.reading import Reading, RoomReading
from cakeref.rules.parts import Cell
from cakeref.vision.detection.cover import COVERED, IN_VIEW, TOUCHED, share_in_view
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import ROOMS, ROWS, LabFit
from cakeref.vision.detection.piece_detection import look_at_rooms
from cakeref.vision.detection.reader import Reader, cut_rooms
from cakeref.vision.detection.tile_detection import TileDetection, look_at_tiles
from cakeref.vision.sight import Sight
from cakeref.vision.tracking.rests import Rests
from cakeref.vision.tracking.tiles import Tile, contents_of
from cakeref.vision.tracking.top_view import TopView
from cakeref_calibration.lattice import ARMS, Place, around
from cakeref_calibration.view import Points, View, plane_point, reach

PRESENT, ABSENT = 0.9, 0.5
ON_LATTICE = 0.2  # tile sides by which a tile of the lab may be off its place; spare tiles lie anyhow
HALF_HIDDEN = 0.35  # the hidden share of a new tile at which it is not yet believed
TABLE_SHADE, TABLE_COLOUR = 0.25, 0.08  # logs by which two bare places differ
LEFT_THERE = 10.0  # seconds after which a still thing beside the lab is part of the table


def _tones(logs: Points) -> Points:
    """How dark and light a place gets, and its range of colour, in units by which bare places differ."""
    blue, green, red = logs
    tones = np.sort([green / TABLE_SHADE, (red - green) / TABLE_COLOUR, (blue - green) / TABLE_COLOUR])
    return np.asarray(tones[:, [len(green) // 4, len(green) // 2, -len(green) // 4]])


class LabState:
    def __init__(self, reader: Reader, tiles: dict[Place, Tile]) -> None:
        self.reader, self.tiles = reader, tiles
        self.rests: Rests  # from the first view on
        self.laid: list[Cell] = []  # every tile that was seen to come, in order
        self.white = np.ones(3)
        self._table: dict[Place, Points] = {}  # the tones of bare places

    @classmethod
    def of_sight(cls, reader: Reader, sight: Sight) -> "LabState":
        tiles: dict[Place, Tile] = {
            room.cell: Tile(replace(room, covered=False, in_view=True)) for room in sight.reading.rooms
        }
        for seen in sight.sightings:
            tiles[seen.cell].standing.append((seen, sight.view.to_plane(seen.foot)))
        return cls(reader, tiles)

    def places(self) -> tuple[Place, ...]:
        """The tiles, and the empty places where one could be laid."""
        (some_row, some_x), xs = next(iter(self.tiles)), [x for _, x in self.tiles]
        span = range(min(xs) - 3, max(xs) + 4)
        near = around(around(self.tiles))
        lattice = ((row, x) for row in range(ROWS) for x in span if (row + x - some_row - some_x) % 2 == 0)
        return tuple(place for place in lattice if place in near)

    def beside(self) -> set[Place]:
        return {place for place in around(self.tiles) if 0 <= place[0] < ROWS} - self.tiles.keys()

    def start_afresh(self, top: TopView) -> None:
        """The view or the light is another, so no place looks as it did."""
        self.rests, self._table = Rests(top), {}

    def examine(self, picture: Pyramid, view: View, places: Collection[Place], time: float) -> None:
        """Looks at places that have come to rest."""
        before = {cell: contents_of(tile.room) for cell, tile in self.tiles.items()}
        rests = self.rests
        shown = {place for place in places if share_in_view(view, place) > (IN_VIEW if place in self.tiles else 0.5)}
        lit = [cell for cell in self.tiles if cell in rests.same]
        self.white = wall_whites(picture, view, lit if len(lit) > 3 else [*self.tiles])[0]
        looks = look_at_tiles(picture, view, shown, self.white)
        gaps = {place: look for place, look in looks.items() if look.present < ABSENT and look.covered < COVERED}
        seen = self._bare(gaps, time)
        seen |= self._take_away(gaps)
        self._lay(view, {place: look for place, look in looks.items() if place not in self.tiles})
        rooms = {p: look for p, look in looks.items() if p in self.tiles}
        seen -= rooms.keys()
        if rooms := {p: look for p, look in rooms.items() if look.present > PRESENT and look.covered < COVERED}:
            seen |= self._read(picture, LabFit(view, tuple(sorted(self.tiles)), rooms))
        for place in places:
            changed = before.get(place) != (contents_of(tile.room) if (tile := self.tiles.get(place)) else None)
            rests.note(place, time, place in seen, keep=changed or place not in rests.touched)

    def _like_the_table(self, place: Place) -> bool:
        tones = _tones(self.rests.top.middle(place))
        return any(np.abs(tones - other).max() < 1 for other in self._table.values())

    def _bare(self, gaps: Collection[Place], time: float) -> set[Place]:
        """Which of these places without a tile are not just hidden."""
        empty = [place for place in gaps if place not in self.tiles]
        bare = {
            place
            for place in empty
            if place not in self._table or self._like_the_table(place) or self.rests.still_for(place, time) > LEFT_THERE
        }
        self._table |= {place: _tones(self.rests.top.middle(place)) for place in bare}
        return bare

    def _lay(self, view: View, looks: dict[Place, TileDetection]) -> None:
        """Adds the tiles that have come. Beside a whole lab that is all in sight, a tile is a spare one."""
        found = {
            place
            for place, look in looks.items()
            if look.present > PRESENT and look.covered < HALF_HIDDEN
            if np.abs(view.to_plane(look.mark.pixels) - plane_point(place) - ARMS).max() < ON_LATTICE
        }
        while touching := sorted(found & around(self.tiles)):
            found -= {*touching}
            for cell in (Cell(*place) for place in touching):
                if len(self.rests.same & self.tiles.keys()) < ROOMS:
                    self.tiles[cell] = Tile(RoomReading(cell, rewards_sure=False, sure=False))
                    self._table.pop(cell, None)
                    self.laid.append(cell)

    def _take_away(self, gaps: Mapping[Place, TileDetection]) -> set[Place]:
        """Drops the tiles in whose places the table shows. With a tile too many, the network's word is enough."""
        gone = {cell for cell in self.tiles if cell in gaps and self._like_the_table(cell)}
        if len(self.tiles) - len(gone) > ROOMS:
            gone |= {cell for cell in self.tiles if cell in gaps and gaps[cell].covered < TOUCHED}
        gone -= self.rests.touched
        if len(gone) == len(self.tiles):
            return set()
        for cell in gone:
            del self.tiles[cell]
        return set(gone)

    def _read(self, picture: Pyramid, fit: LabFit) -> set[Place]:
        """Reads the rooms that the fit has looked at, except those that turn out to be hidden."""
        view, tiles = fit.view, self.tiles
        fresh = look_at_rooms(view, cut_rooms(picture, fit, fit.looks))
        kept = {cell: tile for cell, tile in tiles.items() if cell in self.rests.same and cell not in fit.looks}
        near = around(fit.looks)
        crops = fresh + [crop for cell in near & kept.keys() for crop in tiles[cell].crops]
        others = [spot for cell, tile in tiles.items() if cell not in fit.looks for spot in tile.spots]
        crops, spots, contents = self.reader.look_closer(picture, fit, crops, others)
        read = {cell for cell, room in contents.rooms.items() if not room.covered}
        read -= {
            c
            for c in read
            if (contents.hidden[c] > TOUCHED or c in self.rests.touched)
            and _lost_a_piece(tiles[c].room, contents.rooms[c])
        }
        faces = read_walls(picture, replace(fit, looks={cell: fit.looks[cell] for cell in read})).looks
        for cell in read:
            tile, room = tiles[cell], contents.rooms[cell]
            tile.crops = [crop for crop in crops if crop.place == cell]
            tile.spots = [spot for spot in spots if reach(spot.at - plane_point(cell)) < 1]
            tile.standing = [(seen, view.to_plane(seen.foot)) for seen in contents.sightings if seen.cell == cell]
            tile.face.add(faces[cell].icons, contents.on_icons[cell])
            tile.room = tile.face.onto(room)
        return set(read)

    def sight(self, view: View, time: float, clear: Iterable[Place]) -> Sight:
        """`clear` are the places that are known to be as they were last read."""
        clear, tiles = set(clear), dict(sorted(self.tiles.items()))
        rooms = tuple(
            replace(tile.room, seen=time)
            if cell in clear
            else replace(tile.room, covered=True, seen=tile.seen, in_view=share_in_view(view, cell) > IN_VIEW)
            for cell, tile in tiles.items()
        )
        standing = [pair for tile in tiles.values() for pair in tile.standing]
        feet = view.to_pixels(np.reshape([foot for _, foot in standing], (-1, 2))).round(1).tolist()
        sightings = tuple(replace(seen, foot=(x, y)) for (seen, _), (x, y) in zip(standing, feet, strict=True))
        hidden = frozenset(Cell(*place) for place in self.beside() - clear)
        return Sight(Reading(rooms, time, hidden=hidden), view, sightings)


def _lost_a_piece(old: RoomReading, new: RoomReading) -> bool:
    pairs = ((old.subjects, new.subjects), (old.cakes, new.cakes))
    return bool(old.tokens - new.tokens) or any(
        n > now.get(colour, 0) for was, now in pairs for colour, n in was.items()
    )
