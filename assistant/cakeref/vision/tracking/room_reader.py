"""Reads the pieces and rewards of rooms that have changed and settled, and updates their tracked tiles."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from cakeref.reading import Doubt, RoomReading
from cakeref.rules.parts import Cell
from cakeref.vision.cells import neighbours
from cakeref.vision.detection.cover_detection import SLIGHTLY_COVERED
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.icon_detection import read_walls
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.occlusion import BASE_RADIUS
from cakeref.vision.detection.picture_reader import Reader
from cakeref.vision.detection.room_contents import LabContents
from cakeref.vision.detection.room_crops import detect_in_rooms
from cakeref.vision.tracking.change_detection import ChangeDetector
from cakeref.vision.tracking.tracked_tile import TrackedTile, differs_only_by_doubts
from cakeref_calibration.view import Coords, hex_norm, plane_point

MAX_CROPS = 5  # that are collected of a room that stays unsure
REREAD_SECONDS = 1.0  # between them
MAX_HAND_WAIT_SECONDS = 8.0  # after which a room is reported although a hand may hide one of its pieces
UNDER_HAND_CHANCE = 0.45  # that such a piece is still there
HAND_AS_PIECES = 3  # a hand is taken to hide as much of the icons as so many pieces


@dataclass
class RoomReader:
    reader: Reader
    tiles: Mapping[Coords, TrackedTile]
    changes: ChangeDetector
    covered: set[Coords] = field(default_factory=set)  # the tiles that were covered when they were last examined

    def worth_rereading(self, time: float) -> set[Coords]:
        """Unchanged rooms that are unsure. A later frame has other noise and blur, and may settle them."""
        unsure = {cell for cell, tile in self.tiles.items() if not tile.room.sure and len(tile.crops) < MAX_CROPS}
        clear = unsure & self.changes.unchanged - self.changes.touched
        return {cell for cell in clear if time - self.tiles[cell].read_at > REREAD_SECONDS}

    def read(self, picture: Pyramid, fit: LabFit, white: NDArray[np.float64], time: float) -> set[Coords]:
        """Reads the rooms whose tiles the fit has examined, and returns those that did not turn out to be hidden."""
        tiles = self.tiles
        unchanged = {*fit.tiles, *neighbours(fit.tiles)} & self.changes.unchanged & tiles.keys()
        crops = detect_in_rooms(picture, fit, fit.tiles, self.reader.pieces)
        crops += [crop for c in sorted(unchanged) for crop in tiles[c].crops]
        others = [candidate for cell, tile in tiles.items() if cell not in fit.tiles for candidate in tile.candidates]
        crops, candidates, contents = self.reader.read_contents(picture, fit, crops, others)
        rooms = {cell: room for cell in contents.rooms if (room := self._accepted(cell, contents, time))}
        doubted = [cell for cell in rooms if not tiles[cell].icon_history.is_sure_of(fit.tiles[cell].rewards[0])]
        reread = read_walls(picture, replace(fit, tiles={cell: fit.tiles[cell] for cell in doubted}), white).tiles
        for cell, room in rooms.items():
            tile, cover = tiles[cell], contents.covers[cell]
            tile.crops = [crop for crop in crops if crop.cell == cell][:MAX_CROPS]
            tile.candidates = [each for each in candidates if hex_norm(each.foot - plane_point(cell)) < 1]
            if room is not tile.room:
                tile.pieces = [(each, fit.view.to_plane(each.foot)) for each in contents.pieces if each.cell == cell]
            if cell in reread:
                touched = cover.share > SLIGHTLY_COVERED or cell in self.changes.touched
                tile.icon_history.add(reread[cell].icons, cover.pieces_on_icons + HAND_AS_PIECES * touched)
            tile.room, tile.read_at = tile.icon_history.with_rewards(room), time
        return set(rooms)

    def _accepted(self, cell: Cell, contents: LabContents, time: float) -> RoomReading | None:
        """The reading to keep. None if a hand hides the room, or may hide a piece that seems to be missing."""
        room, cover, tile = contents.rooms[cell], contents.covers[cell], self.tiles[cell]
        if room.covered:
            return None
        if differs_only_by_doubts(tile.room, room) and differs_only_by_doubts(room, tile.room):
            return tile.room  # a close call must not flicker from frame to frame
        missing = Counter(detected.piece for detected, _ in tile.pieces)
        missing -= Counter(detected.piece for detected in contents.pieces if detected.cell == cell)
        feet = self.changes.top.view.to_plane(np.reshape([detected.foot for detected in contents.pieces], (-1, 2)))
        unseen = [
            detected.piece
            for detected, foot in tile.pieces
            if missing[detected.piece] and (np.linalg.norm(feet - foot, axis=1) > BASE_RADIUS).all()
            if cover.share > SLIGHTLY_COVERED or not cover.shows_print(foot)
        ]
        hand_near = cover.share > SLIGHTLY_COVERED or cell in self.changes.touched or neighbours([cell]) & self.covered
        if not (unseen and hand_near):
            return room
        if tile.seen_at is not None and time - tile.seen_at < MAX_HAND_WAIT_SECONDS:
            return None
        doubts = (Doubt(None, piece, UNDER_HAND_CHANCE) for piece in unseen)
        return replace(room, sure=False, doubts=(*room.doubts, *doubts))
