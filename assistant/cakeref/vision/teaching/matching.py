"""Works out which thing in a room is which of its listed pieces, from how the same pieces look in the other rooms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cakeref.reading import Piece
from cakeref.taught_pieces import TaughtRoom
from cakeref.vision.detection.networks import sigmoid
from cakeref.vision.detection.room_contents import FOOT_ERROR
from cakeref.vision.teaching.sightings import Sighting
from cakeref_calibration.palette import shade_distances
from cakeref_calibration.view import hex_norm
from cakeref_models.outputs import COLOURS, KINDS

Scores = NDArray[np.float64]

ROUNDS, BALANCING_ROUNDS = 8, 60
LOOK_SPREAD, SHADE_SPREAD = 0.55, 0.14  # between two pieces that are alike
LEAST_LIKENESS = 0.02  # so that one odd piece cannot rule a match out
UNKNOWN_LIKENESS = 0.25  # to a kind or a colour that no other room shows
NETWORK_WEIGHT = 0.2  # of the network's own guess at kind and colour, which decides only where the rooms cannot
UNSEEN_ODDS = 2e-4  # of a listed piece that is none of the things found


@dataclass(frozen=True)
class Match:
    sighting: Sighting
    piece: Piece | None  # None for a thing that the room's list does not account for
    likeness: float  # to the same piece in other rooms, from 0 to 1
    best_likeness: float  # to any piece in other rooms


@dataclass(frozen=True)
class MatchedRoom:
    room: TaughtRoom
    matches: tuple[Match, ...]

    @property
    def unseen(self) -> int:
        """How many of the listed pieces were not found."""
        return len(self.room.pieces) - sum(match.piece is not None for match in self.matches)


def _balanced(odds: Scores) -> Scores:
    """The chance that each thing (row) is each piece (column), if neither may be used twice (Sinkhorn's scaling)."""
    columns = np.ones(odds.shape[1])
    for _ in range(BALANCING_ROUNDS):
        rows = 1 / (odds @ columns + 1)
        columns = 1 / (rows @ odds + UNSEEN_ODDS)
    return np.asarray(rows[:, None] * odds * columns)


def _one_to_one(odds: Scores) -> dict[int, int]:
    """The column of each row that has one. The surest pair is fixed first."""
    pairs, odds = {}, odds.copy()
    while odds.max(initial=0) > UNSEEN_ODDS:
        chances = np.where(odds > UNSEEN_ODDS, _balanced(odds), -1)
        row, column = divmod(int(chances.argmax()), odds.shape[1])
        pairs[row], odds[row], odds[:, column] = column, 0, 0
    return pairs


def _likeness(similar: Scores, others: NDArray[np.bool_], members: Scores) -> Scores:
    """For each thing and group, its mean similarity to the group's members in other rooms."""
    return np.asarray(((similar * others) @ members + 0.3 * UNKNOWN_LIKENESS) / (others @ members + 0.3))


def match_rooms(rooms: Sequence[TaughtRoom], sightings: Sequence[Sequence[Sighting]]) -> list[MatchedRoom]:
    things, listed = [each for found in sightings for each in found], [p for room in rooms for p in room.pieces]
    pieces = list(dict.fromkeys(listed))
    owners = np.repeat(np.arange(len(rooms)), [len(found) for found in sightings])
    if not things or not pieces:
        return [
            MatchedRoom(room, tuple(Match(each, None, 0, 0) for each in found))
            for room, found in zip(rooms, sightings, strict=True)
        ]
    looks, shades = np.array([each.look for each in things]), np.array([each.candidate.shade for each in things])
    like_look = np.exp(-np.maximum(2 - 2 * looks @ looks.T, 0) / (2 * LOOK_SPREAD**2))
    like_shade = np.exp(-(shade_distances(shades[:, None], shades) ** 2) / (2 * SHADE_SPREAD**2))
    same_kind = np.array([[a.kind == b.kind for b in pieces] for a in pieces])
    same_colour = np.array([[a.colour == b.colour for b in pieces] for a in pieces])
    coloured, others = np.array([piece.colour is not None for piece in pieces]), owners[:, None] != owners
    priors = np.array([[_prior(each, piece) for piece in pieces] for each in things])
    places = [
        (np.flatnonzero(owners == k), np.array([pieces.index(piece) for piece in room.pieces], np.intp))
        for k, room in enumerate(rooms)
    ]
    likeness = np.ones_like(priors)
    for _ in range(ROUNDS):
        members = np.zeros_like(priors)
        for rows, columns in places:
            members[rows] = _balanced((priors * likeness)[np.ix_(rows, columns)]) @ np.eye(len(pieces))[columns]
        by_shade = np.where(coloured, _likeness(like_shade, others, members @ same_colour), 0.5)
        likeness = (_likeness(like_look, others, members @ same_kind) + LEAST_LIKENESS) * (by_shade + LEAST_LIKENESS)
    closeness = ((like_look * np.where(coloured[members.argmax(1)], like_shade, 1) * others) @ members) / (
        others @ members + 0.3
    )
    matched = []
    for room, (rows, columns) in zip(rooms, places, strict=True):
        pairs = {rows[r]: columns[c] for r, c in _one_to_one((priors * likeness)[np.ix_(rows, columns)]).items()}
        matches = (
            Match(
                things[row],
                pieces[pairs[row]] if row in pairs else None,
                float(closeness[row, pairs[row]]) if row in pairs else 0,
                float(closeness[row].max()),
            )
            for row in rows
        )
        matched.append(MatchedRoom(room, tuple(matches)))
    return matched


def _prior(sighting: Sighting, piece: Piece) -> float:
    candidate = sighting.candidate
    guess = candidate.kinds[KINDS.index(piece.kind)] + 0.01
    guess *= np.exp(candidate.colours[COLOURS.index(piece.colour)]) + 0.01 if piece.colour else 0.5
    chance = candidate.chance * sigmoid((1 - hex_norm(candidate.foot)) / FOOT_ERROR)
    return float(chance / (1.02 - chance) * guess**NETWORK_WEIGHT)
