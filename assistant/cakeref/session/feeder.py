"""Passes a source's frames to the vision, and the readings that come of them to the game."""

import time
from dataclasses import replace

from cakeref.deck import Deck
from cakeref.profile import Profile
from cakeref.reading import Cause, Reading, TopCard
from cakeref.referee import Paused, Resumed, SourceEnded, Stage, is_start_position
from cakeref.session.camera_pipeline import CameraPipeline, FrameWatcher, read_again
from cakeref.session.filming import Filming
from cakeref.session.recorded_game import RecordedGame, source_fields, videos_read
from cakeref.session.tile_order import wrong_order
from cakeref.sources import Frame, Source
from cakeref.sources.folders import FolderSource
from cakeref.vision import ObservedFrame

NO_PICTURE_AFTER = 5.0  # seconds without a frame from a live source


class FrameFeeder:
    def __init__(self, game: RecordedGame, pipeline: CameraPipeline, filming: Filming) -> None:
        self._game, self._record, self._pipeline, self._filming = game, game.record, pipeline, filming
        self.judge_every = 0.0  # seconds of the source; with nobody watching, a verdict at each reading is wasted work
        self.awaiting_set_up = False  # a rematch judges nothing while the last game is cleared away
        self._no_picture = False  # the live source has stopped sending, and the referee has been told
        self._looked_again_at: float | None = None
        self._judged_at = 0.0
        self._time_before = 0.0  # added to the source's times, it gives the game's
        self._restart_clock()

    @property
    def watcher(self) -> FrameWatcher:
        game, observations = self._game.last_verdict.game, self._record.observations
        house = game.house if game else self._game.house  # the table's own direction wins over the setting
        return self._pipeline.watcher(house.right_to_left, observations[-1] if observations else None)

    @property
    def profile(self) -> Profile:
        return self._pipeline.profile

    def set_profile(self, profile: Profile) -> None:
        self._pipeline.set_profile(profile)
        self._pipeline.look_again()

    @property
    def deck(self) -> Deck:
        return self._pipeline.deck

    def set_deck(self, deck: Deck) -> None:
        self._pipeline.set_deck(deck)

    def attach(self, source: Source) -> None:
        """Goes on with frames from this source, whose clock starts again."""
        self._record.amend(**source_fields(source))
        self._pipeline.use_camera(source.identity)
        self._restart_clock()

    def feed(self, frame: Frame) -> bool:
        """Watches one frame. True if it brought a new reading."""
        self._now, self._frame_came = max(0.0, frame.time + self._time_before), time.monotonic()
        if self._no_picture or self._time_to_look_again():
            self._no_picture = False
            self.watcher.look_again()
        added = self._add(self.watcher.feed(frame), frame.is_photograph)
        if self._game.unjudged:
            if self._game.last_verdict.stage is Stage.SETTING_UP or self._now - self._judged_at >= self.judge_every:
                self._judged_at = self._now
                self._game.judge_and_save()
            elif added:
                self._game.save()
        self._filming.follow(frame, self._now)
        return added

    def note_no_frame(self) -> bool:
        """Notes that a live source has sent nothing. True if that has lasted, and so brought a reading."""
        silence, observations = time.monotonic() - self._frame_came, self._record.observations
        if silence < NO_PICTURE_AFTER or not observations or self._game.last_verdict.paused:
            return False
        self._now, self._frame_came = self._now + silence, time.monotonic()
        if self._no_picture and not self._time_to_look_again():
            return False
        last = observations[-1].reading
        rooms = tuple(replace(room, covered=True) for room in last.rooms)
        reading = Reading(rooms, self._now, trouble=Cause.NO_PICTURE, pile=last.pile)
        self._game.add_reading(replace(observations[-1], reading=reading))
        self._no_picture = self._was_away = True
        self._game.judge_and_save()
        return True

    def end_source(self, source: Source | None = None) -> None:
        """A file has been read to its end. This is not for one that was stopped, nor for a camera."""
        self._add(self.watcher.flush(), photograph=False)
        if source:
            self._record.amend(videos=videos_read(source))
        readings = [observation.reading for observation in self._record.observations]
        disorder = wrong_order(source.starts, readings) if isinstance(source, FolderSource) else None
        if source and disorder:
            source.warnings.append(disorder)
        if self._record.observations and not isinstance(next(reversed(self._record.entries.values())), SourceEnded):
            self._game.add_event(SourceEnded(out_of_order=bool(disorder)))

    def pause(self) -> None:
        if not self._game.last_verdict.paused:
            self._game.add_event(Paused())

    def resume(self) -> None:
        if self._game.last_verdict.paused:
            self._pipeline.look_again()
            self._game.add_event(Resumed())

    def stop_awaiting_set_up(self) -> None:
        """Lets a rematch begin, even from a table that is not the start position."""
        if self.awaiting_set_up:
            self.awaiting_set_up = False
            self._pipeline.forget_tiles()  # those of the last game have been shuffled
            self.watcher.look_again()

    def _time_to_look_again(self) -> bool:
        """The referee can ask for a fresh reading at a certain time. True once for each such request."""
        due = self._game.last_verdict.look_again_at
        if due is None or due > self._now or due == self._looked_again_at:
            return False
        self._looked_again_at = due
        return True

    def _add(self, capture: ObservedFrame | None, photograph: bool) -> bool:
        if capture is None or self._game.last_verdict.paused:
            return False
        if self.awaiting_set_up:
            if not is_start_position(capture.observation.reading):
                return False
            self.stop_awaiting_set_up()
            capture = read_again(self.watcher, capture)
        if self._game.last_verdict.stage is Stage.SETTING_UP:
            capture = self._pipeline.learn_start(capture)
        if self._record.header.camera and not self._record.observations:
            self._start_clock_at(capture.observation.reading.time)
        reading = _on_game_clock(capture.observation.reading, self._time_before, self._pile_before)
        reading = replace(reading, after_gap=reading.after_gap or self._was_away)
        self._game.add_reading(replace(capture.observation, reading=reading), capture.image, photograph)
        self._was_away = False
        return True

    def _start_clock_at(self, source_time: float) -> None:
        """A camera's clock has run through the preview and any earlier games. A file's times stay its own."""
        self._now = self._judged_at = 0.0
        self._time_before = -source_time

    def _restart_clock(self) -> None:
        """A source's clock starts at 0, but a game that is continued goes on from where it stopped."""
        self._now = self._judged_at = self._time_before = self._game.last_time
        self._frame_came = time.monotonic()
        self._was_away = bool(self._record.observations)
        self._pile_before = self._record.observations[-1].reading.pile if self._was_away else None


def _on_game_clock(reading: Reading, seconds: float, pile_before: TopCard | None) -> Reading:
    """Adds `seconds` to its times. A top card from before the source began keeps its recorded ones."""
    if not seconds:
        return reading

    def shifted(time: float) -> float:
        return max(0.0, time + seconds)  # What was seen before the game began counts as seen at its start.

    if top := reading.pile:
        top = replace(top, laid_after=shifted(top.laid_after), since=shifted(top.since), seen=shifted(top.seen))
        if pile_before and top.since < seconds:
            top = replace(top, laid_after=pile_before.laid_after, since=pile_before.since)
    rooms = tuple(room if room.seen is None else replace(room, seen=shifted(room.seen)) for room in reading.rooms)
    return replace(reading, rooms=rooms, time=shifted(reading.time), pile=top)
