"""Keeps a game's record, its verdict and its file in step."""

from dataclasses import dataclass
from pathlib import Path

from cakeref.player_names import Names
from cakeref.record import GameSummary, Record, RecordHeader
from cakeref.record.header import Video
from cakeref.referee import Event, HouseChanged, Paused, PlayersGiven, Resumed, Seen, SourceEnded
from cakeref.rules import Colour, HouseRules
from cakeref.session.autosave import Autosave, Keep
from cakeref.session.judging import Judging
from cakeref.sources import Image, Source, SourceKind
from cakeref.sources.folders import VIDEO_SUFFIXES, FolderSource
from cakeref.vision.observation import Observation
from cakeref_calibration.palette import Palette


@dataclass(frozen=True, slots=True)
class Edit:
    """One undo step. A correction also teaches colours, so undo needs the palette from before it."""

    events: dict[int, Event]  # by their numbers in the record
    palette_before: Palette | None = None
    palette_after: Palette | None = None


class RecordedGame:
    def __init__(self, record: Record, keep: Keep | Path, overwrite: bool = False) -> None:
        self.record = record
        self.autosave = Autosave(record, keep, overwrite)
        self.judging = Judging(record)
        self.house = self._house_in_force()
        self.edits = _recorded_edits(record)  # what the players entered; it makes a game with no turn worth saving
        self._store_verdict()
        if record.earlier == GameSummary.of(self.last_verdict):
            record.set_earlier(None)

    @property
    def unjudged(self) -> bool:
        """Whether `last_verdict` is behind the record."""
        return self.record.judged != len(self.record.entries)

    @property
    def last_time(self) -> float:
        events = self.record.events
        return max((e.reading.time if isinstance(e, Seen) else getattr(e, "time", 0.0) for e in events), default=0.0)

    def add_reading(self, observation: Observation, image: Image | None = None, photograph: bool = False) -> None:
        """The caller decides when it is judged and saved."""
        observation = observation.sharing(self.record.observations[-1]) if self.record.observations else observation
        self.autosave.add_reading(observation, image, photograph)
        self.judging.feed(Seen(observation.reading))
        self.record.set_earlier(None)  # the game has moved on from that result

    def add_event(self, event: Event) -> None:
        """For an event that the players cannot undo."""
        self.judging.feed(event)
        self.record.append(event)
        self.judge_and_save()

    def after_edit(self) -> None:
        self.house = self._house_in_force()
        self.judge_and_save()

    def judge_and_save(self) -> None:
        self._store_verdict()
        self.save()

    def save(self) -> None:
        verdict = self.last_verdict
        entered = any(not isinstance(event, PlayersGiven) for edit in self.edits for event in edit.events.values())
        self.autosave.commit(worth_keeping=bool(verdict.all_turns or (verdict.game and entered)))

    def close(self) -> None:
        try:
            if self.autosave.error or self.unjudged:
                self.judge_and_save()
        finally:
            self.autosave.close()

    def _store_verdict(self) -> None:
        self.last_verdict = self.judging.verdict
        self.autosave.take_verdict(self.last_verdict)

    def _house_in_force(self) -> HouseRules:
        changes = (entry.house for entry in reversed(self.record.entries.values()) if isinstance(entry, HouseChanged))
        return next(changes, None) or self.record.header.house


def _recorded_edits(record: Record) -> list[Edit]:
    edits: list[Edit] = []
    for number, entry in list(record.entries.items())[record.header.by_hand :]:  # a game by hand keeps its start
        if isinstance(entry, Observation | Paused | Resumed | SourceEnded):
            continue
        if number not in record.same_edit or not edits:
            edits.append(Edit({}))
        edits[-1].events[number] = entry
    return edits


def storable_names(names: Names | None) -> dict[Colour, str]:
    return {Colour(colour): _storable(name) for colour, name in (names or {}).items() if name.strip()}


def source_fields(source: Source | None) -> dict[str, str]:
    """What a record says of its source. A file's folder is left out, since records and reports are passed around."""
    if source is None:
        return {}
    return {"source": _storable(source.name if source.live else Path(source.name).name), "camera": source.identity}


def videos_read(source: Source) -> tuple[Video, ...]:
    """For a source that has been read to its end."""
    starts = source.starts if isinstance(source, FolderSource) else {Path(source.name): 0.0}
    return tuple(
        Video(_storable(path.name), start) for path, start in starts.items() if source.kind is SourceKind.VIDEO
    )


def source_video(header: RecordHeader) -> tuple[Video, ...]:
    """For a record that lists no videos, as in format 1 or before its video has been read to the end."""
    is_video = not header.camera and Path(header.source).suffix.lower() in VIDEO_SUFFIXES
    return (Video(Path(header.source).name),) if is_video else ()


def _storable(text: str) -> str:
    """Arguments and file names may hold bytes that are no letters."""
    return text.encode(errors="replace").decode()
