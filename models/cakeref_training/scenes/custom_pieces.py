"""Pieces that an owner might use instead of the game's: miniatures, pawns, meeples, cubes, discs and the like."""

from collections.abc import Callable

import numpy as np

from cakeref_training.scenes import pieces
from cakeref_training.scenes.meshes import UPRIGHT, Mesh, ball, join, lathe, limb, pawn, placed, prism, rectangle
from cakeref_training.scenes.pieces import Mould, Paint
from cakeref_training.scenes.random_draws import Array, Rng, about, any_colour, circle, grey, hsv, pick

Shape = Callable[[Rng, Array], Mesh]  # makes one piece in a player's colour


def _trim(rng: Rng) -> Array:
    """The colour of a part that is the same for every player."""
    skin, brown = hsv(rng.uniform(15, 35), rng.uniform(0.2, 0.5), 0.9), hsv(rng.uniform(10, 35), 0.55, 0.3)
    return pick(rng, [grey(rng, 200, 250), grey(rng, 200, 250), grey(rng, 14, 50), grey(rng, 70, 200), skin, brown])


def _on_base(rng: Rng, make: Shape, paint: Array) -> Mesh:
    """The player's colour is on the figure, on the base, or on both."""
    neutral = pick(rng, [grey(rng, 14, 50), grey(rng, 70, 200), grey(rng, 70, 200), _trim(rng)])
    body, base = pick(rng, [(paint, neutral)] * 4 + [(paint, paint), (paint, paint), (_trim(rng), paint)])
    radius, height = rng.uniform(0.18, 0.28), rng.uniform(0.03, 0.1)
    outline = pick(rng, [circle(16), circle(16), circle(16), circle(16), circle(6), circle(4) * 1.1]) * radius
    return join([prism(outline, 0, height, base, rng.uniform(0.3, 2.2)), placed(make(rng, body), None, (0, 0, height))])


def _miniature(rng: Rng, paint: Array) -> Mesh:
    def person(rng: Rng, colour: Array) -> Mesh:
        top, head, thick = rng.uniform(0.5, 0.85), rng.uniform(0.06, 0.12), rng.uniform(0.028, 0.055)
        hip, neck, legs = 0.42 * top, top - 2 * head, colour if rng.random() < 0.75 else _trim(rng)
        parts = [
            ball((0, 0, top - head), head, pick(rng, [colour, _trim(rng), _trim(rng)])),
            limb((0, 0, hip), (0, 0, neck - 0.05), rng.uniform(0.055, 0.11, 2), colour),
        ]
        for side in (-1, 1):
            foot = (side * rng.uniform(0.04, 0.12), rng.normal(0, 0.03), 0.02)
            hand = (side * rng.uniform(0.12, 0.27), rng.normal(0, 0.07), neck + rng.uniform(-0.28, 0.2))
            parts += [limb((side * 0.04, 0, hip), foot, thick, legs), limb((0, 0, neck - 0.05), hand, thick, colour)]
        return join(parts)

    return _on_base(rng, person, paint)


def _flat_figure(rng: Rng, paint: Array) -> Mesh:
    def person(rng: Rng, colour: Array) -> Mesh:
        flat = pieces.figure(rng, colour, rng.uniform(0.3, 2.2))
        if rng.random() < 0.6:
            flat = join([flat, ball((0, 0.87, 0), rng.uniform(0.14, 0.19), _trim(rng))])
        return placed(flat, UPRIGHT @ np.diag([1, 1, rng.uniform(0.8, 1.6)]) * about(rng, 0.68))

    return _on_base(rng, person, paint)


def _pawn(rng: Rng, paint: Array) -> Mesh:
    def turned(rng: Rng, colour: Array) -> Mesh:
        body = placed(pawn(rng, colour), np.eye(3) * rng.uniform(0.7, 1))
        head = ball((0, 0, body[..., 2].max() - 0.08), rng.uniform(0.09, 0.16), _trim(rng))
        return join([body, head]) if rng.random() < 0.4 else body

    return _on_base(rng, turned, paint) if rng.random() < 0.25 else turned(rng, paint)


def _meeple(rng: Rng, paint: Array) -> Mesh:
    right = np.array(
        [(0, 0.2), (0.12, 0), (0.48, 0), (0.26, 0.45), (0.5, 0.52), (0.45, 0.66), (0.17, 0.72), (0.15, 0.95)]
    )
    right *= rng.uniform(0.88, 1.12, right.shape)
    half = rng.uniform(0.1, 0.3)
    flat = prism(np.r_[right, [(0, 1.05)], right[:0:-1] * (-1, 1)], -half, half, paint, rng.uniform(0.2, 1.5))
    return placed(flat, UPRIGHT * rng.uniform(0.42, 0.6))


def _peg(rng: Rng, paint: Array) -> Mesh:
    radius, height, taper = rng.uniform(0.13, 0.23), rng.uniform(0.45, 0.85), pick(rng, [1, 1, 0.6, 0.1])
    body = lathe([(radius, 0), (radius * taper, height), (0, height)], paint, 1, pick(rng, [4, 6, 14, 14]), wrap=True)
    return join([body, ball((0, 0, height), rng.uniform(0.07, 0.13), _trim(rng))]) if rng.random() < 0.4 else body


