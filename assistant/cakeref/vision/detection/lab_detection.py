"""Finds the lab: grows a lattice from a few tiles until every room is accounted for."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.tile_detection import EDGE, TileDetection, look_at_tiles
from cakeref.vision.detection.tile_finder import GLANCES, find_marks
from cakeref_calibration.lattice import ARMS, Place, around, fit_marks, patches
from cakeref_calibration.view import HALF_WIDTH, ROW_STEP, Points, View, plane_point, plane_points

ROOMS, ROWS = 15, 3
FEWEST = 5  # clearly seen rooms that make a lab
ROUNDS = 8
CONVINCING = 11.5  # the merit at which no other seed is tried
SHARP = 0.6  # the merit for each clear room of a fit that can be believed
LEAST_MERIT = 2.0
CORE = 5  # the sharpest tiles, from which a doubtful lattice is grown again
BEYOND_DOUBT = 0.999  # how certain a sixteenth room must be
MIRROR_DOUBT = 4.0  # log odds against a mirrored picture, before looking


@dataclass(frozen=True)
class LabFit:
    view: View
    rooms: tuple[Place, ...]
    looks: Mapping[Place, TileDetection]  # of the rooms, and of the empty places around them

    @property
    def clear(self) -> int:
        return sum(self.looks[place].present > 0.9 for place in self.rooms if place in self.looks)

    @cached_property
    def merit(self) -> float:
        """How many rooms are there, sharply seen and where the lattice says. A wrong fit has few."""
        looks = [self.looks[place] for place in self.rooms]
        misses = self.view.to_plane([look.mark.pixels for look in looks]) - self.centres[:, None] - ARMS
        slack = (misses**2).sum(2).mean(1) + [look.mark.error**2 for look in looks]
        return float(np.array([look.present for look in looks]) @ (1 / (1 + slack / 0.1**2)))

    @cached_property
    def centres(self) -> Points:
        return plane_points(self.rooms)

    @property
    def sharp(self) -> bool:
        return self.merit > SHARP * self.clear

    def moved(self, rows: int, xs: int) -> "LabFit":
        looks = {(row + rows, x + xs): look for (row, x), look in self.looks.items()}
        return LabFit(self.view.moved(rows, xs), tuple((row + rows, x + xs) for row, x in self.rooms), looks)

    def normalised(self) -> "LabFit":
        return self.moved(-min(row for row, _ in self.rooms), -min(x for _, x in self.rooms))

    def flipped(self) -> "LabFit":
        view = View.of(self.view.matrix * (-1, 1, 1), self.view.size, self.view.bend)
        looks = {(row, -x): look.flipped() for (row, x), look in self.looks.items()}
        return LabFit(view, tuple(sorted((row, -x) for row, x in self.rooms)), looks)


def _band(looks: Mapping[Place, TileDetection]) -> range:
    """The three rows that hold most of the tiles."""
    tops = sorted({row for row, _ in looks}) or [0]
    top = max(tops, key=lambda top: sum(look.present for (row, _), look in looks.items() if 0 <= row - top < ROWS))
    return range(top, top + ROWS)


def _choose_rooms(view: View, looks: Mapping[Place, TileDetection]) -> tuple[Place, ...]:
    """Which places hold rooms. Close calls go the way that makes fifteen, in rows without gaps."""
    band = _band(looks)
    likely = {place for place, look in looks.items() if place[0] in band and look.present > 0.5}

    def support(place: Place) -> float:
        row, x = place
        between, touching = {(row, x - 2), (row, x + 2)} <= likely, len(around([place]) & likely)
        present = min(max(looks[place].present, 1e-4), 1 - 1e-4)
        return math.log(present / (1 - present)) + 3 * between + (0.3 * touching if touching else -6)

    ranked = sorted(((support(place), place) for place in looks if place[0] in band), reverse=True)
    # Where a row runs out of the picture, the missing rooms may as well be there.
    ends = plane_points((row, x + step) for row, x in likely for step in (-2, 2))
    least = -2.5 if view.shows(ends, EDGE).all() else -1
    spare = [place for odds, place in ranked[ROOMS:] if odds > 7 and looks[place].present > BEYOND_DOUBT]
    return tuple(sorted([place for odds, place in ranked[:ROOMS] if odds > least] + spare))


def _on_lattice(view: View, pixels: Points, place: Place) -> set[Place]:
    """The places, on the same lattice as `place`, that these pixels are the centres of."""
    points = view.to_plane(pixels)
    points = points[np.abs(points).max(1) < 60]
    rows = np.round(points[:, 1] / ROW_STEP)
    odd = (rows + sum(place)) % 2
    near = np.stack([rows, 2 * np.round((points[:, 0] / HALF_WIDTH - odd) / 2) + odd], 1).astype(int)
    return {(row, x) for row, x in near[np.linalg.norm(points - plane_points(near), axis=1) < 0.35].tolist()}


def _stale(view: View, looks: Mapping[Place, TileDetection]) -> set[Place]:
    """Places that were looked at from too far off, now that the fit has improved."""
    slips = view.to_plane([look.aimed_at for look in looks.values()]) - plane_points(looks)[:, None] - ARMS
    return {
        place
        for (place, look), slip in zip(looks.items(), np.linalg.norm(slips, axis=2).max(1), strict=True)
        if slip > (0.08 if look.present > 0.02 else 0.2)
    }


def survey_from(
    picture: Pyramid,
    view: View,
    places: Iterable[Place],
    bend: float | None,
    hints: Points | None = None,
    fixed: bool = False,
) -> LabFit | None:
    """Starts at `places` and spreads outward, refitting unless the view is `fixed`. `hints` bridge a split lab."""
    looks: dict[Place, TileDetection] = {}
    if not (wanted := set(places)):
        return None
    white = wall_whites(picture, view, sorted(wanted))[0]
    for _ in range(ROUNDS):
        looks = {place: look for place, look in looks.items() if place not in wanted}
        looks.update(look_at_tiles(picture, view, wanted, white))
        band = _band(looks)
        marks = {place: look.mark for place, look in looks.items() if look.present > 0.5 and place[0] in band}
        if len(marks) < 2:
            return None
        view = view if fixed else fit_marks(marks, picture.size, bend)
        wanted = around(place for place, look in looks.items() if look.present > 0.3 or look.covered > 0.5)
        wanted |= _on_lattice(view, hints, min(marks)) if hints is not None else set()
        rows = {row for row, _ in marks}
        if len(rows) == ROWS and len(marks) > ROOMS - 4:
            wanted = {place for place in wanted if place[0] in band}
        wanted = {p for p in wanted - looks.keys() if view.shows(plane_point(p), EDGE)} | _stale(view, looks)
        if not wanted or len(marks) > 2 * ROOMS:
            break
    survey = LabFit(view, _choose_rooms(view, looks), looks)
    return survey if survey.clear >= FEWEST else None


def _attempts(picture: Pyramid, bend: float | None, thorough: bool) -> Iterator[LabFit]:
    """Surveys from one seed after another, the likeliest first."""
    for side, untinted in GLANCES if thorough else GLANCES[:1]:
        marks = find_marks(picture, side, untinted)
        hints = np.array([mark.pixels[0] for mark in marks])
        for group in (group for group in patches(marks)[:2] if len(group) > 1):
            if survey := survey_from(picture, fit_marks(group, picture.size, bend), group, bend, hints):
                yield survey
                sharpest = sorted(survey.rooms, key=lambda place: survey.looks[place].mark.error)[:CORE]
                core = {place: survey.looks[place].mark for place in sharpest}
                if survey.merit < CONVINCING and (
                    again := survey_from(picture, fit_marks(core, picture.size, bend), core, bend, hints)
                ):
                    yield again


def _alike(one: LabFit, other: LabFit) -> bool:
    """Whether two surveys put the same rooms in the same places."""
    if len(one.rooms) != len(other.rooms):
        return False
    return bool(np.abs(one.view.to_plane(other.view.to_pixels(other.centres)) - one.centres).max() < 0.15)


def find_lab(picture: Pyramid, bend: float | None, was_mirrored: bool = False, thorough: bool = True) -> LabFit | None:
    """A search that is not `thorough` expects hands on the lab, and stops at the first fit that is sharp."""
    best: LabFit | None = None
    for survey in _attempts(picture, bend, thorough):
        agreed = best is not None and _alike(best, survey)
        best = survey if best is None or survey.merit > best.merit else best
        if best.merit >= CONVINCING or (agreed and len(best.rooms) >= ROOMS) or (best.sharp and not thorough):
            break
    if best is None or best.merit < LEAST_MERIT:
        return None
    # Neighbouring tiles share their light, so their votes are far from independent.
    votes = np.clip([best.looks[place].mirrored for place in best.rooms], -4, 4).sum() / 2
    return best.flipped() if votes > (-MIRROR_DOUBT if was_mirrored else MIRROR_DOUBT) else best
