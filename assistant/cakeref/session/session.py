"""Starts, opens and closes one game."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from pathlib import Path
from typing import Self

from cakeref.errors import CakerefError
from cakeref.player_names import Names
from cakeref.profile import Profile
from cakeref.record import Record, RecordHeader, StoredPicture
from cakeref.record.export import export_pictures
from cakeref.record.file import damaged
from cakeref.record.mistake import AboutMistake, read_mistake, write_mistake
from cakeref.referee import PlayersGiven, PositionSet, Verdict
from cakeref.rules import Colour, HouseRules
from cakeref.session.autosave import Keep
from cakeref.session.camera_pipeline import CameraPipeline, FrameWatcher
from cakeref.session.editor import GameEditor
from cakeref.session.feeder import FrameFeeder
from cakeref.session.filming import Filming
from cakeref.session.recorded_game import RecordedGame, source_fields, source_video, storable_names
from cakeref.session.snapshot import Snapshot
from cakeref.session.timeline import agreed_labs, corrected_rooms, stops, table_as_seen
from cakeref.sources import Source
from cakeref.storage import is_archive


class Session:
    """Use it from one thread at a time, and hand `snapshot()` to the others. Each step is saved as it happens."""

    def __init__(self, game: RecordedGame, pipeline: CameraPipeline) -> None:
        self._game, self._record, self._pipeline = game, game.record, pipeline
        self.filming = Filming(game)
        self.feeder = FrameFeeder(game, pipeline, self.filming)
        self.editor = GameEditor(game, pipeline)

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
        watcher: FrameWatcher | None = None,
    ) -> Self:
        """A game to be watched. The caller feeds it the source's frames."""
        header = RecordHeader.now(
            house or HouseRules(), players=tuple(players), names=storable_names(names), **source_fields(source)
        )
        return cls(RecordedGame(Record(header), keep, overwrite), CameraPipeline(header.camera, profile, watcher))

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
        record = Record(RecordHeader.now(house or HouseRules(), by_hand=True, names=storable_names(names)))
        record.append(PositionSet(tuple(players)))
        return cls(RecordedGame(record, keep), CameraPipeline(""))

    @classmethod
    def open(cls, path: str | Path, *, write: bool = False, watcher: FrameWatcher | None = None) -> Self:
        """A record or a mistake report. With `write` a record goes on in its file; otherwise no change is saved."""
        record = read_mistake(Path(path)) if is_archive(path) else Record.open(Path(path), write)
        write = record.writable
        try:
            game = RecordedGame(record, Path(path) if write else Keep.NOTHING)
            return cls(game, CameraPipeline(record.header.camera if write else "", watcher=watcher))
        except BaseException as error:
            record.close()
            if isinstance(error, CakerefError):  # the referee never let such a log be written
                raise damaged(Path(path)) from None
            raise

    def rematch(self) -> "Session":
        """Closes this game, and starts one at the same table."""
        old, players, house = self._record.header, self.verdict.players, self._game.house
        keep = Keep.TEMPORARY if self._game.autosave.keep is Keep.TEMPORARY else Keep.LIBRARY
        self.close()
        if old.by_hand:
            return self.by_hand(players, keep=keep, house=house, names=old.names)
        # An order that was only worked out is worked out again, since other colours may play this time.
        given = [old.players, *(event.players for event in self._record.events if isinstance(event, PlayersGiven))][-1]
        record = Record(RecordHeader.now(house, source=old.source, camera=old.camera, names=old.names, players=given))
        rematch = Session(RecordedGame(record, keep), self._pipeline)
        rematch.feeder.awaiting_set_up = True
        rematch.filming.switch(self.filming.wanted)
        self._pipeline.look_again()  # the table may have been laid out already
        return rematch

    def close(self) -> None:
        try:
            self._game.close()
        finally:
            self.filming.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def verdict(self) -> Verdict:
        return self._game.judging.verdict

    @property
    def started(self) -> datetime:
        return self._record.header.started

    @property
    def readings(self) -> int:
        return len(self._record.observations)

    @property
    def path(self) -> Path | None:
        """The file that the game is in, unless that is a temporary one."""
        return self._game.autosave.path

    @property
    def save_error(self) -> CakerefError | None:
        """Why the record or the profile cannot be saved just now."""
        return self._game.autosave.error or self._pipeline.error

    def snapshot(self) -> Snapshot:
        record, header, verdict = self._record, self._record.header, self.verdict
        corrected = corrected_rooms(record)
        return Snapshot(
            verdict=verdict,
            house=self._game.house,
            names=header.names,
            observations=tuple(record.observations),
            stops=stops(record.observations, verdict, corrected),
            pictured=frozenset(record.pictured),
            corrected=corrected,
            as_seen=table_as_seen(record, self._game.house),
            earlier=record.earlier,
            can_undo=bool(self._game.edits),
            can_redo=bool(self.editor.undone),
            path=self.path,
            source=header.source,
            videos=header.videos or source_video(header),
            started=header.started,
            by_hand=header.by_hand,
            save_error=self.save_error.args[0] if self.save_error else None,
            unsaved=self._game.autosave.unsaved,
            awaiting_set_up=self.feeder.awaiting_set_up,
        )

    def picture(self, reading: int, earlier: bool = False) -> StoredPicture | None:
        return self._record.picture(reading, earlier)

    def save_as(self, path: str | Path, overwrite: bool = False) -> None:
        """Copies the game to a new file, and goes on there."""
        self._game.autosave.save_as(Path(path), overwrite)

    def write_mistake(self, path: Path, about: AboutMistake, readings: Collection[int]) -> None:
        """Writes a report of a mistake, with the pictures of these readings."""
        write_mistake(path, self._record, self.verdict, about, readings)

    def export(self, folder: str | Path, progress: Callable[[float], None] | None = None) -> int:
        """Writes labelled pictures, and returns how many."""
        return export_pictures(self._record, agreed_labs(self._record, self.verdict), Path(folder), progress)
