"""The loss of each network. Probabilities are trained with plain cross-entropy, so that they stay calibrated."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as logistic
from torch.nn.functional import cross_entropy, smooth_l1_loss

from cakeref_models.outputs import ICONS, LOG_ERROR_OFFSET, CustomOutput, FinderOutput, RoomOutput, TileOutput

Batch = dict[str, Tensor]


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / (weights.sum() + 1e-3)


def _smooth_l1(guess: Tensor, truth: Tensor) -> Tensor:
    return smooth_l1_loss(guess, truth, reduction="none", beta=0.02).mean(-1)


def _with_spread(error: Tensor, log_spread: Tensor) -> Tensor:
    """The error itself, plus the Laplace likelihood that teaches the network how large to expect it."""
    return error + 0.05 * (error.detach() * torch.exp(-log_spread.clamp(min=-5)) + log_spread.clamp(min=-5))


def finder_loss(out: Tensor, batch: Batch) -> Batch:
    target = batch["target"]
    near, care = target[..., -2], target[..., -1]
    return {
        "centre": (logistic(out[..., FinderOutput.CENTRE], target[..., 0], reduction="none") * care).sum()
        / (near.sum() + 1),
        "offset": _mean(_smooth_l1(out[..., FinderOutput.OFFSET], target[..., FinderOutput.OFFSET]), near),
        "axes": 5
        * _mean(_smooth_l1(out[..., FinderOutput.SCALE :], target[..., FinderOutput.SCALE : FinderOutput.WIDTH]), near),
    }


def tile_loss(out: Tensor, batch: Batch) -> Batch:
    present, mirrored, covered = batch["flags"].T
    icons = cross_entropy(
        out[:, TileOutput.FACE].reshape(-1, len(ICONS)), batch["face"].ravel(), ignore_index=-1, reduction="none"
    )
    error = _smooth_l1(out[:, TileOutput.POSE], batch["pose"] * TileOutput.POSE_GAIN)
    return {
        "present": 2 * logistic(out[:, TileOutput.PRESENT], present),
        "mirrored": 0.3 * _mean(logistic(out[:, TileOutput.MIRRORED], mirrored, reduction="none"), present),
        "covered": 2
        * _mean(logistic(out[:, TileOutput.COVERED], covered.clamp(min=0), reduction="none"), covered >= 0),
        "pose": 3 * _mean(_with_spread(error, out[:, TileOutput.LOG_ERROR] - LOG_ERROR_OFFSET), present),
        "face": 1.5 * _mean(icons, batch["face"].ravel() >= 0),
    }


def wall_loss(out: Tensor, batch: Batch) -> Batch:
    return {"icons": cross_entropy(out.reshape(-1, len(ICONS)), batch["icons"].ravel())}


def room_loss(out: Tensor, batch: Batch) -> Batch:
    kind = (logistic(out[..., RoomOutput.KIND], batch["kind"], reduction="none") * batch["care"]).sum() / (
        10 * len(out)
    )
    near = batch["detail"][..., 2] > 0
    out, detail, colour = out[near], batch["detail"][near], batch["colour"][near]
    weight = detail[:, 2]
    shade = _with_spread(
        _smooth_l1(out[:, RoomOutput.SHADE], detail[:, 3:6]), out[:, RoomOutput.LOG_ERROR] - LOG_ERROR_OFFSET
    )
    return {
        "kind": kind,
        "offset": 0.7 * _mean(_smooth_l1(out[:, RoomOutput.OFFSET], detail[:, :2]), weight),
        "colour": 0.8
        * _mean(
            cross_entropy(out[:, RoomOutput.COLOUR], colour, ignore_index=-1, reduction="none"), weight * (colour >= 0)
        ),
        "shade": 2 * _mean(shade, weight * detail[:, 6]),
    }


def custom_loss(out: Tensor, batch: Batch) -> Batch:
    known = (batch["detail"][..., 2] > 0) & (batch["shape"] >= 0)
    shape = cross_entropy(out[known][:, CustomOutput.SHAPE], batch["shape"][known], reduction="none")
    return room_loss(out, batch) | {"shape": 0.5 * _mean(shape, batch["detail"][known][:, 2])}
