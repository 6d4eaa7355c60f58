"""The training loop. It keeps a checkpoint, and resumes from it when run again."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset

from cakeref.vision.detection import crops
from cakeref_training import labels
from cakeref_training.scenes.random_draws import Array, Rng, pick
from cakeref_training.training import examples, losses, networks
from cakeref_training.training.examples import AugmentedPicture, Example
from cakeref_training.training.exported_pictures import reconciled
from cakeref_training.training.losses import Batch
from cakeref_training.training.mining import HardExampleMiner
from cakeref_training.training.optimiser import HAS_BFLOAT16, MuonOptimiser
from cakeref_training.training.restore import restore

OWNERS_SHARE = 0.25
DECAY_SHARE = 0.55  # the last share of the steps, over which the learning rate falls to nothing
FINE_TUNING_RATE = 0.2  # the share of the learning rate that is used on weights that are already trained


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], nn.Module]
    cut: Callable[[Rng, AugmentedPicture], Iterator[Example]]
    prepare: Callable[[Array], Array]
    loss: Callable[[Tensor, Batch], Batch]
    batch: int
    rate: float
    steps: int


def _floats(pictures: Array) -> Array:
    return pictures.astype(np.float32)


RECIPES = {
    "finder": Recipe(networks.FinderNet, examples.finder_examples, _floats, losses.finder_loss, 24, 3e-3, 4800),
    "tile": Recipe(networks.TileNet, examples.tile_examples, crops.patch_input, losses.tile_loss, 96, 3e-3, 18000),
    "wall": Recipe(networks.WallNet, examples.wall_examples, crops.patch_input, losses.wall_loss, 128, 3e-3, 4000),
    "room": Recipe(networks.RoomNet, examples.room_examples, crops.room_input, losses.room_loss, 32, 3e-3, 20000),
    "custom": Recipe(networks.CustomNet, examples.room_examples, crops.room_input, losses.custom_loss, 32, 8e-3, 4000),
}


def draw_batches(rng: Rng, recipe: Recipe, scenes: Path, owners: list[Path]) -> Iterator[Batch]:
    pool: list[Example] = []
    while True:
        # Listed afresh each time round, so that scenes can be rendered while training runs.
        paths = sorted(scenes.glob("*.json"))
        if not paths:
            raise ValueError(f"{scenes} holds no labelled pictures.")
        for index in rng.permutation(len(paths)):
            owned = bool(owners) and rng.random() < OWNERS_SHARE
            image, label = labels.load(pick(rng, owners) if owned else paths[index])
            label = reconciled(label) if recipe.network in (networks.RoomNet, networks.CustomNet) else label
            pool += recipe.cut(rng, AugmentedPicture.of(rng, image, label))
            while len(pool) > 25 * recipe.batch:
                drawn = [pool.pop(int(rng.integers(len(pool)))) for _ in range(recipe.batch)]
                batch = {key: np.stack([example[key] for example in drawn]) for key in drawn[0]}
                batch["image"] = recipe.prepare(batch["image"])
                yield {key: torch.from_numpy(value) for key, value in batch.items()}


@dataclass
class _MinedBatches(IterableDataset[Batch]):
    """Batches with many of the rooms that `weights` misread. Finding them takes a core, so a worker process does it."""

    weights: Path
    seed: int
    scenes: Path
    owners: list[Path]

    def __iter__(self) -> Iterator[Batch]:
        cv2.setNumThreads(1)
        recipe = replace(RECIPES["room"], cut=HardExampleMiner(self.weights))
        return draw_batches(np.random.default_rng(self.seed), recipe, self.scenes, self.owners)


def train(
    name: str,
    scenes: Path,
    checkpoint: Path,
    steps: int,
    owners: list[Path],
    imagenet: bool = True,
    start: Path | None = None,
) -> None:
    """Trains one network. `start` is an ONNX file to fine-tune, used if there is no checkpoint yet."""
    recipe, step = RECIPES[name], 0
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network = recipe.network()
    if start and not checkpoint.exists():
        typical = islice(draw_batches(np.random.default_rng(0), recipe, scenes, owners), 12)
        restore(network, start, (batch["image"] for batch in typical))
    elif imagenet and isinstance(network, networks.RoomNet) and not checkpoint.exists():
        network.start_from_imagenet()
    network.to(memory_format=torch.channels_last)
    optimiser = MuonOptimiser(network)
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load(saved["optimiser"])
        step = saved["step"]
    if start and isinstance(network, networks.RoomNet):
        network.freeze_stem()
    if start and name == "room":
        mined = _MinedBatches(start, step, scenes, owners)
        batches = iter(DataLoader(mined, batch_size=None, num_workers=1, prefetch_factor=8))
    else:
        batches = draw_batches(np.random.default_rng(step), recipe, scenes, owners)
    rate, decay_share = (recipe.rate * FINE_TUNING_RATE, 1.0) if start else (recipe.rate, DECAY_SHARE)
    sums: Counter[str] = Counter()
    while step < steps:
        batch = next(batches)
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            out = network(batch["image"])
        parts = recipe.loss(out, batch)
        network.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5, foreach=True)
        optimiser.step(rate * min((step + 1) / 60, 1, (steps - step) / (decay_share * steps)))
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
            state = {"network": network.state_dict(), "optimiser": optimiser.state(), "step": step}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
