"""The training loop. It keeps a checkpoint, and goes on from it when run again."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from assistant.vision import crops
from models import labels
from models.scenes.chance import Array, Rng, pick
from models.training import examples, losses, networks
from models.training.examples import Example, Shot
from models.training.losses import Batch
from models.training.owners import reconciled

OWNERS_SHARE = 0.25
COOLING = 0.55  # the last share of the steps, over which the learning rate falls to nothing


@dataclass(frozen=True)
class Course:
    network: Callable[[], nn.Module]
    cut: Callable[[Rng, Shot], Iterator[Example]]
    prepare: Callable[[Array], Array]
    loss: Callable[[Tensor, Batch], Batch]
    batch: int
    rate: float
    steps: int


def _floats(pictures: Array) -> Array:
    return pictures.astype(np.float32)


COURSES = {
    "finder": Course(networks.FinderNet, examples.finder_examples, _floats, losses.finder_loss, 24, 3e-3, 4800),
    "tile": Course(networks.TileNet, examples.tile_examples, crops.tile_input, losses.tile_loss, 96, 3e-3, 18000),
    "room": Course(networks.RoomNet, examples.room_examples, crops.room_input, losses.room_loss, 32, 3e-3, 20000),
}


def draw_batches(rng: Rng, course: Course, scenes: Path, owners: list[Path]) -> Iterator[Batch]:
    pool: list[Example] = []
    while True:
        # Listed afresh each time round, so that scenes can be rendered while training runs.
        paths = sorted(scenes.glob("*.json"))
        if not paths:
            raise ValueError(f"{scenes} holds no labelled pictures.")
        for index in rng.permutation(len(paths)):
            owned = bool(owners) and rng.random() < OWNERS_SHARE
            image, label = labels.load(pick(rng, owners) if owned else paths[index])
            pool += course.cut(rng, Shot.of(rng, image, reconciled(label) if course is COURSES["room"] else label))
            while len(pool) > 25 * course.batch:
                drawn = [pool.pop(int(rng.integers(len(pool)))) for _ in range(course.batch)]
                batch = {key: np.stack([example[key] for example in drawn]) for key in drawn[0]}
                batch["image"] = course.prepare(batch["image"])
                yield {key: torch.from_numpy(value) for key, value in batch.items()}


class Optimiser:
    """Muon for the hidden layers, which learns in fewer steps than Adam; Adam for the rest."""

    def __init__(self, network: nn.Module) -> None:
        weights = [p for name, p in network.named_parameters() if p.ndim > 1 and p.shape[1] > 3 and "head" not in name]
        # Muon takes matrices only, so it gets flat views that share the kernels' memory.
        self.pairs = [(p, self._flat(p.detach())) for p in weights]
        rest = [p for p in network.parameters() if all(p is not w for w in weights)]
        self.parts = [
            torch.optim.Muon(
                [flat for _, flat in self.pairs], weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True),
        ]

    @staticmethod
    def _flat(kernel: Tensor) -> Tensor:
        return kernel.permute(0, 2, 3, 1).reshape(len(kernel), -1) if kernel.ndim == 4 else kernel

    def step(self, rate: float) -> None:
        for kernel, flat in self.pairs:
            flat.grad = None if kernel.grad is None else self._flat(kernel.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def train(name: str, scenes: Path, checkpoint: Path, steps: int, owners: list[Path], imagenet: bool = True) -> None:
    course, step = COURSES[name], 0
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network = course.network()
    if imagenet and isinstance(network, networks.RoomNet) and not checkpoint.exists():
        network.start_from_imagenet()
    network.to(memory_format=torch.channels_last)
    optimiser = Optimiser(network)
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        for part, state in zip(optimiser.parts, saved["optimiser"], strict=True):
            part.load_state_dict(state)
        step = saved["step"]
    batches = draw_batches(np.random.default_rng(step), course, scenes, owners)
    halved = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    sums: Counter[str] = Counter()
    while step < steps:
        batch = next(batches)
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            out = network(batch["image"])
        parts = course.loss(out, batch)
        network.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5, foreach=True)
        optimiser.step(course.rate * min((step + 1) / 60, 1, (steps - step) / (COOLING * steps)))
        step += 1
        sums.update({key: value.item() for key, value in parts.items()}, steps=1)
        if step % 200 == 0 or step == steps:
            count = sums.pop("steps")
            means = " ".join(f"{key} {total / count:.4f}" for key, total in sums.items())
            print(
                f"{time.strftime('%H:%M:%S')} {name} {step}/{steps} {means} cpu {time.process_time():.0f} s",
                file=sys.stderr,
            )
            sums.clear()
            state = {
                "network": network.state_dict(),
                "optimiser": [p.state_dict() for p in optimiser.parts],
                "step": step,
            }
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
