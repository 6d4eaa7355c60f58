"""Writes a trained network as the ONNX file that ships."""

import warnings
from pathlib import Path

import torch

from assistant.vision.crops import ROOM_SIDE, TILE_SIDE
from models.training.train import COURSES

SIDES = {"finder": 160, "tile": TILE_SIDE, "room": ROOM_SIDE}


def export(name: str, checkpoint: Path, target: Path) -> None:
    network = COURSES[name].network()
    network.load_state_dict(torch.load(checkpoint)["network"])
    free = {0: "count", 1: "height", 2: "width"} if name == "finder" else {0: "count"}
    target.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, SIDES[name], SIDES[name], 3),),
            target.with_suffix(".part"),
            input_names=["pictures"],
            dynamic_axes={"pictures": free},
            opset_version=17,
            dynamo=False,
        )
    target.with_suffix(".part").replace(target)
