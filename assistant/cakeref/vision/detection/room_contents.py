"""Turns possible pieces into the contents of each room, and lists every way in which those may be wrong."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cakeref.reading import Doubt, Piece, RoomReading
from cakeref.rules.parts import CAKES_EACH, PORTALS, SUBJECTS_EACH, Cell, Colour, Token
from cakeref.taught_pieces import TaughtPieces, has_own_figures
from cakeref.vision.detection.colour_classification import classify_colours
from cakeref.vision.detection.cover_detection import COVERED, SLIGHTLY_COVERED, RoomCover, shares_in_view
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.networks import LIKELY, MAX_LOGIT
from cakeref.vision.detection.occlusion import BLIND_SPOT_STEP, blind_spots, half_hidden
from cakeref.vision.detection.piece_detection import PieceCandidate
from cakeref.vision.detection.tile_detection import TileDetection
from cakeref.vision.observation import DetectedPiece
from cakeref_calibration.palette import Palette
from cakeref_calibration.view import hex_norm
from cakeref_models.outputs import COLOURS, KINDS

# Distances from a room's centre, with its outline at 1.
MAX_FOOT_EXTENT = 1.06  # a piece that is further from every room is not in the lab
FOOT_ERROR = 0.03

# What a candidate is.
MIN_KIND_CHANCE = 0.01
MAX_IDENTITIES = 3  # that are considered for one candidate
HALF_HIDDEN_WEIGHT = 0.5  # of the log chances of a colour, if the piece's base is behind another piece
MIN_IDENTITY_CHANCE = 0.15  # with less, the candidate is most like a piece that the box has no more of
USED_UP_FACTOR = 0.45  # the chance of such a candidate is multiplied by this
KNOWN_COLOUR_CHANCE = 0.7  # with less, the doubt about a faint piece names no colour

# The chances of doubts.
MIN_DOUBT = 0.04  # smaller ones are left out
MAX_SURE_DOUBT = 0.25  # from this sum of a room's doubts, a person should check it
MAX_FAINT_CHANCE = 0.49  # of a candidate that was not counted
MAX_HIDDEN_CHANCE = 0.45  # of a piece under cover or in a blind spot
BLIND_SPOT_CHANCE = 0.5  # of a piece in each tile side of a blind spot
BEHIND_PIECES_CHANCE = 0.25  # of an unseen piece, in a room whose free ground is all behind other pieces

# The chances of a tile's rewards.
REWARDS_READ = 0.45  # with less they are reported as unknown
REWARDS_SURE = 0.9
REWARDS_SURE_UNDER_PIECES = 0.98  # half an icon is easily taken for another

MIN_PALE_PIECES = 2  # that show a reflection over all washed-out rooms; one shows it only over its own
# How these look in the real game is a guess, and a game can be followed without them, so they make no room unsure.
OPTIONAL_TOKENS = (*PORTALS, Token.GLADOS)


@dataclass(frozen=True)
class LabContents:
    rooms: dict[Cell, RoomReading]
    pieces: tuple[DetectedPiece, ...]
    covers: dict[Cell, RoomCover]
    doubt: dict[Cell, float]  # the sum of those doubts of each room that another crop might settle
    glare: set[Cell]  # the rooms in which a reflection may hide pieces


@cache
def _piece(kind: str, colour: int) -> Piece:
    if kind == "subject":
        return Piece("subject", Colour(COLOURS[colour]))
    return Piece("cake", Colour(COLOURS[colour])) if kind == "cake" else Piece(Token(kind))


def _count_in_box(piece: Piece) -> int:
    return SUBJECTS_EACH if piece.kind == "subject" else CAKES_EACH if piece.kind == "cake" else 1


def _identities(candidate: PieceCandidate, colours: NDArray[np.float64]) -> list[tuple[Piece, float]]:
    """Which pieces the candidate may be, with their chances, the likeliest first."""
    options: list[tuple[Piece, float]] = []
    for kind, share in zip(KINDS, candidate.kinds.tolist(), strict=True):
        if share > MIN_KIND_CHANCE:
            chances = colours.tolist() if kind in ("subject", "cake") else [1.0]
            options += [(_piece(kind, colour), share * chance) for colour, chance in enumerate(chances)]
    return sorted(options, key=lambda option: -option[1])[:MAX_IDENTITIES]


def _unseen_piece_doubts(chance: float) -> list[Doubt]:
    return [Doubt(None, Piece("subject"), chance), Doubt(None, Piece("cake"), chance)]


def _room_reading(
    tile: TileDetection, cell: Cell, pieces: list[Piece], doubts: list[Doubt], hidden: float, behind_pieces: float
) -> RoomReading:
    """`hidden` and `behind_pieces` are shares of the room."""
    rewards, chance = tile.rewards
    if hidden > SLIGHTLY_COVERED:
        doubts = doubts + _unseen_piece_doubts(min(MAX_HIDDEN_CHANCE, hidden))
    important = [d for d in doubts if any(piece and piece.kind not in OPTIONAL_TOKENS for piece in (d.seen, d.instead))]
    # The referee gets this doubt, but the room stays sure, since nobody would check every crowded room.
    if (behind := BEHIND_PIECES_CHANCE * behind_pieces) > MIN_DOUBT:
        doubts = doubts + _unseen_piece_doubts(behind)
    return RoomReading(
        cell,
        subjects=dict(Counter(sorted(p.colour for p in pieces if p.kind == "subject" and p.colour))),
        cakes=dict(Counter(sorted(p.colour for p in pieces if p.kind == "cake" and p.colour))),
        tokens=frozenset(p.kind for p in pieces if isinstance(p.kind, Token)),
        rewards=rewards if chance > REWARDS_READ else None,
        rewards_sure=chance > (REWARDS_SURE_UNDER_PIECES if pieces else REWARDS_SURE),
        sure=sum(d.chance for d in important) + 1 - tile.present < MAX_SURE_DOUBT,
        covered=hidden > COVERED,
        doubts=tuple(Doubt(d.seen, d.instead, round(float(d.chance), 3)) for d in doubts),
    )


def _blind_spot_chances(fit: LabFit, candidates: Sequence[PieceCandidate]) -> dict[Cell, float]:
    """The chance that a room holds a piece which is wholly hidden behind another."""
    points = [np.zeros((0, 2)), *(blind_spots(fit.view, each) for each in candidates if each.chance > LIKELY)]
    counts = (hex_norm(np.concatenate(points)[:, None] - fit.centres) < 1).sum(0).tolist()
    return {
        Cell(*cell): min(MAX_HIDDEN_CHANCE, count * BLIND_SPOT_STEP * BLIND_SPOT_CHANCE)
        for cell, count in zip(fit.rooms, counts, strict=True)
        if count
    }


def _rooms_under_glare(covers: dict[Cell, RoomCover], palette: Palette, taught: TaughtPieces | None) -> set[Cell]:
    """Glare on the tiles alone hides nothing. It hides pieces only if it makes their dark parts pale too."""
    if not palette.matches_defaults or has_own_figures(taught):
        return set()  # such pieces may be pale anyway
    widespread = sum(cover.pale_pieces for cover in covers.values()) >= MIN_PALE_PIECES
    return {cell for cell, cover in covers.items() if cover.washed_out and (widespread or cover.pale_pieces)}


def assign_to_rooms(
    fit: LabFit,
    candidates: Sequence[PieceCandidate],
    palette: Palette,
    others: Sequence[PieceCandidate] = (),
    taught: TaughtPieces | None = None,
) -> LabContents:
    """Reads the rooms whose tiles the fit has examined. `others` stand elsewhere, and help to decide the colours."""
    cells = [Cell(*cell) for cell in fit.rooms]
    candidates = sorted(candidates, key=lambda candidate: -candidate.chance)
    feet = np.array([candidate.foot for candidate in candidates]).reshape(-1, 2)
    extents = hex_norm(feet[:, None] - fit.centres)
    inside = np.flatnonzero(extents.min(1) < MAX_FOOT_EXTENT)
    candidates, pixels = [candidates[k] for k in inside], fit.view.to_pixels(feet[inside]).round(1).tolist()
    pieces: defaultdict[Cell, list[Piece]] = defaultdict(list)
    doubts: defaultdict[Cell, list[Doubt]] = defaultdict(list)
    used: Counter[Piece] = Counter()
    detected = []
    all_colours = classify_colours([*candidates, *others], palette, taught is not None)[: len(candidates)]
    all_colours **= np.where(half_hidden(fit.view, candidates), HALF_HIDDEN_WEIGHT, 1)[:, None]
    all_colours /= all_colours.sum(1, keepdims=True)
    for candidate, colours, extent, (x, y) in zip(candidates, all_colours, extents[inside], pixels, strict=True):
        nearest, second = extent.argsort()[:2]
        cell, chance = cells[nearest], candidate.chance
        options = [(p, share) for p, share in _identities(candidate, colours) if used[p] < _count_in_box(p)]
        if not options:
            continue
        (piece, share), *alternatives = options
        if share < MIN_IDENTITY_CHANCE:
            chance *= USED_UP_FACTOR
        if chance * share < 1 - chance:  # it is likelier that there is nothing than that there is this very piece
            faint = piece if share > KNOWN_COLOUR_CHANCE or not piece.colour else Piece(piece.kind)
            doubts[cell].append(Doubt(None, faint, min(chance, MAX_FAINT_CHANCE)))
            continue
        used[piece] += 1
        pieces[cell].append(piece)
        in_next_room = 1 / (1 + math.exp(min(MAX_LOGIT, (extent[second] - extent[nearest]) / FOOT_ERROR)))
        doubts[cell].append(Doubt(piece, None, max(1 - chance, in_next_room)))
        doubts[cell] += [Doubt(piece, *alternative) for alternative in alternatives]
        doubts[cells[second]].append(Doubt(None, piece, in_next_room))
        light, a, b = candidate.shade.round(4).tolist()
        detected.append(DetectedPiece(piece, cell, (x, y), round(chance * share, 3), (light, a, b)))
    for cell, chance in _blind_spot_chances(fit, candidates).items():
        doubts[cell] += _unseen_piece_doubts(chance / 2)
    covers = {cell: RoomCover(fit.view, cell, fit.tiles[cell], candidates) for cell in cells if cell in fit.tiles}
    glare = _rooms_under_glare(covers, palette, taught)
    rooms, doubt = {}, {}
    for (cell, cover), in_view in zip(covers.items(), shares_in_view(fit.view, covers), strict=True):
        kept = [each for each in doubts[cell] if each.chance > MIN_DOUBT]
        hidden = max(cover.share, 1 - in_view, COVERED * (cell in glare))
        doubt[cell] = sum(each.chance for each in kept) if hidden <= COVERED else 0
        rooms[cell] = _room_reading(fit.tiles[cell], cell, pieces[cell], kept, hidden, cover.share_behind_pieces)
    return LabContents(rooms, tuple(detected), covers, doubt, glare)
