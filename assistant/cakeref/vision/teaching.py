"""Learns the owner's colours: from the start position, and from corrections."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.rules.parts import Cell, Colour
from cakeref.vision.sight import Sight, Sighting
from cakeref_calibration.palette import BOXED, Palette, Swatch, gaps
from cakeref_calibration.view import Points

START = (1, 2, 1)  # each player's subjects in the three rows


def _start_rooms(sight: Sight) -> tuple[list[list[Sighting]], int]:
    """The subjects on the new edge, row by row, and the number of players. A crowded room may hide a piece or two."""
    subjects = [seen for seen in sight.sightings if seen.piece.kind == "subject"]
    players = min(4, (len(subjects) + 2) // 4)
    for edge in (min, max):
        ends = [
            edge((room.cell for room in sight.reading.rooms if room.cell.row == row), default=None) for row in range(3)
        ]
        rows = [[seen for seen in subjects if seen.cell == cell] for cell in ends]
        misses = [abs(len(row) - each * players) for row, each in zip(rows, START, strict=True)]
        strays = sum(seen.piece.colour is not None for seen in sight.sightings) - sum(map(len, rows))
        if players >= 2 and sum(misses) + strays <= players // 2 and 0 in (misses[0], misses[2]):
            return [row[: each * players] for row, each in zip(rows, START, strict=True)], players
    raise CakerefError(
        Message("This is not a start position. Each player needs 1, 2 and 1 subjects on the new edge, and no others.")
    )


def _sort_into_players(rows: list[list[Sighting]], players: int) -> list[list[Sighting]]:
    """Clusters by shade, knowing how many of each colour stand in each room."""
    means: Points = np.array([seen.shade for seen in max(rows[0], rows[2], key=len)])
    for _ in range(3):
        groups: list[list[Sighting]] = [[] for _ in range(players)]
        for row, each in zip(rows, START, strict=True):
            costs = np.array([gaps(means, seen.shade) ** 2 for seen in row])
            deals = np.array(sorted(set(itertools.permutations([*range(players)] * each, len(row)))))
            for seen, player in zip(row, deals[costs[np.arange(len(row)), deals].sum(1).argmin()], strict=True):
                groups[player].append(seen)
        means = np.array([np.mean([seen.shade for seen in group], 0) for group in groups])
    return groups


def _pointed_names(
    groups: list[list[Sighting]], pointed: Mapping[Colour, tuple[float, float]], within: float
) -> dict[int, Colour]:
    names: dict[int, Colour] = {}
    for colour, spot in pointed.items():
        gap, player = min((math.dist(seen.foot, spot), k) for k, group in enumerate(groups) for seen in group)
        if gap > within:
            raise CakerefError(
                Message("No subject stands at {x},{y}. Point at its coloured base.", x=round(spot[0]), y=round(spot[1]))
            )
        if names.setdefault(player, colour) != colour:
            raise CakerefError(Message("Two colours point at the same player's subjects."))
    return names


def teach_start(
    sight: Sight, palette: Palette | None = None, pointed: Mapping[Colour, tuple[float, float]] | None = None
) -> Palette:
    """Each player's shade takes the nearest name, one to one, unless `pointed` names it by a piece's pixel."""
    palette = palette or Palette()
    groups = _sort_into_players(*_start_rooms(sight))
    side = float(np.linalg.norm(sight.view.jacobian(sight.view.to_plane(groups[0][0].foot)), 2))
    fixed = _pointed_names(groups, pointed or {}, 0.8 * side)
    means = np.array([np.mean([seen.shade for seen in group], 0) for group in groups])
    costs = {colour: gaps(means, palette.usual(colour) or BOXED[colour]) ** 2 for colour in Colour}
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


def _bystanders(sight: Sight, renamed: list[Swatch], palette: Palette) -> list[Swatch]:
    """Pieces of untaught colours that were rightly read. Without them, one renamed piece would claim a whole colour."""
    taught = {swatch.colour for swatch in palette.swatches if swatch.kind == "subject"}
    named = [Swatch(str(s.piece.colour), str(s.piece.kind), s.shade) for s in sight.sightings if s.piece.colour]
    return [
        swatch
        for swatch in named
        if swatch.colour not in taught
        and gaps(swatch.shade, BOXED[swatch.colour]) < gaps([new.shade for new in renamed], swatch.shade).min()
    ]


def teach_room(
    sight: Sight, cell: Cell, subjects: Mapping[Colour, int], cakes: Mapping[Colour, int], palette: Palette
) -> Palette:
    """Learns from a correction that renames a colour. One that adds or removes pieces says nothing about colours."""
    swatches = []
    for kind, counts in (("subject", subjects), ("cake", cakes)):
        seen = [s for s in sight.sightings if s.cell == cell and s.piece.kind == kind]
        missing = Counter[Colour | None](counts) - Counter(s.piece.colour for s in seen)
        extra = Counter(s.piece.colour for s in seen) - Counter[Colour | None](counts)
        if missing.total() != extra.total():
            continue
        for colour in map(str, missing.elements()):
            shade = palette.usual(colour) or BOXED[colour]
            misread = min((s for s in seen if extra[s.piece.colour]), key=lambda s: float(gaps(s.shade, shade)))
            seen.remove(misread)
            extra[misread.piece.colour] -= 1
            swatches.append(Swatch(colour, kind, misread.shade))
    return palette.added([*_bystanders(sight, swatches, palette), *swatches]) if swatches else palette
