"""Fits the head: a kernel logistic regression that starts from the networks' own logits.

Its corrections fade with the distance from the examples, so whatever no lesson shows is read as before.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cakeref.taught_pieces import Head, Matrix
from cakeref.vision.detection import networks
from cakeref.vision.detection.networks import LIKELY, sigmoid, softmax
from cakeref.vision.detection.taught_maps import CORRECTED, Floats, Maps, similarities
from cakeref.vision.teaching.distractors import distractor_entries
from cakeref.vision.teaching.lesson_rooms import random_cut
from cakeref.vision.teaching.matching import MatchedRoom
from cakeref.vision.teaching.sightings import MAP_PIXELS, foot_distances
from cakeref_calibration.view import hex_norm
from cakeref_models.outputs import COLOURS, KINDS, SHAPES, CustomOutput

CROPS, MAX_CROPS_EACH = 1000, 32  # in all, and of one room with pieces; an empty room gets a third as many
MAX_EXAMPLES, MAX_CENTRES = 30_000, 400
DISTRACTOR_SHARE, MIN_DISTRACTORS = 0.5, 500  # of the examples from the lessons, and in addition
DISTRACTOR_INTEREST = 0.3  # added to their weight in the draw of the centres
PIECE_WEIGHT = 4  # of a missed piece against a phantom, because the entries on pieces are far fewer
KERNEL_WIDTH = 0.5  # the squared distance at which a similarity falls to 1/e, as a share of the mean one
PENALTY = 0.001  # on the size of the corrections, against the loss of one crop of each room
STEPS, RATE = 200, 0.5
MAX_EMPTY_EXTENT = 0.9  # nearer to its outline, a room may show a piece of the next
PIECE_RADIUS, TOKEN_RADIUS, MARGIN = 1.0, 1.35, 0.6  # in strides, as the networks were trained
MIN_CUSTOM_SHARE = 0.1  # of the pieces of a kind that must look strange, for the custom network to read that kind
_BOXED = [SHAPES.index("boxed_subject"), SHAPES.index("boxed_cake")]


def custom_kinds(rooms: Sequence[MatchedRoom]) -> tuple[str, ...]:
    """The kinds that the room network does not know in this set. It reads the box's own pieces better."""
    strange: dict[str, list[bool]] = {}
    for match in (match for room in rooms for match in room.matches):
        if match.piece:
            kind = KINDS.index(match.piece.kind)
            boxed = kind < len(_BOXED) and match.sighting.look[_BOXED[kind]] ** 2 > LIKELY
            strange.setdefault(KINDS[kind], []).append(match.sighting.ordinary[kind] < LIKELY and not boxed)
    return tuple(kind for kind in KINDS if np.mean(strange.get(kind, 0)) > MIN_CUSTOM_SHARE)


def _targets(matched: MatchedRoom, matrix: np.ndarray) -> Floats:
    """For each entry of a crop's map, 1 or 0 for each kind and colour, and NaN where that is not known."""
    view, known = matched.room.view, [(m.sighting.candidate.foot, m.piece) for m in matched.matches if m.piece]
    targets = np.full((*MAP_PIXELS.shape[:2], len(CORRECTED)), np.nan, np.float32)
    kinds, colours = targets[..., : len(KINDS)], targets[..., len(KINDS) :]
    if not matched.unseen:
        kinds[hex_norm(view.to_plane(MAP_PIXELS @ matrix[:2, :2].T + matrix[:2, 2])) < MAX_EMPTY_EXTENT] = 0
    distances = foot_distances(view, matrix, np.reshape([foot for foot, _ in known], (-1, 2)))
    beyond = [
        each - (PIECE_RADIUS if p.colour else TOKEN_RADIUS) for each, (_, p) in zip(distances, known, strict=True)
    ]
    for gaps in beyond:
        kinds[gaps < MARGIN] = 0
    for gaps, (_, piece) in zip(beyond, known, strict=True):
        kinds[gaps < MARGIN, KINDS.index(piece.kind)] = np.nan
    for gaps, (_, piece) in zip(beyond, known, strict=True):
        kinds[gaps < 0, KINDS.index(piece.kind)] = 1
        if piece.colour:
            colours[gaps < MARGIN] = np.eye(len(COLOURS))[COLOURS.index(piece.colour)]
    return targets


