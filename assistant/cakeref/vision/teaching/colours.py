"""Learns the owner's colours: from the start position, and from corrections."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.rules.parts import MAX_PLAYERS, MIN_PLAYERS, ROWS, START_SUBJECTS, Cell, Colour
from cakeref.vision.observation import DetectedPiece, Observation
from cakeref_calibration.palette import DEFAULT_SHADES, Palette, Swatch, shade_distances

PLAYERS_PER_MISTAKE = 2  # a start position may have one missing or stray piece for so many players
CLUSTERING_ROUNDS = 3
MAX_POINTING_ERROR = 0.8  # tile sides from a piece's foot


def _start_subjects(observation: Observation) -> tuple[list[list[DetectedPiece]], int]:
    """The subjects on the new edge, row by row, and the number of players. A crowded room may hide a piece or two."""
    subjects = [seen for seen in observation.detections if seen.piece.kind == "subject"]
    per_player = sum(START_SUBJECTS)
    players = min(MAX_PLAYERS, (len(subjects) + per_player // 2) // per_player)
    for edge in (min, max):
        ends = [
            edge((room.cell for room in observation.reading.rooms if room.cell.row == row), default=None)
            for row in ROWS
        ]
        rows = [[seen for seen in subjects if seen.cell == cell] for cell in ends]
        count_errors = [abs(len(row) - each * players) for row, each in zip(rows, START_SUBJECTS, strict=True)]
        strays = sum(seen.piece.colour is not None for seen in observation.detections) - sum(map(len, rows))
        nearly_right = sum(count_errors) + strays <= players // PLAYERS_PER_MISTAKE
        if players >= MIN_PLAYERS and nearly_right and 0 in (count_errors[0], count_errors[-1]):
            return [row[: each * players] for row, each in zip(rows, START_SUBJECTS, strict=True)], players
    raise CakerefError(
        Message("This is not a start position. Each player needs 1, 2 and 1 subjects on the new edge, and no others.")
    )


def _group_by_player(rows: list[list[DetectedPiece]], players: int) -> list[list[DetectedPiece]]:
    """K-means by shade, under the constraint that every player has the same number of subjects in each room."""
    means = np.array([seen.shade for seen in max(rows[0], rows[-1], key=len)])
    for _ in range(CLUSTERING_ROUNDS):
        groups: list[list[DetectedPiece]] = [[] for _ in range(players)]
        for row, each in zip(rows, START_SUBJECTS, strict=True):
            costs = np.array([shade_distances(means, seen.shade) ** 2 for seen in row])
            assignments = np.array(sorted(set(itertools.permutations([*range(players)] * each, len(row)))))
            for seen, player in zip(
                row, assignments[costs[np.arange(len(row)), assignments].sum(1).argmin()], strict=True
            ):
                groups[player].append(seen)
        means = np.array([np.mean([seen.shade for seen in group], 0) for group in groups])
    return groups


def _pointed_colours(
    groups: list[list[DetectedPiece]], pointed: Mapping[Colour, tuple[float, float]], max_distance: float
) -> dict[int, Colour]:
    names: dict[int, Colour] = {}
    for colour, pixel in pointed.items():
        distance, player = min((math.dist(seen.foot, pixel), k) for k, group in enumerate(groups) for seen in group)
        if distance > max_distance:
            raise CakerefError(
                Message(
                    "No subject stands at {x},{y}. Point at its coloured base.", x=round(pixel[0]), y=round(pixel[1])
                )
            )
        if names.setdefault(player, colour) != colour:
            raise CakerefError(Message("Two colours point at the same player's subjects."))
    return names


def teach_start(
    observation: Observation,
    palette: Palette | None = None,
    pointed: Mapping[Colour, tuple[float, float]] | None = None,
) -> Palette:
    """Gives each player's subjects the nearest colour, one to one. `pointed` overrules that with a pixel of a piece."""
    palette = palette or Palette()
    groups = _group_by_player(*_start_subjects(observation))
    side = float(np.linalg.norm(observation.view.jacobian(observation.view.to_plane(groups[0][0].foot)), 2))
    fixed = _pointed_colours(groups, pointed or {}, MAX_POINTING_ERROR * side)
    means = np.array([np.mean([seen.shade for seen in group], 0) for group in groups])
    costs = {
        colour: shade_distances(means, palette.mean_shade(colour) or DEFAULT_SHADES[colour]) ** 2 for colour in Colour
    }
    names = min(
        (
            names
            for names in itertools.permutations(Colour, len(groups))
            if all(names[k] == c for k, c in fixed.items())
        ),
        key=lambda names: sum(costs[colour][k] for k, colour in enumerate(names)),
    )
    return palette.retaught(
        Swatch(str(c), "subject", seen.shade) for c, group in zip(names, groups, strict=True) for seen in group
    )


def _unchanged_swatches(observation: Observation, renamed: list[Swatch], palette: Palette) -> list[Swatch]:
    """Correctly read pieces of untaught colours. Without their swatches, they would follow the corrected piece."""
    taught = {swatch.colour for swatch in palette.swatches if swatch.kind == "subject"}
    named = [Swatch(str(s.piece.colour), str(s.piece.kind), s.shade) for s in observation.detections if s.piece.colour]
    return [
        swatch
        for swatch in named
        if swatch.colour not in taught
        and shade_distances(swatch.shade, DEFAULT_SHADES[swatch.colour])
        < shade_distances([new.shade for new in renamed], swatch.shade).min()
    ]


def teach_room(
    observation: Observation, cell: Cell, subjects: Mapping[Colour, int], cakes: Mapping[Colour, int], palette: Palette
) -> Palette:
    """Learns from a correction that renames a colour. One that adds or removes pieces says nothing about colours."""
    swatches = []
    for kind, counts in (("subject", subjects), ("cake", cakes)):
        seen = [s for s in observation.detections if s.cell == cell and s.piece.kind == kind]
        missing = Counter[Colour | None](counts) - Counter(s.piece.colour for s in seen)
        extra = Counter(s.piece.colour for s in seen) - Counter[Colour | None](counts)
        if missing.total() != extra.total():
            continue
        for colour in map(str, missing.elements()):
            shade = palette.mean_shade(colour) or DEFAULT_SHADES[colour]
            misread = min(
                (s for s in seen if extra[s.piece.colour]), key=lambda s: float(shade_distances(s.shade, shade))
            )
            seen.remove(misread)
            extra[misread.piece.colour] -= 1
            swatches.append(Swatch(colour, kind, misread.shade))
    return palette.added([*_unchanged_swatches(observation, swatches, palette), *swatches]) if swatches else palette
