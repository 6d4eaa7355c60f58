"""Writes a trained network as the ONNX file that ships."""

import itertools
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quant_pre_process, quantize_static

from cakeref_training.scenes.random_draws import Array
from cakeref_training.training.train import RECIPES, draw_batches

CALIBRATION_BATCHES = 8


class _CalibrationPictures(CalibrationDataReader):
    def __init__(self, pictures: Iterator[Array]) -> None:
        self.pictures = itertools.islice(pictures, CALIBRATION_BATCHES)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pictures": batch} for batch in self.pictures), None)


def export(name: str, checkpoint: Path, scenes: Path, target: Path) -> None:
    """Exports one network. Only those that find pieces are quantised to eight bits, since they take longest."""
    network = RECIPES[name].network()
    network.load_state_dict(torch.load(checkpoint)["network"])
    pictures = (batch["image"].numpy() for batch in draw_batches(np.random.default_rng(0), RECIPES[name], scenes, []))
    free = {0: "count", 1: "height", 2: "width"} if name == "finder" else {0: "count"}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        made = Path(folder) / "network.onnx"
        example = (torch.from_numpy(next(pictures)),)
        torch.onnx.export(
            network.eval(),
            example,
            made,
            input_names=["pictures"],
            dynamic_axes={"pictures": free},
            opset_version=17,
            dynamo=False,
        )
        if name in ("room", "custom"):
            quant_pre_process(made, made, skip_symbolic_shape=True)
            nodes = [node.name for node in onnx.load(made).graph.node]
            head = nodes[min(k for k, node in enumerate(nodes) if "head" in node) :]
            # The weights get seven bits, because processors without VNNI overflow on eight.
            quantize_static(
                made,
                made,
                _CalibrationPictures(pictures),
                activation_type=QuantType.QUInt8,
                per_channel=True,
                reduce_range=True,
                nodes_to_exclude=head,
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        target.with_suffix(".part").write_bytes(made.read_bytes())
    target.with_suffix(".part").replace(target)
