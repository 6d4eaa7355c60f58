"""Looks for cards in one picture, where it has changed or where one is expected."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from cakeref.sources.frame import Image
from cakeref.vision.cards.appearance import HALF_TURN, Array, Pose, centre_of, corners_of, length_of, mapped, overlap
from cakeref.vision.cards.deck_model import DeckModel, grey_of
from cakeref.vision.cards.frame_search import LENGTH, Candidate, FrameSearch, GreyLevels, best_first
from cakeref.vision.cards.recognition import PARTLY_LIKE, Sighting, recognise
from cakeref.vision.cards.table_changes import TableChanges
from cakeref_calibration.view import Points, View

TABLE_LENGTHS = 1.35 * 1.14 ** np.arange(8)  # that a card may have, in tile sides
TILE_SIDE = 0.085  # of the picture's shorter side, for as long as no lab has been found
HELD_LENGTHS = 0.92 / 1.15 ** np.arange(8)  # of the picture's shorter side
HELD_RATIO = 1.45  # a card that looks so much longer than one on the table is held up
PILE_REACH = 0.6  # card lengths from the top card within which the next is looked for
MIN_PIXELS = 45  # of a card's length
MIN_DETAILED, MIN_NEW = 0.6, 0.15  # shares of the middle of a place, for it to be searched
MAX_LAG = 0.12  # by which a candidate's score may be behind that of one that it overlaps

_AROUND = np.indices((2 * LENGTH + 1,) * 2).reshape(2, -1).T / LENGTH - 1
_AROUND = _AROUND[np.linalg.norm(_AROUND, axis=1) < PILE_REACH]


class CardSpotter:
    """`view` must be of the same size as `image`."""

    def __init__(self, model: DeckModel, search: FrameSearch, image: Image, view: View | None) -> None:
        self._model, self._search, self.image, self.grey = model, search, image, grey_of(image)
        self._levels, self._short_side = GreyLevels(self.grey), min(image.shape[:2])
        side = TILE_SIDE * self._short_side
        self._table = view.matrix if view else np.diag([side, side, 1])
        # Cards that were taught by a camera that mirrors are mirrored too, and those from photographs are not.
        self._mirrors = [np.eye(3), np.diag([-1.0, 1, 1])][: 2 if view and view.mirrored else 1]
        self.work = 0.0  # in searched places

    def table_length(self, pose: Pose) -> float:
        """The length that a card would have if it lay on the table, in tile sides."""
        return length_of(np.linalg.inv(self._table) @ pose)

    def at(self, pose: Pose) -> Sighting | None:
        self.work += 500
        seen = recognise(self._model, self.image, self.grey, pose)
        if seen and not seen.name:  # A frame can be nearly the same both ways round.
            turned = recognise(self._model, self.image, self.grey, seen.pose @ HALF_TURN)
            return turned if turned and turned.likeness > max(seen.likeness, PARTLY_LIKE) else seen
        return seen

    def around(self, pose: Pose) -> list[Sighting]:
        """The cards that lie on or against one whose size is known."""
        length, centre = self.table_length(pose), centre_of(np.linalg.inv(self._table) @ pose)
        centres = mapped(self._table, centre + _AROUND * length)
        return self._checked([*self._candidates(self._table, length, centres)], 1)

    def on_table(self, table: TableChanges, new: Array, length: float | None, most_failures: int) -> list[Sighting]:
        """The cards on which some of `new` lies. `length` is that of a card on the table, if it is known."""
        lengths = TABLE_LENGTHS if length is None else [length]
        return self._within(table, new, table.detailed & ~table.lab, self._table, lengths, most_failures)

    def held_up(self, table: TableChanges, new: Array, length: float | None, most_failures: int) -> list[Sighting]:
        middle = mapped(np.linalg.inv(self._table), np.array(self.image.shape[1::-1]) / 2)
        side = np.linalg.norm(mapped(self._table, middle + np.eye(2)) - mapped(self._table, middle), axis=1).max()
        lengths = HELD_LENGTHS * self._short_side
        lengths = lengths[lengths > side * (HELD_RATIO * length if length else TABLE_LENGTHS[-1])]
        return self._within(table, new, table.detailed, np.eye(3), lengths, most_failures)

    def _within(
        self, table: TableChanges, new: Array, detailed: Array, plane: Pose, lengths: Iterable[float], failures: int
    ) -> list[Sighting]:
        candidates: list[Candidate] = []
        for length in lengths:
            if len(centres := _centres(np.linalg.inv(plane) @ table.to_pixels, length, new, detailed)):
                candidates += self._candidates(plane, length, mapped(plane, centres))
        return self._checked(candidates, failures)

    def _candidates(self, plane: Pose, length: float, centres: Points) -> Iterator[Candidate]:
        for mirror in self._mirrors:
            self.work += len(centres) + 300
            yield from self._search.search(self._levels, plane @ mirror, length, centres)

    def _checked(self, candidates: Sequence[Candidate], most_failures: int) -> list[Sighting]:
        """The best sighting for each place."""
        found: list[tuple[float, Sighting]] = []
        failures = 0
        for score, pose in best_first(candidates):
            rivals = [each for each in found if overlap(corners_of(each[1].pose), corners_of(pose)) > 0.5]
            if length_of(pose) < MIN_PIXELS or any(
                seen.name and seen.whole or score < first - MAX_LAG for first, seen in rivals
            ):
                continue
            sighting = self.at(pose)
            if sighting and all(_rank(sighting) > _rank(seen) for _, seen in rivals):
                found = [*(each for each in found if each not in rivals), (score, sighting)]
            elif (failures := failures + 1) > most_failures:
                break
        return [sighting for _, sighting in found]


def _rank(sighting: Sighting) -> tuple[bool, bool, float]:
    return sighting.whole, sighting.name is not None, sighting.likeness


def _centres(to_plane: Pose, length: float, new: Array, detailed: Array) -> Points:
    """The steps of the search at which a card would lie on detail, some of it new."""
    box = cv2.boundingRect(new.view(np.uint8))
    to_steps = np.diag([LENGTH / length, LENGTH / length, 1]) @ to_plane
    corners = mapped(to_steps, np.array(box[:2]) + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * box[2:])
    origin = np.floor(corners.min(0)) - LENGTH // 2
    width, height = np.minimum(np.ceil(corners.max(0)) + LENGTH // 2 - origin, 600).astype(int)
    to_steps[:2] -= np.outer(origin, to_steps[2])
    middle = (round(0.62 * LENGTH),) * 2
    is_new, has_detail = (
        cv2.blur(
            cv2.warpPerspective(mask.view(np.uint8), to_steps, (width, height), flags=cv2.INTER_NEAREST) * 255,
            middle,
            borderType=cv2.BORDER_CONSTANT,
        )
        > 255 * share
        for mask, share in ((new, MIN_NEW), (detailed, MIN_DETAILED))
    )
    return (np.argwhere(is_new & has_detail)[:, ::-1] + origin) * length / LENGTH
