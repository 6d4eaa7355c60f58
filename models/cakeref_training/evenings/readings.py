"""A simulated camera: an evening as the readings that the watcher would give, with no pictures."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cakeref.reading import Cause, Doubt, Piece, Reading, RoomReading
from cakeref.referee import Event, Seen, SourceEnded
from cakeref.rules import Cell, Colour, Lab, Prize, Rewards, Room, layout
from cakeref.rules.parts import PORTALS
from cakeref_training.evenings.arms import NEAR
from cakeref_training.evenings.timeline import Evening, TableState
from cakeref_training.evenings.touches import pieces_in, room_with

FRAME_SECONDS = 0.1
TROUBLE_NOTICED = 2.0  # A blackout is reported after this many seconds.


@dataclass(frozen=True)
class SimulatedCamera:
    """Reads the table with given chances of error. The defaults make none.

    The first three chances apply each time that a room's pieces change, and a misreading lasts until they change again.
    """

    missed: float = 0.0
    phantom: float = 0.0
    wrong_colour: float = 0.0
    doubted: float = 0.75  # the chance that a misreading is reported with a doubt
    needless_doubts: float = 0.0  # the chance of a doubt about a piece that was read rightly
    faces: float = 0.0  # the chance that a tile's rewards are read with one icon wrong
    sees_portals: bool = True
    blackout: tuple[float, float] | None = None  # the start and the end of a time in which nothing is seen
    trouble: Cause = Cause.NO_COLOUR  # the cause that it gives for the blackout
    near: float = NEAR  # how close to a room's centre an arm hides it; more for a low camera
    still_frames: int = 4  # for how many frames a room must be clear to be read; 1 for a time-lapse

    def watch(self, evening: Evening) -> list[Event]:
        """The log of an evening watched room by room, around the hands."""
        return _log(self._watch(evening))

    def each_step(self, evening: Evening) -> list[Event]:
        """The log of whole tables with no hands, one whenever a hand is drawn back."""
        return self._whole_tables(evening, [state for state in evening.states[1:] if state.ends_reach])

    def each_turn(self, evening: Evening) -> list[Event]:
        """The log of whole tables with no hands, one after each turn."""
        times = [state.time for state in evening.states]
        after = np.searchsorted(times, [turn.time for turn in evening.turns]) - 1
        return self._whole_tables(evening, [evening.states[index] for index in after])

    def _whole_tables(self, evening: Evening, states: list[TableState]) -> list[Event]:
        return _log(
            Reading(tuple(self._read(evening, *room, state.time) for room in sorted(state.lab.items())), state.time)
            for state in [evening.states[0], *states]
            if not self._blacked_out(state.time)
        )

    def _blacked_out(self, time: float) -> bool:
        return self.blackout is not None and self.blackout[0] <= time < self.blackout[1]

    def _watch(self, evening: Evening) -> Iterator[Reading]:
        known: dict[Cell, RoomReading] = {}
        contents: dict[Cell, Room] = {}
        unconfirmed: set[Cell] = set()
        was_clear: set[Cell] = set()
        troubled = False
        for state, until in evening.spans():
            for time, clear in self._clear_places(evening, state, until, {*known, *_row_ends(known)}):
                for cell in was_clear & known.keys():
                    known[cell] = replace(known[cell], seen=round(time - FRAME_SECONDS, 2))
                was_clear, changed = clear, False
                for cell in clear & (state.lab.shape | known.keys()):
                    if (room := state.lab.get(cell)) is None:
                        del known[cell], contents[cell]
                        changed = True
                    elif room == contents.get(cell):
                        known[cell] = replace(known[cell], seen=time)
                    else:
                        before, contents[cell] = known.get(cell), room
                        known[cell] = self._read(evening, cell, room, time)
                        changed |= before is None or replace(before, seen=time) != known[cell]
                trouble = self._blacked_out(time) and self._blacked_out(time - TROUBLE_NOTICED)
                if changed or unconfirmed & clear or trouble != troubled:
                    hidden = _row_ends(known) - clear
                    covered = (known.keys() - clear) | hidden
                    unconfirmed = covered if changed or trouble != troubled else unconfirmed - clear
                    rooms = tuple(replace(known[cell], covered=cell not in clear) for cell in sorted(known))
                    yield Reading(rooms, time, hidden=frozenset(hidden), trouble=self.trouble if trouble else None)
                    troubled = trouble

    def _clear_places(
        self, evening: Evening, state: TableState, until: float, remembered: set[Cell]
    ) -> Iterator[tuple[float, set[Cell]]]:
        """The places that are clear and still, in the state's first frame and in each frame where that changes."""
        first, last = (int(np.ceil(time / FRAME_SECONDS)) for time in (state.time, until))
        if first >= last:
            return
        cells = sorted({*remembered, *state.lab, *_row_ends(state.lab)})
        times = np.arange(first - self.still_frames + 1, last, dtype=np.float64) * FRAME_SECONDS
        covered = np.any([arm.covers(times, state.places(cells), self.near) for arm in evening.arms], axis=0)
        dark = np.array([[self._blacked_out(time - ago) for ago in (0, TROUBLE_NOTICED)] for time in times])
        covered |= dark[:, :1] | state.sliding
        clear = np.asarray(~sliding_window_view(covered, self.still_frames, axis=0).any(axis=2))
        watched = np.c_[clear, dark[self.still_frames - 1 :]]
        for frame in np.flatnonzero(np.r_[True, (watched[1:] != watched[:-1]).any(axis=1)]).tolist():
            yield round((first + frame) * FRAME_SECONDS, 2), {cells[index] for index in np.flatnonzero(clear[frame])}

    def _read(self, evening: Evening, cell: Cell, room: Room, time: float) -> RoomReading:
        pieces = [piece for piece in pieces_in(room) if self.sees_portals or piece.kind not in PORTALS]
        rng = Random(repr((evening.seed, tuple(cell), [(str(piece.kind), str(piece.colour)) for piece in pieces])))
        unseen, imagined = self._mistake(rng, pieces, evening.start.colours)
        doubts: tuple[Doubt, ...] = ()
        if (unseen or imagined) and rng.random() < self.doubted:
            doubts = (Doubt(imagined, unseen, rng.uniform(0.05, 0.45)),)
        elif pieces and not (unseen or imagined) and rng.random() < self.needless_doubts:
            piece = rng.choice(pieces)
            doubts = (Doubt(*rng.choice([(piece, None), (None, piece)]), rng.uniform(0.05, 0.3)),)
        counts = Counter(pieces) + Counter([imagined] if imagined else []) - Counter([unseen] if unseen else [])
        rewards, rewards_sure = self._face(Random(repr((evening.seed, tuple(cell)))), room.rewards)
        read = room_with(counts.elements(), rewards)
        return RoomReading(
            cell,
            read.subject_counts,
            read.cake_counts,
            read.tokens,
            rewards,
            rewards_sure,
            not doubts,
            doubts,
            seen=time,
        )

    def _mistake(
        self, rng: Random, pieces: list[Piece], colours: tuple[Colour, ...]
    ) -> tuple[Piece | None, Piece | None]:
        """A piece that the camera misses, and one that it imagines. Either may be None."""
        coloured = [piece for piece in pieces if piece.colour]
        if pieces and rng.random() < self.missed:
            return rng.choice(pieces), None
        if pieces and rng.random() < self.phantom:
            return None, rng.choice([*coloured, Piece(rng.choice(["subject", "cake"]), rng.choice(colours))])
        if coloured and rng.random() < self.wrong_colour:
            piece = rng.choice(coloured)
            return piece, replace(piece, colour=rng.choice([colour for colour in Colour if colour != piece.colour]))
        return None, None

    def _face(self, rng: Random, rewards: Rewards | None) -> tuple[Rewards | None, bool]:
        if rewards is None or rng.random() >= self.faces:
            return rewards, True
        icons = [prize for prize, count in zip(Prize, rewards, strict=True) for _ in range(count)]
        icons = rng.sample(icons, len(icons) - 1) + rng.sample(list(Prize)[:3], rng.randint(len(icons) == 1, 1))
        return Rewards(*map(icons.count, Prize)), rng.random() >= self.doubted


NOISY = SimulatedCamera(missed=0.02, phantom=0.007, wrong_colour=0.007, needless_doubts=0.05, faces=0.03)


def _row_ends(tiles: Lab | dict[Cell, RoomReading]) -> set[Cell]:
    """The empty places at both ends of the rows."""
    return {place for outward in (-1, 1) for place in layout.places(frozenset(tiles), outward)}


def _log(readings: Iterable[Reading]) -> list[Event]:
    return [*map(Seen, readings), SourceEnded()]
