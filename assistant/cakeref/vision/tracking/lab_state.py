"""The lab as it is known so far, and how examining some of its cells adds tiles, removes them and reads rooms."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from cakeref.reading import Reading, RoomReading
from cakeref.rules.parts import ROOMS_IN_LAB, ROWS, Cell
from cakeref.taught_pieces import has_own_figures
from cakeref.vision.cells import ROW_NEIGHBOUR_STEPS, neighbours
from cakeref.vision.detection.cover_detection import COVERED, MIN_IN_VIEW, SLIGHTLY_COVERED, shares_in_view
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.networks import LIKELY
from cakeref.vision.detection.picture_reader import Reader
from cakeref.vision.detection.tile_detection import CLEARLY_PRESENT, TileDetection, detect_tiles
from cakeref.vision.observation import Observation
from cakeref.vision.tracking.bare_table import BareTable
from cakeref.vision.tracking.change_detection import ChangeDetector
from cakeref.vision.tracking.room_reader import RoomReader
from cakeref.vision.tracking.top_view import TopView
from cakeref.vision.tracking.tracked_tile import TrackedTile, contents_of
from cakeref_calibration.lattice import POSE_POINTS
from cakeref_calibration.view import Coords, View, plane_point

MIN_EMPTY_IN_VIEW = 0.5  # the share of an empty cell that must be in the picture for it to be examined
MIN_ROOMS_FOR_WHITE = 4  # with fewer unchanged rooms, the light is estimated from all rooms
MAX_POSE_ERROR = 0.2  # tile sides by which a tile of the lab may be off its cell; spare tiles lie further off
MISSING_TILE_FACTOR = 1.6  # widens that while the lab is short of a tile
MAX_NEW_TILE_COVER = 0.35  # the share of a new tile that may be hidden
CERTAINLY_PRESENT = 0.99  # with this chance it may be hidden more, if the lab is short of a tile
UNEXPECTED_REMOVAL_SECONDS = 2.5  # of stillness, before a tile that is not on the old edge is taken to have left


def _pose_error(view: View, cell: Coords, detection: TileDetection) -> float:
    return float(np.abs(view.to_plane(detection.pose.pixels) - plane_point(cell) - POSE_POINTS).max())


class LabState:
    def __init__(self, reader: Reader, tiles: dict[Coords, TrackedTile]) -> None:
        self.reader, self.tiles = reader, tiles
        # These three exist once `reset_view` has been called.
        self.changes: ChangeDetector
        self.room_reader: RoomReader
        self._table: BareTable
        self.tiles_laid = 0
        self._last_laid_at = -np.inf
        self.laid_rightward = 0  # how many more tiles were laid on the right than on the left

    @classmethod
    def resumed(cls, reader: Reader, recorded: Observation) -> "LabState":
        tiles: dict[Coords, TrackedTile] = {room.cell: TrackedTile.recorded(room) for room in recorded.reading.rooms}
        for detected in recorded.detections:
            tiles[detected.cell].pieces.append((detected, recorded.view.to_plane(detected.foot)))
        return cls(reader, tiles)

    @property
    def was_read(self) -> bool:
        return any(tile.room.rewards or tile.pieces for tile in self.tiles.values())

    def watched_cells(self) -> tuple[Coords, ...]:
        """The tiles, and the empty cells where one could be laid."""
        return tuple(sorted({*self.tiles, *self._empty_neighbours()}))

    def _empty_neighbours(self) -> set[Coords]:
        return {cell for cell in neighbours(self.tiles) if cell[0] in ROWS} - self.tiles.keys()

    def add(self, cells: Iterable[Coords]) -> None:
        for cell in (Cell(*cell) for cell in cells if cell not in self.tiles):
            self.tiles[cell] = TrackedTile(RoomReading(cell, rewards_sure=False, sure=False))

    def mark_seen(self, cells: Collection[Coords], time: float) -> None:
        """Once fifteen tiles have been seen since the last one was laid, any other must have left unnoticed."""
        for cell in self.tiles.keys() & cells:
            self.tiles[cell].seen_at = time
        unseen = [cell for cell, tile in self.tiles.items() if (tile.seen_at or 0) < self._last_laid_at]
        for cell in unseen if len(self.tiles) - len(unseen) >= ROOMS_IN_LAB else ():
            del self.tiles[cell]

    def reset_view(self, top: TopView) -> None:
        """Forgets how the cells looked, because the view or the light has changed."""
        self.changes = ChangeDetector(top, faint_pieces=has_own_figures(self.reader.pieces))
        self.room_reader, self._table = RoomReader(self.reader, self.tiles, self.changes), BareTable(self.changes)

    def examine(
        self, picture: Pyramid, view: View, cells: Collection[Coords], time: float, photograph: bool, trust_view: bool
    ) -> bool:
        """Runs the networks on cells that have settled. Returns False instead if they show that the view is off."""
        before = {cell: contents_of(tile.room) for cell, tile in self.tiles.items()}
        changes, room_reader = self.changes, self.room_reader
        shares = zip(cells, shares_in_view(view, cells), strict=True)
        shown = {cell for cell, share in shares if share > (MIN_IN_VIEW if cell in self.tiles else MIN_EMPTY_IN_VIEW)}
        unchanged = [*changes.unchanged & self.tiles.keys()]
        white = wall_whites(picture, view, unchanged if len(unchanged) >= MIN_ROOMS_FOR_WHITE else [*self.tiles])[0]
        found = detect_tiles(picture, view, shown, white)
        if not trust_view and self._view_is_off(view, found):
            return False
        empty = {cell: each for cell, each in found.items() if each.present < LIKELY and each.covered < COVERED}
        room_reader.covered = room_reader.covered - found.keys() - changes.unchanged
        room_reader.covered |= {cell for cell, each in found.items() if cell in self.tiles and each.covered > COVERED}
        seen = self._table.learn({cell: each for cell, each in empty.items() if cell not in self.tiles}, time)
        seen |= self._remove_tiles(empty, time, photograph)
        self._add_laid_tiles(view, {cell: each for cell, each in found.items() if cell not in self.tiles}, time)
        seen |= self._remove_tiles(empty, time, photograph)  # several may have been recycled unseen
        rooms = {cell: each for cell, each in found.items() if cell in self.tiles}
        seen -= rooms.keys()
        if rooms := {c: each for c, each in rooms.items() if each.present > CLEARLY_PRESENT and each.covered < COVERED}:
            seen |= room_reader.read(picture, LabFit(view, tuple(sorted(self.tiles)), rooms), white, time)
        for cell in cells:
            changed = before.get(cell) != (contents_of(tile.room) if (tile := self.tiles.get(cell)) else None)
            changes.mark_examined(cell, time, cell in seen, remember=changed or cell not in changes.touched)
        return True

    def _view_is_off(self, view: View, found: Mapping[Coords, TileDetection]) -> bool:
        return any(
            _pose_error(view, cell, each) > MAX_POSE_ERROR
            for cell, each in found.items()
            if cell in self.tiles and each.present > CLEARLY_PRESENT and each.covered < SLIGHTLY_COVERED
        )

    def _add_laid_tiles(self, view: View, found: Mapping[Coords, TileDetection], time: float) -> None:
        """A tile beside a complete lab that is all in sight is a spare one, and is not added."""
        expected = len(self.tiles) < ROOMS_IN_LAB
        laid = {
            cell
            for cell, each in found.items()
            if (each.present > CLEARLY_PRESENT and each.covered < MAX_NEW_TILE_COVER)
            or (expected and each.present > CERTAINLY_PRESENT)
            if _pose_error(view, cell, each) < MAX_POSE_ERROR * (MISSING_TILE_FACTOR if expected else 1)
        }
        while touching := sorted(laid & neighbours(self.tiles)):
            laid -= {*touching}
            for row, x in touching if len(self.changes.unchanged & self.tiles.keys()) < ROOMS_IN_LAB else ():
                self.add([(row, x)])
                self.tiles_laid, self._last_laid_at = self.tiles_laid + 1, time
                self.laid_rightward += 1 if x > np.median([other for _, other in self.tiles]) else -1

    def _remove_tiles(self, empty: Mapping[Coords, TileDetection], time: float, photograph: bool) -> set[Coords]:
        """Removes the tiles in whose cells the table shows. A hand can look like wood, but seldom for long."""
        removed = set()
        for cell in sorted(self.tiles.keys() & empty.keys()):
            uncovered = empty[cell].covered < SLIGHTLY_COVERED
            onward = [(cell[0], cell[1] + step) for step in ROW_NEIGHBOUR_STEPS if step * self.laid_rightward <= 0]
            expected = len(self.tiles) >= ROOMS_IN_LAB and any(other not in self.tiles for other in onward)
            bare = self._table.shows_at(cell, empty[cell]) or (len(self.tiles) > ROOMS_IN_LAB and uncovered)
            if not bare or (cell in self.changes.touched and not (expected and uncovered)) or len(self.tiles) == 1:
                continue
            if photograph or expected or self.changes.still_for(cell, time) > UNEXPECTED_REMOVAL_SECONDS:
                del self.tiles[cell]
                removed.add(cell)
        return removed

    def observation(self, view: View, time: float, current: Iterable[Coords]) -> Observation:
        """`current` are the cells that are known to be as they were last read. Every other room is covered."""
        current, tiles = set(current), dict(sorted(self.tiles.items()))
        rooms = tuple(
            replace(tile.room, seen=time)
            if cell in current
            else replace(tile.room, covered=True, seen=tile.seen_at, in_view=share > MIN_IN_VIEW)
            for (cell, tile), share in zip(tiles.items(), shares_in_view(view, tiles), strict=True)
        )
        pairs = [pair for tile in tiles.values() for pair in tile.pieces]
        feet = view.to_pixels(np.reshape([foot for _, foot in pairs], (-1, 2))).round(1).tolist()
        pieces = tuple(replace(detected, foot=(x, y)) for (detected, _), (x, y) in zip(pairs, feet, strict=True))
        hidden = frozenset(Cell(*cell) for cell in self._empty_neighbours() - current)
        return Observation(Reading(rooms, time, hidden=hidden), view, pieces)
