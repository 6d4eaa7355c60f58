"""One copy of the game: its pieces, and where each stands in the lab or beside it."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cakeref.reading import Piece
from cakeref.rules import Cell, Colour, Room, Token
from cakeref.rules.parts import CAKES_EACH, SUBJECTS_EACH
from cakeref_calibration.view import hex_norm
from cakeref_models.outputs import COLOURS
from cakeref_training.evenings.timeline import MIDDLE, Evening, TableState
from cakeref_training.evenings.touches import pieces_in
from cakeref_training.scenes import pieces
from cakeref_training.scenes.meshes import Mesh, placed, spin
from cakeref_training.scenes.random_draws import Array, Rng, circle, turn

CROWD = 7  # so many subjects fit a room only in a ring around one
HEAPS = np.array([(x, y) for y in (-4.5, 4.7) for x in (-5.2, 0, 5.2)])  # from the middle of the lab


class PlacedPiece(NamedTuple):
    piece: Piece
    offset: Array  # from the centre of its room or heap
    angle: float


class Box:
    """A piece stays where it was put until its room loses one of its kind."""

    def __init__(self, rng: Rng, evening: Evening) -> None:
        self.rng, self.evening = rng, evening
        self.paints = pieces.paints(rng, repainted=False)
        self.moulds = {Piece(token): pieces.token(rng, token) for token in Token}
        for colour, mesh in zip(COLOURS, (moulds := pieces.subjects(rng, self.paints))[0], strict=True):
            self.moulds[Piece("subject", Colour(colour))] = (mesh, moulds[1])
        for colour, mesh in zip(COLOURS, (moulds := pieces.cakes(rng, self.paints))[0], strict=True):
            self.moulds[Piece("cake", Colour(colour))] = (mesh, moulds[1])
        self.heaps = MIDDLE + rng.permutation(HEAPS) + rng.uniform(-1, 1, HEAPS.shape) * (0.8, 0.15)
        self.rooms: dict[Cell, list[PlacedPiece]] = {}
        self.supplies: list[list[PlacedPiece]] = [[] for _ in self.heaps]

    def set_out(self, state: TableState) -> None:
        self.rooms = {cell: self._in_room(self.rooms.get(cell, []), room) for cell, room in sorted(state.lab.items())}
        heaps = zip(self.supplies, self._beside_the_lab(state), strict=False)
        self.supplies = [self._arranged(before, wanted, 1.5) for before, wanted in heaps]

    def meshes(self, state: TableState) -> list[Mesh]:
        places = [*state.places(list(self.rooms)), *self.heaps]
        return [
            placed(self.moulds[piece][0], spin(angle), (*(place + offset), 0))
            for place, standing in zip(places, [*self.rooms.values(), *self.supplies], strict=False)
            for piece, offset, angle in standing
        ]

    def free_spot(self, standing: list[PlacedPiece], radius: float, size: float = 1) -> Array:
        """The first spot tried that touches nothing, or else the one that overlaps least. Flat things have radius 0."""
        spots = self.rng.uniform(-size, size, (400, 2))
        spots = spots[hex_norm(spots) < size * min(0.8, 1.1 - (radius or 0.45))]
        solid = [(other.offset, self.moulds[other.piece][1]) for other in standing]
        gaps = [np.linalg.norm(spots - at, axis=1) - radius - other for at, other in solid if radius and other]
        return np.asarray(spots[np.min([np.full(len(spots), 0.03), *gaps], axis=0).argmax()])

    def _beside_the_lab(self, state: TableState) -> list[list[Piece]]:
        """Each player's supply, the tokens that are not in play, and the burnt cakes."""
        game = next((t.game for t in reversed(self.evening.turns) if t.time < state.time), self.evening.start)
        lab = state.lab
        supplies = [
            [Piece("subject", colour)] * (SUBJECTS_EACH - lab.subjects(colour))
            + [Piece("cake", colour)] * (CAKES_EACH - lab.cakes(colour) - game.player(colour).burnt)
            for colour in game.colours
        ]
        burnt = [Piece("cake", player.colour) for player in game.players for _ in range(player.burnt)]
        return [*supplies, [Piece(token) for token in Token if lab.find(token) is None], burnt]

    def _in_room(self, before: list[PlacedPiece], room: Room) -> list[PlacedPiece]:
        wanted = pieces_in(room)
        if before or len(wanted) < CROWD:
            return self._arranged(before, wanted, 1)
        spots = self.rng.permutation([(0, 0), *circle(len(wanted) - 1) @ turn(self.rng.uniform(0, np.pi)) * 0.64])
        return [PlacedPiece(*pair, self.rng.uniform(0, 2 * np.pi)) for pair in zip(wanted, spots, strict=True)]

    def _arranged(self, before: list[PlacedPiece], wanted: list[Piece], size: float) -> list[PlacedPiece]:
        missing, standing = Counter(wanted), []
        for old in before:
            if missing[old.piece]:
                missing[old.piece] -= 1
                standing.append(old)
        for piece in missing.elements():
            spot = self.free_spot(standing, self.moulds[piece][1], size)
            standing.append(PlacedPiece(piece, spot, self.rng.uniform(0, 2 * np.pi)))
        return standing
