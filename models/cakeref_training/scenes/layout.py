"""What stands where on a table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from cakeref.rules import Cell, Colour
from cakeref.rules.layout import start_shape
from cakeref.rules.parts import ROWS, START_SUBJECTS
from cakeref_calibration.view import hex_norm, plane_point
from cakeref_training.scenes import pieces, props
from cakeref_training.scenes.meshes import Mesh, placed, spin
from cakeref_training.scenes.pieces import Mould, Paint
from cakeref_training.scenes.random_draws import Array, Rng, circle, pick, turn
from cakeref_training.scenes.small_things import small_thing
from cakeref_training.scenes.tiles import PrintedIcons, random_face

TOKEN_CHANCES = {"turret": 0.08, "cube": 0.08, "glados": 0.08, "orange_portal": 0.06, "blue_portal": 0.06}
TALL = ("turret", "cube", "glados")
FOREIGN = ("hand", "clutter")
FALL_CHANCES = {"subject": 1, "cake": 0.3, "turret": 0.5, "glados": 0.3}  # how easily each kind falls over

Moulds = Callable[[Rng, str, list[Paint]], list[Mould]]  # makes the subjects or the cakes, one for each colour


@dataclass(frozen=True)
class TableObject:
    """A piece, a hand or some clutter on the table."""

    kind: str  # a piece's kind, or one of FOREIGN
    mesh: Mesh
    at: Array
    radius: float
    cell: Cell | None = None
    paint: Paint | None = None
    fallen: bool = False
    shape: str | None = None


@dataclass
class TableLayout:
    faces: dict[Cell, PrintedIcons]
    objects: list[TableObject] = field(default_factory=list)

    @property
    def centres(self) -> Array:
        return np.array([plane_point(cell) for cell in self.faces])

    def beside(self, rng: Rng, gap: float, spread: float) -> Array:
        """A spot at least `gap` outside the lab, and mostly within `spread` more."""
        centres, heading = self.centres, rng.uniform(0, 2 * np.pi)
        step, spot = 0.15 * np.array([np.cos(heading), np.sin(heading)]), pick(rng, list(centres)).copy()
        while np.linalg.norm(centres - spot, axis=1).min() < 1.05 + gap:
            spot += step
        return np.asarray(spot + step / 0.15 * rng.uniform(0, spread))


def lab_shape(rng: Rng, turns: int) -> list[Cell]:
    """The rooms after so many recyclings."""
    start = sorted(start_shape(pick(rng, [-1, 1])))
    rows = [[cell.x - start[0].x for cell in start if cell.row == row] for row in ROWS]
    for _ in range(turns):
        source, target = rng.integers(len(ROWS), size=2)
        touches = any(abs(rows[target][0] - 2 - rows[r][0]) <= 3 for r in ROWS if r != target)
        if (
            len(rows[source]) > 2
            and len(rows[target]) < 8
            and touches
            and rows[source][-1] >= max(r[-1] for r in rows) - 3
        ):
            rows[source].pop()
            rows[target].insert(0, rows[target][0] - 2)
    return [Cell(row, x) for row, xs in enumerate(rows) for x in xs]


class PiecePlacer:
    """Puts one copy of the game's pieces on a table without letting them overlap."""

    def __init__(self, rng: Rng, table: TableLayout, colours: list[Paint], clumsiness: float, moulds: Moulds) -> None:
        self.rng, self.table, self.colours = rng, table, colours
        self.moulds = {kind: moulds(rng, kind, colours) for kind in ("subject", "cake")}
        self.tokens: dict[str, Mould] = {}
        self.limit = rng.uniform(0.72, 0.92)  # how near a room's edge these players put things
        self.clumsiness = clumsiness  # the share of subjects that they knock over

    def _token(self, kind: str) -> Mould:
        mould = self.tokens.get(kind) or Mould(*pieces.token(self.rng, kind))
        if kind in ("turret", "cube"):  # the others' looks are unknown, so each one placed is another guess
            self.tokens[kind] = mould
        return mould

    def put(self, kind: str, colour: int | None, around: Array, cell: Cell | None, spread: float = 1) -> None:
        rng = self.rng
        mould = self._token(kind) if colour is None else self.moulds[kind][colour]
        mesh, radius, paint = mould.mesh, mould.radius, None if colour is None else self.colours[colour]
        if fallen := rng.random() < (self.clumsiness if cell else 0.2) * FALL_CHANCES.get(kind, 0):
            mesh, radius = pieces.toppled(rng, mesh), radius * 1.4
        if (at := self._free_spot(radius, around, cell, spread)) is not None:
            self._stand(TableObject(kind, mesh, at, radius, cell, paint, fallen, mould.shape))

    def _free_spot(self, radius: float, around: Array, cell: Cell | None, spread: float) -> Array | None:
        spots = around + self.rng.uniform(-spread, spread, (120, 2))
        if cell:
            spots = spots[hex_norm(spots - plane_point(cell)) < min(self.limit, 1.12 - (radius or 0.45))]
        else:
            spots = spots[hex_norm(spots[:, None] - self.table.centres).min(1) > 1.12 + radius]
        for other in self.table.objects:
            if other.radius and radius and abs(other.at - around).max() < spread + 2:
                spots = spots[np.linalg.norm(spots - other.at, axis=1) > radius + other.radius]
        return spots[0] if len(spots) else None

    def _stand(self, thing: TableObject) -> None:
        """Adds a thing whose mesh is still at the origin."""
        mesh = placed(thing.mesh, spin(self.rng.uniform(0, 2 * np.pi)), (*thing.at, 0))
        self.table.objects.append(replace(thing, mesh=mesh))

    def drop_small_thing(self) -> None:
        cell = pick(self.rng, list(self.table.faces))
        mesh, radius = small_thing(self.rng, [paint.rgb for paint in self.colours])
        if (at := self._free_spot(radius, plane_point(cell), cell, 1)) is not None:
            self._stand(TableObject("clutter", mesh, at, radius, cell))

    def start(self, players: list[int]) -> None:
        """Sets up the start position. Eight subjects only just fit a room, so they stand in a ring around one."""
        for row, each in enumerate(START_SUBJECTS):
            cell = min(cell for cell in self.table.faces if cell[0] == row)
            colours = self.rng.permutation(players * each)
            ring = circle(len(colours) - 1) @ turn(self.rng.uniform(0, 2 * np.pi)) * self.rng.uniform(0.6, 0.7)
            for colour, spot in zip(colours, [np.zeros(2), *ring], strict=True):
                at = plane_point(cell) + spot + self.rng.uniform(-0.04, 0.04, 2)
                mould, paint = self.moulds["subject"][colour], self.colours[colour]
                self._stand(TableObject("subject", mould.mesh, at, mould.radius, cell, paint, shape=mould.shape))

    def play(self, players: list[int], natural: bool) -> None:
        """Sets up a game in play. Unless `natural`, it has more pieces than the box, so rare ones are seen often."""
        rng, cells = self.rng, list(self.table.faces)
        for kind, chance in TOKEN_CHANCES.items():
            for _ in range(rng.binomial(1, 0.45) if natural else rng.binomial(len(cells), chance)):
                cell = pick(rng, cells)
                self.put(kind, None, plane_point(cell), cell)
        crowding, most = rng.dirichlet(np.full(len(cells), 1.6)), pick(rng, [6, 9])
        if not natural and rng.random() < 0.3:  # Players gather in a few rooms.
            crowding = rng.dirichlet(np.full(len(cells), 0.45))
        for colour in players:
            for kind in ("subject", "cake"):
                for _ in range(rng.integers(kind == "subject", 7) if natural else rng.integers(2, most)):
                    cell = cells[rng.choice(len(cells), p=crowding)]
                    self.put(kind, colour, plane_point(cell), cell)
        if not natural and rng.random() < 0.6:
            self.crowd_tall_pieces(players)

    def crowd_tall_pieces(self, players: list[int]) -> None:
        """Adds pieces next to the tall ones. Chance alone gives too few half-hidden pieces to learn from."""
        for tall in [thing for thing in self.table.objects if thing.kind in TALL]:
            for _ in range(self.rng.integers(0, 5)):
                at = tall.at + turn(self.rng.uniform(0, 2 * np.pi)) @ (0, tall.radius + self.rng.uniform(0.2, 0.6))
                cell = list(self.table.faces)[hex_norm(at - self.table.centres).argmin()]
                self.put(pick(self.rng, ["subject", "subject", "cake"]), pick(self.rng, players), at, cell, 0.2)

    def supplies(self, players: list[int]) -> None:
        for colour in players:
            heap = self.table.beside(self.rng, 0.5, 2.5)
            for _ in range(self.rng.integers(0, 8)):
                self.put(pick(self.rng, ["subject", "cake"]), colour, heap, None)
        if self.rng.random() < 0.4:
            self.put(pick(self.rng, list(TOKEN_CHANCES)), None, self.table.beside(self.rng, 0.5, 2), None)


