"""Turns spotted pieces into each room's contents, with every doubt spelled out."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cakeref.reading import Doubt, Piece, RoomReading
from cakeref.rules.parts import Cell, Colour, Token
from cakeref.vision.detection.colour_classification import name_colours
from cakeref.vision.detection.cover import COVERED, TOUCHED, Cover, shares_in_view
from cakeref.vision.detection.lab_detection import LabFit
from cakeref.vision.detection.occlusion import STEP, blind_spots, half_hidden
from cakeref.vision.detection.piece_detection import Detection
from cakeref.vision.detection.tile_detection import TileDetection
from cakeref.vision.sight import Sighting
from cakeref_calibration.palette import Palette
from cakeref_calibration.view import Points, reach
from cakeref_models.heads import COLOURS, KINDS

IN_THE_BOX = 8  # subjects, and cakes, of one colour
WORTH_NOTING = 0.04
UNSURE = 0.25  # the summed chance of a room's doubts at which a person should look
BORDER = 0.03  # a foot point's error, in reaches
LURKING = 0.5  # the chance of a piece in each tile side of a blind spot
BEHIND_PIECES = 0.25  # the chance of an unseen piece in a room whose free ground is all behind others
HALF_HIDDEN = 0.5  # what the evidence for a colour is worth where the base is behind another piece
REWARDS_READ, REWARDS_SURE = 0.45, 0.9
REWARDS_SURE_UNDER_PIECES = 0.98  # half an icon is easily taken for another
UNSEEN_TOKENS = (Token.ORANGE_PORTAL, Token.BLUE_PORTAL, Token.GLADOS)  # their look is a guess, and play does without


@cache
def _piece(kind: str, colour: int) -> Piece:
    if kind == "subject":
        return Piece("subject", Colour(COLOURS[colour]))
    return Piece("cake", Colour(COLOURS[colour])) if kind == "cake" else Piece(Token(kind))


def _readings_of(spot: Detection, colours: Points) -> list[tuple[Piece, float]]:
    """What the spot may be, likeliest first."""
    shares: list[tuple[Piece, float]] = []
    for kind, share in zip(KINDS, spot.kinds.tolist(), strict=True):
        if share > 0.01:
            chances = colours.tolist() if kind in ("subject", "cake") else [1.0]
            shares += [(_piece(kind, colour), share * chance) for colour, chance in enumerate(chances)]
    return sorted(shares, key=lambda option: -option[1])[:3]


@dataclass(frozen=True)
class Contents:
    rooms: dict[Cell, RoomReading]
    sightings: tuple[Sighting, ...]
    covers: dict[Cell, Cover]
    doubt: dict[Cell, float]  # how much of it another look might settle
    glare: set[Cell]  # the rooms whose pieces it may hide


def _room(
    look: TileDetection, cell: Cell, pieces: list[Piece], doubts: list[Doubt], hidden: float, blind: float
) -> RoomReading:
    rewards, chance = look.rewards
    if hidden > TOUCHED:
        unseen = min(0.45, hidden)
        doubts = [*doubts, Doubt(None, Piece("subject"), unseen), Doubt(None, Piece("cake"), unseen)]
    weighty = [d for d in doubts if any(piece and piece.kind not in UNSEEN_TOKENS for piece in (d.seen, d.instead))]
    if (behind := BEHIND_PIECES * blind) > WORTH_NOTING:  # for the referee; nobody would check every crowded room
        doubts = [*doubts, Doubt(None, Piece("subject"), behind), Doubt(None, Piece("cake"), behind)]
    return RoomReading(
        cell,
        subjects=dict(Counter(sorted(p.colour for p in pieces if p.kind == "subject" and p.colour))),
        cakes=dict(Counter(sorted(p.colour for p in pieces if p.kind == "cake" and p.colour))),
        tokens=frozenset(p.kind for p in pieces if isinstance(p.kind, Token)),
        rewards=rewards if chance > REWARDS_READ else None,
        rewards_sure=chance > (REWARDS_SURE_UNDER_PIECES if pieces else REWARDS_SURE),
        sure=sum(d.chance for d in weighty) + 1 - look.present < UNSURE,
        covered=hidden > COVERED,
        doubts=tuple(Doubt(d.seen, d.instead, round(float(d.chance), 3)) for d in doubts),
    )


def _lurking(survey: LabFit, spots: Sequence[Detection]) -> dict[Cell, float]:
    """The chance that a room holds a piece which is wholly hidden."""
    blind = np.concatenate([np.zeros((0, 2)), *(blind_spots(survey.view, spot) for spot in spots if spot.chance > 0.5)])
    steps = (reach(blind[:, None] - survey.centres) < 1).sum(0).tolist()
    return {Cell(*place): min(0.45, n * STEP * LURKING) for place, n in zip(survey.rooms, steps, strict=True) if n}


def fill_rooms(
    survey: LabFit, spots: Sequence[Detection], palette: Palette, others: Sequence[Detection] = ()
) -> Contents:
    """Reads the rooms that the survey has looked at. `others` stand elsewhere, and help to name the colours."""
    cells, centres = [Cell(*place) for place in survey.rooms], survey.centres
    spots = sorted(spots, key=lambda spot: -spot.chance)
    points = np.array([spot.at for spot in spots]).reshape(-1, 2)
    all_reaches = reach(points[:, None] - centres)
    inside = np.flatnonzero(all_reaches.min(1) < 1.06)
    spots, feet = [spots[k] for k in inside], survey.view.to_pixels(points[inside]).round(1).tolist()
    pieces: defaultdict[Cell, list[Piece]] = defaultdict(list)
    doubts: defaultdict[Cell, list[Doubt]] = defaultdict(list)
    used: Counter[Piece] = Counter()
    sightings = []
    named = name_colours([*spots, *others], palette)[: len(spots)]
    named **= np.where(half_hidden(survey.view, spots), HALF_HIDDEN, 1)[:, None]
    named /= named.sum(1, keepdims=True)
    for spot, colours, reaches, (x, y) in zip(spots, named, all_reaches[inside], feet, strict=True):
        nearest, second = reaches.argsort()[:2]
        cell, chance = cells[nearest], spot.chance
        options = [(p, share) for p, share in _readings_of(spot, colours) if used[p] < (IN_THE_BOX if p.colour else 1)]
        if not options:
            continue
        (piece, share), *rivals = options
        if share < 0.15:  # most like something that the box has no more of
            chance *= 0.45
        if chance * share < 1 - chance:  # nothing at all is likelier than just this piece
            doubts[cell].append(
                Doubt(None, piece if share > 0.7 or not piece.colour else Piece(piece.kind), min(chance, 0.49))
            )
            continue
        used[piece] += 1
        pieces[cell].append(piece)
        across = 1 / (1 + math.exp(min(30, (reaches[second] - reaches[nearest]) / BORDER)))
        doubts[cell] += [Doubt(piece, None, max(1 - chance, across)), *(Doubt(piece, *rival) for rival in rivals)]
        doubts[cells[second]].append(Doubt(None, piece, across))
        light, a, b = spot.shade.round(4).tolist()
        sightings.append(Sighting(piece, cell, (x, y), round(chance * share, 3), (light, a, b)))
    for cell, chance in _lurking(survey, spots).items():
        doubts[cell] += [Doubt(None, Piece("subject"), chance / 2), Doubt(None, Piece("cake"), chance / 2)]
    covers = {cell: Cover(survey.view, cell, survey.looks[cell], spots) for cell in cells if cell in survey.looks}
    # Glare on the tiles alone hides nothing. Where it pales the pieces too, it lies over them.
    pale = sum(cover.pale_pieces for cover in covers.values()) if palette.looks_boxed else 0
    glare = {cell for cell, cover in covers.items() if cover.washed_out and pale and (pale > 1 or cover.pale_pieces)}
    rooms, doubt = {}, {}
    for (cell, cover), shown in zip(covers.items(), shares_in_view(survey.view, covers), strict=True):
        noted = [each for each in doubts[cell] if each.chance > WORTH_NOTING]
        hidden = max(cover.share, 1 - shown, COVERED * (cell in glare))
        doubt[cell] = sum(each.chance for each in noted) if hidden <= COVERED else 0
        rooms[cell] = _room(survey.looks[cell], cell, pieces[cell], noted, hidden, cover.blind)
    return Contents(rooms, tuple(sightings), covers, doubt, glare)
