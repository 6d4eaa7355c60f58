"""Reads the pieces and rewards of rooms that have come to rest."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from cakeref.reading import Doubt, RoomReading
from cakeref.rules.parts import Cell
from cakeref.vision.detection.cover import TOUCHED
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.occlusion import BASE_RADIUS
from cakeref.vision.detection.piece_detection import look_at_rooms
from cakeref.vision.detection.reader import Reader, cut_rooms
from cakeref.vision.detection.room_contents import Contents
from cakeref.vision.tracking.rests import Rests
from cakeref.vision.tracking.tiles import Tile, is_a_toss_up
from cakeref_calibration.lattice import Place, around
from cakeref_calibration.view import Points, plane_point, reach

MOST_LOOKS, LOOK_AGAIN = 5, 1.0  # at a room that stays in doubt, and the seconds between them
HAND_STAYS = 8.0  # seconds after which a room is read although a hand may hide one of its pieces
UNDER_HAND = 0.45  # the chance that such a piece is still there
HAND_ON_ICONS = 3  # pieces that would hide as much of the icons as a hand may


@dataclass
class Rooms:
    reader: Reader
    tiles: Mapping[Place, Tile]
    rests: Rests
    hidden: set[Place] = field(default_factory=set)  # the tiles that were last found covered

    def doubtful(self, time: float) -> set[Place]:
        """Unchanged rooms that are worth another look, in a later frame with other noise and blur."""
        unsure = {cell for cell, tile in self.tiles.items() if not tile.room.sure and len(tile.crops) < MOST_LOOKS}
        return {c for c in unsure & self.rests.same - self.rests.touched if time - self.tiles[c].read > LOOK_AGAIN}

    def read(self, picture: Pyramid, fit: LabFit, white: Points, time: float) -> set[Place]:
        """Reads the rooms that the fit has looked at, except those that turn out to be hidden."""
        view, tiles = fit.view, self.tiles
        fresh = look_at_rooms(view, cut_rooms(picture, fit, fit.looks))
        unchanged = {*fit.looks, *around(fit.looks)} & self.rests.same & tiles.keys()
        crops = fresh + [crop for cell in sorted(unchanged) for crop in tiles[cell].crops]
        others = [spot for cell, tile in tiles.items() if cell not in fit.looks for spot in tile.spots]
        crops, spots, contents = self.reader.look_closer(picture, fit, crops, others)
        rooms = {c: room for c in contents.rooms if (room := self._believed(c, contents, time))}
        doubted = [c for c in rooms if not tiles[c].face.agrees_with(fit.looks[c].rewards[0])]
        faces = read_walls(picture, replace(fit, looks={cell: fit.looks[cell] for cell in doubted}), white).looks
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
        hand = cover.share > TOUCHED or cell in self.rests.touched or around([cell]) & self.hidden
        if not (unseen and hand):
            return room
        if tile.seen is not None and time - tile.seen < HAND_STAYS:
            return None
        return replace(room, sure=False, doubts=(*room.doubts, *(Doubt(None, piece, UNDER_HAND) for piece in unseen)))