def add_hand(rng: Rng, table: TableLayout) -> None:
    at = pick(rng, list(table.centres)) + rng.normal(0, 1.7, 2)
    inward = table.centres.mean(0) - at
    heading = np.arctan2(inward[1], inward[0]) + rng.normal(0, 0.9)
    mesh = placed(props.hand(rng), spin(heading), (*at, rng.uniform(0.5, 2)))
    table.objects.append(TableObject("hand", mesh, at, 0))


def add_clutter(rng: Rng, table: TableLayout, anywhere: bool) -> None:
    mesh, radius = props.clutter(rng)
    at = pick(rng, list(table.centres)) + rng.normal(0, 1, 2) if anywhere else table.beside(rng, radius * 2.2 + 0.3, 2)
    table.objects.append(TableObject("clutter", placed(mesh, spin(rng.uniform(0, np.pi)), (*at, 0)), at, radius))


def add_cover(rng: Rng, table: TableLayout) -> None:
    """Puts a mug, a card or a pen on the lab, in place of the pieces that stood there."""
    make = pick(rng, [props.mug, props.mug, props.card, props.card, props.pen])
    (mesh, radius), at = make(rng), pick(rng, list(table.centres)) + rng.normal(0, 0.5, 2)
    mesh = placed(mesh, spin(rng.uniform(0, 2 * np.pi)), (*at, 0))
    outline = cv2.convexHull(mesh[..., :2].reshape(-1, 2).copy())
    table.objects = [
        thing for thing in table.objects if cv2.pointPolygonTest(outline, thing.at.tolist(), True) < -0.7 * thing.radius
    ]
    table.objects.append(TableObject("clutter", mesh, at, radius))


def set_table(
    rng: Rng,
    colours: list[Paint],
    start: bool,
    natural: bool,
    clumsiness: float = 0,
    small_things: int = 0,
    moulds: Moulds = pieces.boxed,
) -> TableLayout:
    table = TableLayout({cell: random_face(rng) for cell in lab_shape(rng, 0 if start else int(rng.integers(0, 25)))})
    placer = PiecePlacer(rng, table, colours, clumsiness, moulds)
    most = len(Colour)
    players = rng.permutation(most)[: rng.integers(2, most + 1) if natural and colours[0].name else most].tolist()
    if start:
        placer.start(players)
    else:
        placer.play(players, natural)
    for _ in range(small_things):
        placer.drop_small_thing()
    placer.supplies(players)
    for _ in range(rng.poisson(0.8)):
        add_clutter(rng, table, anywhere=False)
    return table
