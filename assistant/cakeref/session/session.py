"""One game, from frames to the record. The window and the command line both drive it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from cakeref import vision
from cakeref.errors import CakerefError
from cakeref.i18n import say
from cakeref.i18n.wording import Wording
from cakeref.profile import Profile
from cakeref.reading import Cause, Reading
from cakeref.record import Heading, Record, Standing, StoredPicture
from cakeref.record.export import export_pictures
from cakeref.record.file import damaged
from cakeref.record.warnings import warnings_of
from cakeref.referee import (
    Event,
    HouseChanged,
    Paused,
    Played,
    PositionSet,
    Resumed,
    RoomCorrected,
    Seen,
    SourceEnded,
    Stage,
    Verdict,
    is_start_position,
)
from cakeref.rules import Action, Colour, HouseRules
from cakeref.session.autosave import Autosave, Keep
from cakeref.session.camera_pipeline import CameraPipeline, Watching, read_again
from cakeref.session.judging import GoingOn, Judging
from cakeref.session.new_game import Names, named, origin
from cakeref.session.snapshot import Snapshot
from cakeref.session.timeline import agreed_labs, corrected_rooms, stops, table_as_seen
from cakeref.session.undo import Edit, UndoHistory
from cakeref.sources import Frame, Image, Source
from cakeref.vision.sight import Sight
from cakeref_calibration.palette import Palette

Progress = Callable[[float], None]
NO_PICTURE_AFTER = 5.0  # seconds without a frame from a live source


class Session:
    """Use it from one thread at a time, and hand `snapshot()` to the others. Each step is committed as it happens."""

    def __init__(self, record: Record, autosave: Autosave, pipeline: CameraPipeline) -> None:
        self._record, self._autosave, self._pipeline = record, autosave, pipeline
        self._history = UndoHistory(record)
        self._judging = Judging(record)
        self.house = self._house_in_force()
        self.judge_every = 0.0  # seconds of the source; with nobody watching, a verdict at each reading is wasted work
        self._awaiting_set_up = False  # a rematch judges nothing while the last game is cleared away
        self._no_picture = False  # the live source has stopped sending, and the referee has been told
        self._looked_again_at: float | None = None
        self._restart_clock()
        self._take_verdict()
        if record.earlier == Standing.of(self._latest):
            record.set_earlier(None)

    @classmethod
    def new(
        cls,
        source: Source | None = None,
        *,
        keep: Keep | Path = Keep.LIBRARY,
        overwrite: bool = False,
        house: HouseRules | None = None,
        players: Sequence[Colour] = (),
        names: Names | None = None,
        profile: Profile | None = None,
        watcher: Watching | None = None,
    ) -> Self:
        """A game to be watched. The caller feeds it the source's frames."""
        heading = Heading.now(house or HouseRules(), players=tuple(players), names=named(names), **origin(source))
        record = Record(heading)
        return cls(record, Autosave(record, keep, overwrite), CameraPipeline(heading.camera, profile, watcher))

    @classmethod
    def by_hand(
        cls,
        players: Sequence[Colour],
        *,
        keep: Keep | Path = Keep.LIBRARY,
        house: HouseRules | None = None,
        names: Names | None = None,
    ) -> Self:
        """A game with no camera, at the start position."""
        record = Record(Heading.now(house or HouseRules(), by_hand=True, names=named(names)))
        record.append(PositionSet(tuple(players)))
        return cls(record, Autosave(record, keep), CameraPipeline(""))

    @classmethod
    def open(cls, path: str | Path, *, write: bool = False, watcher: Watching | None = None) -> Self:
        """A recorded game. With `write` it goes on in its file; without, changes last only until it is closed."""
        record = Record.open(Path(path), write)
        try:
            autosave = Autosave(record, Path(path) if write else Keep.NOTHING)
            return cls(record, autosave, CameraPipeline(record.heading.camera if write else "", stand_in=watcher))
        except BaseException as error:
            record.close()
            if isinstance(error, CakerefError):  # the referee never let such a log be written
                raise damaged(Path(path)) from None
            raise

    def rematch(self) -> "Session":
        """Closes this game, and starts one at the same table."""
        old, players = self._record.heading, self.verdict.players
        keep = self._autosave.keep if self._autosave.keep is Keep.TEMPORARY else Keep.LIBRARY
        self.close()
        if old.by_hand:
            return self.by_hand(players, keep=keep, house=self.house, names=old.names)
        record = Record(Heading.now(self.house, source=old.source, camera=old.camera, names=old.names))
        rematch = Session(record, Autosave(record, keep), self._pipeline)
        rematch._awaiting_set_up = True
        self._pipeline.look_again()  # the table may have been laid out already
        return rematch

    def stop_waiting(self) -> None:
        """Lets a rematch begin from a table that is not the start position."""
        if self._awaiting_set_up:
            self._awaiting_set_up = False
            self._pipeline.start_over()  # what it remembers of the last game's tiles is no longer true
            self.watcher.look_again()

    def close(self) -> None:
        try:
            if self._autosave.trouble or self._record.judged != len(self._record.entries):
                self._changed()
        finally:
            self._autosave.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Watching

    @property
    def camera(self) -> str:
        return self._record.heading.camera

    @property
    def watcher(self) -> Watching:
        return self._pipeline.watcher(self._right_to_left, self._record.sights[-1] if self._record.sights else None)

    @property
    def profile(self) -> Profile:
        return self._pipeline.profile

    def set_profile(self, profile: Profile) -> None:
        self._pipeline.set_profile(profile)
        self._pipeline.look_again()

    def attach(self, source: Source) -> None:
        """Goes on with frames from this source, whose clock starts again."""
        self._record.amend(**origin(source))
        self._pipeline = CameraPipeline(self.camera, self._pipeline.given, self._pipeline.stand_in)
        self._restart_clock()

    def feed(self, frame: Frame) -> bool:
        """Watches one frame. True if it brought a new reading."""
        self._now, self._frame_came = frame.time + self._time_before, time.monotonic()
        if self._no_picture or self._time_to_look_again():
            self._no_picture = False
            self.watcher.look_again()
        taken = self._take(self.watcher.feed(frame), frame.alone)
        if self._record.judged != len(self._record.entries):
            if self._latest.stage is Stage.SETTING_UP or self._now - self._judged_at >= self.judge_every:
                self._changed()
            elif taken:
                self._commit()
        return taken

    def wait_for_frame(self) -> bool:
        """Notes that a live source has sent nothing. True if that has lasted, and so brought a reading."""
        silence, sights = time.monotonic() - self._frame_came, self._record.sights
        if silence < NO_PICTURE_AFTER or not sights or self._latest.paused:
            return False
        self._now, self._frame_came = self._now + silence, time.monotonic()
        if self._no_picture and not self._time_to_look_again():
            return False
        rooms = tuple(replace(room, covered=True) for room in sights[-1].reading.rooms)
        self._add(replace(sights[-1], reading=Reading(rooms, self._now, trouble=Cause.NO_PICTURE)))
        self._no_picture = self._was_away = True
        self._changed()
        return True

    def end_source(self) -> None:
        """A file has been read to its end. This is not for one that was stopped, nor for a camera."""
        self._take(self.watcher.flush(), photograph=False)
        if self.readings and not isinstance(next(reversed(self._record.entries.values())), SourceEnded):
            self._note(SourceEnded())

    def _time_to_look_again(self) -> bool:
        """True once for each time that the referee names."""
        due = self._latest.look_again_at
        if due is None or due > self._now or due == self._looked_again_at:
            return False
        self._looked_again_at = due
        return True

    def _take(self, capture: vision.Capture | None, photograph: bool) -> bool:
        if capture is None or self._latest.paused:
            return False
        if self._awaiting_set_up:
            if not is_start_position(capture.sight.reading):
                return False
            self.stop_waiting()
            capture = read_again(self.watcher, capture)
        if self._latest.stage is Stage.SETTING_UP:
            capture = self._pipeline.learn_start(capture)
        reading = _later(capture.sight.reading, self._time_before)
        reading = replace(reading, after_gap=reading.after_gap or self._was_away)
        self._add(replace(capture.sight, reading=reading), capture.image, photograph)
        self._was_away = False
        return True

    def _add(self, sight: Sight, image: Image | None = None, photograph: bool = False) -> None:
        sight = sight.sharing(self._record.sights[-1]) if self._record.sights else sight
        self._autosave.add_reading(sight, image, photograph)
        self._judging.feed(Seen(sight.reading))
        self._record.set_earlier(None)  # the game has moved on from it

    def _restart_clock(self) -> None:
        times = (e.reading.time if isinstance(e, Seen) else getattr(e, "time", 0.0) for e in self._record.events)
        self._now = self._time_before = max(times, default=0.0)
        self._opened = self._frame_came = time.monotonic()
        self._was_away = bool(self._record.sights)

    # The players' say

    def do(self, *events: Event) -> None:
        """Takes answers and corrections, and judges again all that follows them. Together they are one undo step."""
        if not all(isinstance(event, GoingOn) for event in events):
            self._judging.judge_again()
        self._judging.judge((*self._record.events, *events))  # first, so that what it refuses is never recorded
        numbered = {self._record.append(event, same_edit=at > 0): event for at, event in enumerate(events)}
        untaught, sights = self.profile.palette, self._record.sights
        for event in events:
            if isinstance(event, RoomCorrected) and sights and (event.reading or 0) < len(sights):
                self._pipeline.learn_room(sights[-1 if event.reading is None else event.reading], event)
        self._history.add(Edit(numbered, untaught, self.profile.palette))
        self._edited()

    def judge_again(self) -> None:
        """Replaces the recorded verdict with that of today's referee."""
        self._judging.judge_again()
        self._changed()

    def play(self, action: Action) -> None:
        """Enters an action by hand."""
        self.do(Played.of(action, round(self._time_before + time.monotonic() - self._opened, 1)))

    def undo(self) -> None:
        if self._history.done:
            self._judging.judge_again()
            edit = self._history.undo()
            self._swap_palette(edit.taught, edit.untaught)
            self._judging.judge(self._record.events)
            self._edited()

    def redo(self) -> None:
        if self._history.undone:
            edit = self._history.redo()
            self._swap_palette(edit.untaught, edit.taught)
            self._judging.judge(self._record.events)
            self._edited()

    def pause(self) -> None:
        if not self._latest.paused:
            self._note(Paused())

    def resume(self) -> None:
        if self._latest.paused:
            self._pipeline.look_again()
            self._note(Resumed())

    def set_names(self, names: Names) -> None:
        self._record.amend(names=named(names))
        self._commit()

    def _swap_palette(self, old: Palette | None, new: Palette | None) -> None:
        if new is not None and old == self.profile.palette:  # a later lesson is not thrown away
            self._pipeline.set_palette(new)

    def _note(self, event: Event) -> None:
        """Adds an event that is no undo step."""
        self._judging.feed(event)
        self._record.append(event)
        self._changed()

    def _house_in_force(self) -> HouseRules:
        changes = (entry.house for entry in reversed(self._record.entries.values()) if isinstance(entry, HouseChanged))
        return next(changes, None) or self._record.heading.house

    def _edited(self) -> None:
        self.house = self._house_in_force()
        self._changed()

    def _changed(self) -> None:
        self._take_verdict()
        self._commit()

    def _take_verdict(self) -> None:
        self._latest, self._judged_at = self.verdict, self._now
        self._autosave.take_verdict(self._latest)

    def _commit(self) -> None:
        self._autosave.commit(bool(self._latest.all_turns or (self._latest.game and self._history.done)))

    @property
    def _right_to_left(self) -> bool:
        """The table's own direction wins over the setting."""
        return (self._latest.game.house if self._latest.game else self.house).right_to_left

    # What came of it

    @property
    def verdict(self) -> Verdict:
        return self._judging.verdict

    @property
    def readings(self) -> int:
        return len(self._record.sights)

    @property
    def trouble(self) -> Exception | None:
        """Why the record or the profile cannot be saved just now."""
        return self._autosave.trouble or self._pipeline.trouble

    def snapshot(self) -> Snapshot:
        record, heading, verdict = self._record, self._record.heading, self.verdict
        corrected = corrected_rooms(record)
        return Snapshot(
            verdict=verdict,
            house=self.house,
            names=heading.names,
            words=Wording.of(verdict, heading.names),
            sights=tuple(record.sights),
            stops=stops(record.sights, verdict, corrected),
            corrected=corrected,
            as_seen=table_as_seen(record, self.house),
            warnings=warnings_of(record, verdict),
            can_undo=bool(self._history.done),
            can_redo=bool(self._history.undone),
            path=self._autosave.path,
            source=heading.source,
            started=heading.started,
            by_hand=heading.by_hand,
            trouble=say(self.trouble) if self.trouble else None,
            unsaved=self._autosave.unsaved,
            awaiting_set_up=self._awaiting_set_up,
        )

    def picture(self, reading: int, earlier: bool = False) -> StoredPicture | None:
        return self._record.picture(reading, earlier)

    def save_as(self, path: str | Path, overwrite: bool = False) -> None:
        """Copies the game to a new file, and goes on there."""
        self._autosave.save_as(Path(path), overwrite)

    def write_report(self, path: str | Path, progress: Progress | None = None) -> None:
        from cakeref.record.report import write_report  # Jinja2 is slow to load

        write_report(self._record, self.verdict, Path(path), progress)

    def export(self, folder: str | Path, progress: Progress | None = None) -> int:
        """Writes labelled pictures, and returns how many."""
        return export_pictures(self._record, agreed_labs(self._record, self.verdict), Path(folder), progress)


def _later(reading: Reading, by: float) -> Reading:
    """A source's clock starts at 0, but a game that is continued goes on from where it stopped."""
    if not by:
        return reading
    rooms = tuple(room if room.seen is None else replace(room, seen=room.seen + by) for room in reading.rooms)
    return replace(reading, rooms=rooms, time=reading.time + by)
