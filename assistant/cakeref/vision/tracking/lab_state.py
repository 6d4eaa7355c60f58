"""The lab as it is known, and how a look at some of its places changes that."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from cakeref.reading import Doubt, Reading, RoomReading
from cakeref.rules.parts import Cell
from cakeref.vision.detection.cover import COVERED, IN_VIEW, TOUCHED, shares_in_view
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import ROOMS, ROWS, LabFit
from cakeref.vision.detection.occlusion import BASE_RADIUS
from cakeref.vision.detection.piece_detection import look_at_rooms
from cakeref.vision.detection.reader import Reader, cut_rooms
from cakeref.vision.detection.room_contents import Contents
from cakeref.vision.detection.tile_detection import TileDetection, look_at_tiles
from cakeref.vision.sight import Sight
from cakeref.vision.tracking.rests import Rests
from cakeref.vision.tracking.tiles import Tile, contents_of, is_a_toss_up
from cakeref.vision.tracking.top_view import TopView
from cakeref_calibration.lattice import ARMS, Place, around
from cakeref_calibration.view import Points, View, plane_point, reach

PRESENT, ABSENT = 0.9, 0.5
ON_LATTICE = 0.2  # tile sides by which a tile of the lab may be off its place; spare tiles lie anyhow
HALF_HIDDEN = 0.35  # the hidden share of a new tile at which it is not yet believed
TABLE_SHADE, TABLE_COLOUR = 0.25, 0.08  # logs by which two bare places differ
UNEVEN_LIGHT = 3.0  # times as much, under a lamp or in glare
MOST_LOOKS, LOOK_AGAIN = 5, 1.0  # at a room that stays in doubt, and the seconds between them
HAND_STAYS = 8.0  # seconds after which a room is read although a hand may hide one of its pieces
UNDER_HAND = 0.45  # the chance that such a piece is still there
HAND_ON_ICONS = 3  # pieces that would hide as much of the icons as a hand may
SURPRISE = 2.5  # seconds of stillness before a tile that is not on the old edge is taken to have left
LEFT_THERE = 10.0  # seconds after which a still thing beside the lab is part of the table


def _tones(logs: Points) -> Points:
    """How dark and light a place gets, and its range of colour, in units by which bare places differ."""
    blue, green, red = logs
    tones = np.sort([green / TABLE_SHADE, (red - green) / TABLE_COLOUR, (blue - green) / TABLE_COLOUR])
    return np.asarray(tones[:, [len(green) // 4, len(green) // 2, -len(green) // 4]])


def _miss(view: View, place: Place, look: TileDetection) -> float:
    return float(np.abs(view.to_plane(look.mark.pixels) - plane_point(place) - ARMS).max())


class LabState:
    def __init__(self, reader: Reader, tiles: dict[Place, Tile]) -> None:
        self.reader, self.tiles = reader, tiles
        self.rests: Rests  # from the first view on
        self.laid = 0  # how many tiles were seen to come
        self._laid_at = -np.inf
        self.white = np.ones(3)
        self.rightward = 0  # how many more tiles were laid on the right than on the left
        self._hidden: set[Place] = set()  # tiles that were last found covered
        self._table: dict[Place, Points] = {}  # the tones of bare places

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

    def doubtful(self, time: float) -> set[Place]:
        """Unchanged rooms that are worth another look, in a later frame with other noise and blur."""
        unsure = {cell for cell, tile in self.tiles.items() if not tile.room.sure and len(tile.crops) < MOST_LOOKS}
        return {c for c in unsure & self.rests.same - self.rests.touched if time - self.tiles[c].read > LOOK_AGAIN}

    def add(self, places: Iterable[Place]) -> None:
        for cell in (Cell(*place) for place in places if place not in self.tiles):
            self.tiles[cell] = Tile(RoomReading(cell, rewards_sure=False, sure=False))
            self._table.pop(cell, None)

    def confirm(self, clear: Collection[Place], time: float) -> None:
        """Notes which rooms are seen. Once fifteen were seen since the last was laid, any other has left unseen."""
        for cell in self.tiles.keys() & clear:
            self.tiles[cell].seen = time
        if len(self.tiles) > ROOMS:
            there = {cell: tile for cell, tile in self.tiles.items() if (tile.seen or 0) >= self._laid_at}
            self.tiles = there if len(there) >= ROOMS else self.tiles

    def start_afresh(self, top: TopView) -> None:
        """The view or the light is another, so no place looks as it did."""
        self.rests, self._table = Rests(top), {}

    def examine(
        self, picture: Pyramid, view: View, places: Collection[Place], time: float, alone: bool, checked: bool
    ) -> bool:
        """Looks at places that have come to rest. False if they show that the view is off, unless it was `checked`."""
        before = {cell: contents_of(tile.room) for cell, tile in self.tiles.items()}
        rests = self.rests
        shares = zip(places, shares_in_view(view, places), strict=True)
        shown = {place for place, share in shares if share > (IN_VIEW if place in self.tiles else 0.5)}
        lit = [*rests.same & self.tiles.keys()]
        self.white = wall_whites(picture, view, lit if len(lit) > ROWS else [*self.tiles])[0]
        looks = look_at_tiles(picture, view, shown, self.white)
        clear = [
            p for p, look in looks.items() if p in self.tiles and look.present > PRESENT and look.covered < TOUCHED
        ]
        if not checked and any(_miss(view, place, looks[place]) > ON_LATTICE for place in clear):
            return False
        gaps = {place: look for place, look in looks.items() if look.present < ABSENT and look.covered < COVERED}
        self._hidden = self._hidden - looks.keys() - rests.same
        self._hidden |= {place for place, look in looks.items() if place in self.tiles and look.covered > COVERED}
        seen = self._bare(gaps, time)
        seen |= self._take_away(gaps, time, alone)
        self._lay(
            view, {place: look for place, look in looks.items() if place not in self.tiles and place not in seen}, time
        )
        seen |= self._take_away(gaps, time, alone)  # several may have been recycled unseen
        rooms = {p: look for p, look in looks.items() if p in self.tiles}
        seen -= rooms.keys()
        if rooms := {p: look for p, look in rooms.items() if look.present > PRESENT and look.covered < COVERED}:
            seen |= self._read(picture, LabFit(view, tuple(sorted(self.tiles)), rooms), time)
        for place in places:
            changed = before.get(place) != (contents_of(tile.room) if (tile := self.tiles.get(place)) else None)
            rests.note(place, time, place in seen, keep=changed or place not in rests.touched)
        return True

    def _like_the_table(self, place: Place, look: TileDetection) -> bool:
        """The surer the network is that nothing lies there, the less the place need resemble other bare ones."""
        tones, slack = _tones(self.rests.top.middle(place)), UNEVEN_LIGHT if look.covered < TOUCHED else 1
        return any(np.abs(tones - other).max() < slack for other in self._table.values())

    def _bare(self, gaps: Mapping[Place, TileDetection], time: float) -> set[Place]:
        """Which of these places without a tile are not just hidden."""
        empty = [place for place in gaps if place not in self.tiles]
        bare = {
            place
            for place in empty
            if place not in self._table
            or self._like_the_table(place, gaps[place])
            or self.rests.still_for(place, time) > LEFT_THERE
        }
        self._table |= {place: _tones(self.rests.top.middle(place)) for place in bare}
        return bare

    def _lay(self, view: View, looks: dict[Place, TileDetection], time: float) -> None:
        """Adds the tiles that have come. Beside a whole lab that is all in sight, a tile is a spare one."""
        found = {
            place
            for place, look in looks.items()
            if look.present > PRESENT and look.covered < HALF_HIDDEN
            if _miss(view, place, look) < ON_LATTICE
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
            bare = self._like_the_table(cell, gaps[cell]) or (spare and gaps[cell].covered < TOUCHED)
            bare = bare and (cell not in self.rests.touched or (expected and gaps[cell].covered < TOUCHED))
            if bare and (alone or expected or self.rests.still_for(cell, time) > SURPRISE) and len(self.tiles) > 1:
                del self.tiles[cell]
                gone.add(cell)
        return gone

    def _read(self, picture: Pyramid, fit: LabFit, time: float) -> set[Place]:
        """Reads the rooms that the fit has looked at, except those that turn out to be hidden."""
        view, tiles = fit.view, self.tiles
        fresh = look_at_rooms(view, cut_rooms(picture, fit, fit.looks))
        unchanged = {*fit.looks, *around(fit.looks)} & self.rests.same & tiles.keys()
        crops = fresh + [crop for cell in sorted(unchanged) for crop in tiles[cell].crops]
        others = [spot for cell, tile in tiles.items() if cell not in fit.looks for spot in tile.spots]
        crops, spots, contents = self.reader.look_closer(picture, fit, crops, others)
        rooms = {c: room for c in contents.rooms if (room := self._believed(c, contents, time))}
        doubted = [c for c in rooms if not tiles[c].face.agrees_with(fit.looks[c].rewards[0])]
        faces = read_walls(picture, replace(fit, looks={cell: fit.looks[cell] for cell in doubted}), self.white).looks
        for cell, room in rooms.items():
            tile, cover = tiles[cell], contents.covers[cell]
            tile.crops = [crop for crop in crops if crop.place == cell][:MOST_LOOKS]
            tile.spots = [spot for spot in spots if reach(spot.at - plane_point(cell)) < 1]
            if room is not tile.room:
                tile.standing = [(seen, view.to_plane(seen.foot)) for seen in contents.sightings if seen.cell == cell]
            if cell in faces:
                touched = cover.share > TOUCHED or cell in self.rests.touched
                tile.face.add(faces[cell].icons, cover.on_icons + HAND_ON_ICONS * touched)
            tile.room, tile.read = tile.face.onto(room), time
        return set(rooms)

    def _believed(self, cell: Cell, contents: Contents, time: float) -> RoomReading | None:
        """The room as it was read, unless a hand hides it, or hides the spot where a missing piece stood."""
        room, cover, tile = contents.rooms[cell], contents.covers[cell], self.tiles[cell]
        if room.covered:
            return None
        if is_a_toss_up(tile.room, room) and is_a_toss_up(room, tile.room):  # the other side of the same doubt
            return tile.room
        missing = Counter(seen.piece for seen, _ in tile.standing)
        missing -= Counter(seen.piece for seen in contents.sightings if seen.cell == cell)
        feet = self.rests.top.view.to_plane(np.reshape([seen.foot for seen in contents.sightings], (-1, 2)))
        unseen = [
            seen.piece
            for seen, foot in tile.standing
            if missing[seen.piece] and (np.linalg.norm(feet - foot, axis=1) > BASE_RADIUS).all()
            if cover.share > TOUCHED or not cover.shows_print(foot)
        ]
        hand = cover.share > TOUCHED or cell in self.rests.touched or around([cell]) & self._hidden
        if not (unseen and hand):
            return room
        if tile.seen is not None and time - tile.seen < HAND_STAYS:
            return None
        return replace(room, sure=False, doubts=(*room.doubts, *(Doubt(None, piece, UNDER_HAND) for piece in unseen)))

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
