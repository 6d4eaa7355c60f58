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
from cakeref.record import Heading, Record, StoredPicture
from cakeref.record.export import export_pictures
from cakeref.record.file import damaged
from cakeref.record.pictures import to_jpeg
from cakeref.referee import (
    Event,
    Paused,
    Played,
    PositionSet,
    Referee,
    Resumed,
    RoomCorrected,
    Seen,
    Stage,
    Verdict,
)
from cakeref.rules import Action, Colour, HouseRules
from cakeref.session.autosave import Autosave, Keep
from cakeref.session.camera_pipeline import CameraPipeline, Watching, read_again
from cakeref.session.new_game import Names, is_laid_afresh, named, origin
from cakeref.session.snapshot import Snapshot
from cakeref.session.timeline import agreed_labs, moments, table_as_seen
from cakeref.session.undo import Edit, UndoHistory
from cakeref.sources import Frame, Source
from cakeref_calibration.palette import Palette
from cakeref_calibration.profile import Profile

Progress = Callable[[float], None]


class Session:
    """Use it from one thread at a time, and hand `snapshot()` to the others. Each step is committed as it happens."""

    def __init__(self, record: Record, autosave: Autosave, pipeline: CameraPipeline) -> None:
        self._record, self._autosave, self._pipeline = record, autosave, pipeline
        self._history = UndoHistory(record)
        self._referee = Referee(record.heading.house, record.heading.players)
        self.house = self._referee.house
        self._was_away = False
        self._awaiting_set_up = False  # a rematch judges nothing while the last game is cleared away
        self._judge()
        self._restart_clock()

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
        if self._autosave.trouble:
            self._commit()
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
        return self._pipeline.watcher(
            self.house.right_to_left, self._record.sights[-1] if self._record.sights else None
        )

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
        return self._take(self.watcher.feed(frame))

    def flush(self) -> bool:
        """Reads the table as the source left it. True if that brought a new reading."""
        return self._take(self.watcher.flush())

    def _take(self, rest: vision.Capture | None) -> bool:
        if rest is None or self.verdict.paused:
            return False
        if self._awaiting_set_up:
            if not is_laid_afresh(rest.sight.reading, self.house):
                return False
            self.stop_waiting()
            rest = read_again(self.watcher, rest)
        if self.verdict.stage is Stage.SETTING_UP:
            rest = self._pipeline.learn_start(rest)
        sight = rest.sight.sharing(self._record.sights[-1]) if self._record.sights else rest.sight
        seen = sight.reading
        reading = replace(seen, time=seen.time + self._time_before, after_gap=seen.after_gap or self._was_away)
        self._referee.feed(Seen(reading))
        jpeg = None if self._autosave.keep is Keep.NOTHING else to_jpeg(rest.image)
        self._record.append(replace(sight, reading=reading), jpeg)
        self._was_away = False
        self._commit()
        return True

    def _restart_clock(self) -> None:
        times = (e.reading.time if isinstance(e, Seen) else getattr(e, "time", 0.0) for e in self._referee.events)
        self._time_before = max(times, default=0.0)
        self._opened = time.monotonic()
        self._was_away = bool(self._record.sights)

    # The players' say

    def do(self, *events: Event) -> None:
        """Takes answers and corrections, and judges again all that follows them. Together they are one undo step."""
        self._referee.judge((*self._referee.events, *events))  # first, so that what it refuses is never recorded
        numbered = {self._record.append(event): event for event in events}
        untaught, sights = self.profile.palette, self._record.sights
        for event in events:
            if isinstance(event, RoomCorrected) and sights and (event.reading or 0) < len(sights):
                self._pipeline.learn_room(sights[-1 if event.reading is None else event.reading], event)
        self._history.add(Edit(numbered, untaught, self.profile.palette))
        self._changed()

    def play(self, action: Action) -> None:
        """Enters an action by hand."""
        self.do(Played.of(action, round(self._time_before + time.monotonic() - self._opened, 1)))

    def undo(self) -> None:
        if self._history.done:
            edit = self._history.undo()
            self._swap_palette(edit.taught, edit.untaught)
            self._changed()

    def redo(self) -> None:
        if self._history.undone:
            edit = self._history.redo()
            self._swap_palette(edit.untaught, edit.taught)
            self._changed()

    def pause(self) -> None:
        if not self.verdict.paused:
            self._record.append(Paused())
            self._changed()

    def resume(self) -> None:
        if self.verdict.paused:
            self._record.append(Resumed())
            self._pipeline.look_again()
            self._changed()

    def set_names(self, names: Names) -> None:
        self._record.amend(names=named(names))
        self._commit()

    def _swap_palette(self, old: Palette | None, new: Palette | None) -> None:
        if new is not None and old == self.profile.palette:  # a later lesson is not thrown away
            self._pipeline.set_palette(new)

    def _changed(self) -> None:
        self._judge()
        self._commit()

    def _judge(self) -> None:
        self._referee.judge(self._record.events)
        if self._referee.house.right_to_left != self.house.right_to_left:
            self._pipeline.start_over()
        self.house = self._referee.house

    def _commit(self) -> None:
        verdict = self.verdict
        self._autosave.commit(verdict, bool(verdict.all_turns or (verdict.game and self._history.done)))

    # What came of it

    @property
    def verdict(self) -> Verdict:
        return self._referee.verdict

    @property
    def readings(self) -> int:
        return len(self._record.sights)

    @property
    def trouble(self) -> Exception | None:
        """Why the record or the profile cannot be saved just now."""
        return self._autosave.trouble or self._pipeline.trouble

    def snapshot(self) -> Snapshot:
        heading, sights = self._record.heading, self._record.sights
        return Snapshot(
            verdict=self.verdict,
            house=self.house,
            names=heading.names,
            words=Wording.of(self.verdict, heading.names),
            sight=sights[-1] if sights else None,
            as_seen=table_as_seen(self._referee),
            moments=moments(self._record, self._referee),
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

    def picture(self, reading: int) -> StoredPicture | None:
        return self._record.picture(reading)

    def save_as(self, path: str | Path, overwrite: bool = False) -> None:
        """Copies the game to a new file, and goes on there."""
        self._autosave.save_as(Path(path), overwrite)

    def write_report(self, path: str | Path, progress: Progress | None = None) -> None:
        from cakeref.record.report import write_report  # Jinja2 is slow to load

        write_report(self._record, self.verdict, Path(path), progress)

    def export(self, folder: str | Path, progress: Progress | None = None) -> int:
        """Writes labelled pictures, and returns how many."""
        return export_pictures(self._record, agreed_labs(self._record, self._referee), Path(folder), progress)
