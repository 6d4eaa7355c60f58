"""The videos of a game: where they are, and their frames by the game's clock."""

import os
import statistics
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from cakeref.record import StoredPicture
from cakeref.record.header import Video
from cakeref.session.session import Session
from cakeref.sources import Image
from cakeref.sources.video_seeking import VideoSeeker

PICTURES_COMPARED = 5
COMPARED_SIZE = 160, 90
OTHER_LEVEL = 25  # grey levels by which a pixel differs where it shows something else
MOST_DIFFERING = 0.02  # of the pixels; a hand moves a little between a film's frames


class Footage:
    """Use it from one thread."""

    def __init__(self, paths: Mapping[Video, Path]) -> None:
        self.paths = paths
        self._seekers = {video: VideoSeeker(path) for video, path in paths.items()}

    def image_at(self, time: float) -> Image | None:
        video = max((one for one in self.paths if one.start <= time), key=lambda one: one.start, default=None)
        frame = video and self._seekers[video].frame_at(time - video.start)
        return frame.image if frame else None

    def close(self) -> None:
        for seeker in self._seekers.values():
            seeker.close()

    def shows(self, pictures: Iterable[StoredPicture]) -> bool:
        """Whether it is the video that these pictures were taken from. Cameras give many videos the same name."""
        images = ((picture.image, self.image_at(picture.observation.reading.time)) for picture in pictures)
        differing = [_share_differing(stored, image) for stored, image in images if image is not None]
        return bool(differing) and statistics.median(differing) <= MOST_DIFFERING


def sample_pictures(session: Session) -> list[StoredPicture]:
    """A few from all through the game, to tell its video from others."""
    pictured = sorted(session.snapshot().pictured)
    spread = pictured[:: len(pictured) // PICTURES_COMPARED + 1]
    return [picture for reading in spread if (picture := session.picture(reading))]


def find_footage(videos: Sequence[Video], places: Iterable[Path], samples: Sequence[StoredPicture]) -> Footage | None:
    """Each place is a folder to look in, or a file that may be the first video under another name."""
    for place in places:
        folder = place.parent if os.path.isfile(place) else place  # noqa: PTH113
        named = {video: folder / Path(video.name).name for video in videos}
        paths = {video: path for video, path in named.items() if os.path.isfile(path)}  # noqa: PTH113
        if place != folder and place not in paths.values():
            paths[videos[0]] = place
        footage = Footage(paths)
        # A film's name has the second in which it began, and a short one may hold none of the samples.
        if paths and (all(one.filmed and one.name == paths[one].name for one in paths) or footage.shows(samples)):
            return footage
        footage.close()
    return None


def _share_differing(one: Image, other: Image) -> float:
    first, second = (
        cv2.cvtColor(cv2.resize(image, COMPARED_SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
        for image in (one, other)
    )
    return float(np.mean(cv2.absdiff(first, second) > OTHER_LEVEL))
