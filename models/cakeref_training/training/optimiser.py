"""Muon for the hidden layers, which learns in fewer steps than Adam; Adam for the rest."""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM, DECAY = 0.95, 0.05
HAS_BFLOAT16 = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps. PyTorch's own Muon always takes them in bfloat16, which most processors only emulate."""
    tall = len(matrix) > matrix.shape[1]
    wide = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    wide = wide.bfloat16() if HAS_BFLOAT16 else wide
    for _ in range(4):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide.T if tall else wide


class MuonOptimiser:
    def __init__(self, network: nn.Module) -> None:
        self.hidden = [
            p for name, p in network.named_parameters() if p.ndim > 1 and p.shape[1] > 3 and "head" not in name
        ]
        self.velocities = [torch.zeros_like(weight) for weight in self.hidden]
        rest = [p for p in network.parameters() if all(p is not weight for weight in self.hidden)]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, velocity in zip(self.hidden, self.velocities, strict=True):
            velocity.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonalised(weight.grad.lerp(velocity, MOMENTUM).flatten(1))
            # Scaled to the size of Adam's updates, so that one learning rate serves both.
            weight.mul_(1 - rate * DECAY).sub_(
                update.reshape(weight.shape), alpha=rate * 0.2 * max(update.shape) ** 0.5
            )
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()

    def state(self) -> dict[str, Any]:
        return {"velocities": self.velocities, "adam": self.adam.state_dict()}

    def load(self, state: dict[str, Any]) -> None:
        self.velocities = state["velocities"]
        self.adam.load_state_dict(state["adam"])
