"""Sets up the vision for one camera, and improves that camera's profile with what the game shows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from cakeref import vision
from cakeref.deck import Deck
from cakeref.errors import CakerefError
from cakeref.profile import Profile, ProfileStore
from cakeref.referee import RoomCorrected
from cakeref.rules import Cell
from cakeref.sources.frame import Frame
from cakeref.vision.observation import Advice, Observation
from cakeref_calibration.palette import Palette


class FrameWatcher(Protocol):
    """What a session needs of `vision.Watcher`."""

    right_to_left: bool
    deck: Deck

    @property
    def observation(self) -> Observation | None: ...
    @property
    def advice(self) -> tuple[Advice, ...]: ...
    def feed(self, frame: Frame) -> vision.ObservedFrame | None: ...
    def flush(self) -> vision.ObservedFrame | None: ...
    def resume(self, observation: Observation) -> None: ...
    def pin(self, pins: Mapping[Cell, tuple[float, float]]) -> None: ...
    def look_again(self) -> None: ...


def read_again(watcher: FrameWatcher, capture: vision.ObservedFrame) -> vision.ObservedFrame:
    watcher.look_again()
    return watcher.feed(Frame(capture.observation.reading.time, capture.image, is_photograph=True)) or capture


class CameraPipeline:
    """What is learnt is saved under the camera's name. A profile that was given, or one for files, is never saved."""

    def __init__(self, camera: str, profile: Profile | None = None, watcher: FrameWatcher | None = None) -> None:
        self._given_profile, self._given_watcher = profile, watcher
        self.deck: Deck = profile.deck if profile else ()  # the same with every camera
        self.use_camera(camera)

    def use_camera(self, camera: str) -> None:
        self.error: CakerefError | None = None
        self.profile = self._given_profile or Profile(camera)
        self._store = ProfileStore() if camera and self._given_profile is None else None
        self._reader: vision.Reader | None = None
        self._watcher: FrameWatcher | None = None
        self._right_to_left = False
        if self._store:
            try:
                self.profile = self._store.load(camera)
            except CakerefError as error:
                self.error, self._store = error, None

    def watcher(self, right_to_left: bool, last: Observation | None) -> FrameWatcher:
        """Made on first use, since reading a record or playing by hand needs no network."""
        if self._watcher is None:
            if self._given_watcher:
                self._watcher = self._given_watcher
            else:
                self._reader = self._reader or self.profile.reader()
                self._watcher = vision.Watcher(self._reader, right_to_left)
            self._watcher.deck = self.deck
            if last:
                self._watcher.resume(last)
        elif right_to_left != self._right_to_left:
            self._watcher.right_to_left = right_to_left
        self._right_to_left = right_to_left
        return self._watcher

    def forget_tiles(self) -> None:
        """Drops the watcher, so that the next remembers no tiles."""
        self._watcher = None

    def look_again(self) -> None:
        if self._watcher:
            self._watcher.look_again()

    def set_profile(self, profile: Profile) -> None:
        self.profile = replace(profile, camera=self.profile.camera)
        if self._reader:
            self._reader.palette, self._reader.lens, self._reader.pieces = profile.palette, profile.lens, profile.pieces
        if self._store:
            try:
                self._store.save(self.profile)
                self.error = None
            except CakerefError as error:
                self.error = error

    def set_deck(self, deck: Deck) -> None:
        self.deck = deck
        if self._watcher:
            self._watcher.deck = deck

    def set_palette(self, palette: Palette) -> None:
        if palette != self.profile.palette:
            self.set_profile(replace(self.profile, palette=palette))

    def learn_start(self, capture: vision.ObservedFrame) -> vision.ObservedFrame:
        """If this is the start position, learns its colours and reads it again by them."""
        if self._watcher is None or not capture.observation.detections:
            return capture
        try:
            self.set_palette(vision.teach_start(capture.observation, self.profile.palette))
        except CakerefError:
            return capture
        return read_again(self._watcher, capture)

    def learn_room(self, observation: Observation, correction: RoomCorrected) -> None:
        if correction.present and any(seen.cell == correction.cell for seen in observation.detections):
            cell, subjects, cakes = correction.cell, correction.subjects, correction.cakes
            self.set_palette(vision.teach_room(observation, cell, subjects, cakes, self.profile.palette))
