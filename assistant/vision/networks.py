"""Runs the shipped networks."""

from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from assistant.errors import CakerefError
from assistant.vision.crops import Floats

Name = Literal["finder", "tile", "wall", "room"]
WEIGHTS = files("models") / "weights"
BATCH = 16  # larger batches are no faster, and hold on to more memory


@cache
def _session(name: Name) -> Any:
    import onnxruntime  # slow to import, and not every command reads a picture

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Idle threads would otherwise spin, and a table is still most of the time.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        weights = (WEIGHTS / f"{name}.onnx").read_bytes()
    except OSError as error:
        raise CakerefError(
            f"The weights {name}.onnx cannot be read ({error.strerror}). Install cakeref again."
        ) from error
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def run(name: Name, inputs: Floats) -> Floats:
    parts = [_session(name).run(None, {"pictures": inputs[k : k + BATCH]})[0] for k in range(0, len(inputs), BATCH)]
    return np.concatenate(parts)


def chance(logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def chances(logits: NDArray[Any]) -> NDArray[Any]:
    """Softmax over the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))