def _examples(
    rng: np.random.Generator, rooms: Sequence[MatchedRoom], crops: int, progress: Callable[[float], None]
) -> tuple[Maps, Floats]:
    """The entries of many crops' maps where the networks see something and the truth is known, and their targets."""
    parts = []
    for number, matched in enumerate(rooms):
        progress(number / len(rooms))
        cuts = [random_cut(rng, matched.room) for _ in range(crops if matched.room.pieces else crops // 3 + 1)]
        maps = Maps.of(np.array([crop for _, crop in cuts]))
        targets = np.array([_targets(matched, matrix) for matrix, _ in cuts])
        used = maps.active() & np.isfinite(targets).any(-1)
        parts.append((maps.room[used], maps.custom[used], targets[used]))
    room, custom, targets = (np.concatenate(each) for each in zip(*parts, strict=True))
    return Maps(room, custom), targets


def _errors(logits: Floats, targets: Floats) -> Floats:
    """The gradient of the cross-entropy."""
    chances = np.c_[sigmoid(logits[:, : len(KINDS)]), softmax(logits[:, len(KINDS) :])]
    errors = np.nan_to_num(chances - targets)
    errors[:, : len(KINDS)] *= np.where(targets[:, : len(KINDS)] == 1, PIECE_WEIGHT, 1)
    return np.asarray(errors, np.float32)


def _descend(inputs: Floats, logits: Floats, targets: Floats, penalty: float) -> Floats:
    """The weights of the inputs that best correct the logits, by Adam."""
    weights, mean, variance = np.zeros((3, inputs.shape[1], logits.shape[1]), np.float32)
    for step in range(1, STEPS + 1):
        gradient = inputs.T @ _errors(logits + inputs @ weights, targets) + penalty * weights
        mean += 0.1 * (gradient - mean)
        variance += 0.02 * (gradient**2 - variance)
        weights -= RATE * (1 - step / STEPS) * mean / (np.sqrt(variance / (1 - 0.98**step)) + 1e-6)
    return weights


def _with_distractors(rng: np.random.Generator, maps: Maps, targets: Floats) -> tuple[Maps, Floats]:
    others = distractor_entries()
    chosen = rng.integers(len(others.room), size=round(DISTRACTOR_SHARE * len(targets)) + MIN_DISTRACTORS)
    neither = np.full((len(chosen), len(CORRECTED)), np.nan, np.float32)
    neither[:, [KINDS.index("subject"), KINDS.index("cake")]] = 0
    both = Maps(np.r_[maps.room, others.room[chosen]], np.r_[maps.custom, others.custom[chosen]])
    return both, np.r_[targets, neither]


def fit_head(rooms: Sequence[MatchedRoom], progress: Callable[[float], None]) -> Head:
    rng, kinds = np.random.default_rng(0), custom_kinds(rooms)
    crops = min(MAX_CROPS_EACH, max(3, round(CROPS / sum(1 if each.room.pieces else 1 / 3 for each in rooms))))
    maps, targets = _examples(rng, rooms, crops, progress)
    chosen = rng.permutation(len(targets))[:MAX_EXAMPLES]
    penalty = PENALTY * crops * (len(chosen) + 1) / (len(targets) + 1)
    maps, targets = _with_distractors(rng, Maps(maps.room[chosen], maps.custom[chosen]), targets[chosen])
    logits, features = maps.combined(kinds)[:, CORRECTED], maps.custom[:, CustomOutput.FEATURES]
    # The centres are drawn mostly from the pieces and from the networks' mistakes.
    interest = 0.02 + np.abs(_errors(logits, targets)).sum(1) + 0.3 * (targets == 1).any(1)
    interest[len(chosen) :] += DISTRACTOR_INTEREST
    drawn = rng.choice(len(targets), min(MAX_CENTRES, len(targets) // 8 + 1), False, interest / interest.sum())
    deviations = features[drawn].std(0)
    scales = Matrix.of((np.ones_like(deviations) / np.sqrt(2 * KERNEL_WIDTH * (deviations**2).sum() + 1e-3))[None])
    features = features * scales.values
    centres = Matrix.of(features[drawn])
    # In this basis the penalty is a plain sum of squares, and the descent is well conditioned.
    sizes, axes = np.linalg.eigh(similarities(centres.values, centres.values))
    basis = axes / np.sqrt(sizes.clip(0) + 1e-3)
    weights = basis @ _descend(similarities(features, centres.values) @ basis, logits, targets, penalty)
    return Head(networks.digest(), kinds, scales, centres, Matrix.of(weights))


def for_tokens_only(head: Head) -> Head:
    """The head without its changes to subjects, cakes and colours."""
    kept = [kind not in ("subject", "cake") for kind in KINDS] + [False] * len(COLOURS)
    return replace(head, weights=Matrix.of(head.weights.values * kept))