def _creature(rng: Rng, paint: Array) -> Mesh:
    def lumps(rng: Rng, colour: Array) -> Mesh:
        parts, height = [], 0.0
        for k in range(rng.integers(2, 6)):
            size = rng.uniform(0.06, 0.19, 3) / (1 + k / 4)
            lump = ball((0, 0, 0), size, _trim(rng) if k > 1 else colour)
            block = prism(rectangle(*1.7 * size[:2]), -size[2], size[2], colour)
            parts.append(placed(pick(rng, [lump, block]), None, (*rng.normal(0, 0.035, 2), height + size[2])))
            height += 1.5 * size[2]
        return join(parts)

    return _on_base(rng, lumps, paint) if rng.random() < 0.7 else lumps(rng, paint)


def _cake(rng: Rng, outline: Array, height: float, paint: Array) -> Mesh:
    """A block, which may have icing, a filling and a cherry."""
    trim, gloss = _trim(rng), rng.uniform(0.2, 2.2)
    side, top = pick(rng, [(paint, paint)] * 5 + [(trim, paint), (trim, paint), (paint, trim)])
    parts = [
        prism(outline, 0, height, side, gloss, pick(rng, [0, 0.01, 0.025])),
        prism(outline * 0.97, 0.8 * height, height + 0.005, top, gloss),
    ]
    if rng.random() < 0.3:
        parts.append(prism(outline * 1.02, 0.4 * height, 0.6 * height, _trim(rng)))
    if rng.random() < 0.5:
        cherry = pick(rng, [_trim(rng), _trim(rng), any_colour(rng)]) if top is paint else paint
        parts.append(ball((rng.uniform(0, 0.06), 0, height + 0.03), rng.uniform(0.04, 0.08), cherry))
    return join(parts)


def _wedge(rng: Rng, paint: Array) -> Mesh:
    length, angles = about(rng, 0.46), np.linspace(-1, 1, pick(rng, [2, 5])) * rng.uniform(0.3, 0.6)
    outline = np.r_[[(0, 0)], length * np.c_[np.cos(angles), np.sin(angles)]] - (0.62 * length, 0)
    return _cake(rng, outline, rng.uniform(0.16, 0.42), paint)


def _block(rng: Rng, paint: Array) -> Mesh:
    side = rng.uniform(0.25, 0.42)
    return _cake(rng, rectangle(side, about(rng, side)), side * rng.uniform(0.5, 1.1), paint)


def _disc(rng: Rng, paint: Array) -> Mesh:
    return _cake(rng, circle(pick(rng, [6, 16, 16, 16])) * rng.uniform(0.15, 0.28), rng.uniform(0.06, 0.34), paint)


def _dome(rng: Rng, paint: Array) -> Mesh:
    radius, cup = rng.uniform(0.15, 0.25), pick(rng, [0, 0, rng.uniform(0.1, 0.2)])
    height, gloss = rng.uniform(0.1, 0.3), rng.uniform(0.5, 2.5)
    angles = np.linspace(0, np.pi / 2, 5)
    round_top = np.c_[radius * np.cos(angles), cup + height * np.sin(angles)]
    pointed = lathe([(1.2 * radius, cup), (0, cup + 1.4 * height)], paint, gloss, pick(rng, [3, 4, 6, 12]))
    parts = [pick(rng, [lathe(round_top, paint, gloss), lathe(round_top, paint, gloss), pointed])]
    if cup:
        parts.append(lathe([(0.7 * radius, 0), (radius, cup)], _trim(rng)))
    if rng.random() < 0.35:
        parts.append(ball((0, 0, cup + height + 0.02), rng.uniform(0.04, 0.07), _trim(rng)))
    return join(parts)


MAKERS: dict[str, dict[str, Shape]] = {
    "subject": {
        "miniature": _miniature,
        "flat_figure": _flat_figure,
        "pawn": _pawn,
        "meeple": _meeple,
        "peg": _peg,
        "creature": _creature,
    },
    "cake": {"wedge": _wedge, "block": _block, "disc": _disc, "dome": _dome},
}


def moulds(seed: int, make: Shape, colours: list[Paint], shape: str | None = None) -> list[Mould]:
    """The same piece in each colour."""
    meshes = [make(np.random.default_rng(seed), paint.rgb) for paint in colours]
    low = meshes[0][..., :2][meshes[0][..., 2] < 0.12]
    return [Mould(mesh, 0.92 * float(np.linalg.norm(low, axis=1).max()), shape) for mesh in meshes]


def assorted(rng: Rng, kind: str, colours: list[Paint]) -> list[Mould]:
    """Another shape for each colour, so that one scene teaches many. A few are the game's own."""
    made = []
    for paint in colours:
        shape = pick(rng, [*MAKERS[kind], f"boxed_{kind}"])
        if shape in MAKERS[kind]:
            made += moulds(int(rng.integers(2**32)), MAKERS[kind][shape], [paint], shape)
        else:
            made += pieces.boxed(rng, kind, [paint])
    return made
