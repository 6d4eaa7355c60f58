"""Runs the shipped networks."""

import hashlib
import os
import threading
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref.errors import CakerefError

NetworkName = Literal["finder", "tile", "wall", "room", "custom"]
Network = Callable[[NDArray[np.float32]], NDArray[np.float32]]
WEIGHTS = files("cakeref_models") / "weights"
BATCH = 16  # larger batches are no faster, and hold on to more memory
LIKELY = 0.5  # above this chance, a tile or a piece is taken to be there
MAX_LOGIT = 30  # keeps exponentials from overflowing


def _load_in_onnxruntime(weights: bytes, threads: int) -> Network:
    # Without this, the import itself stores a device id and queues a report to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime  # slow to import, and not every command reads a picture

    onnxruntime.disable_telemetry_events()  # for the builds that report through Windows
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, threads
    # Idle threads would otherwise spin, and most of the time nothing needs reading.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    return lambda inputs: session.run(None, {"pictures": inputs})[0]


def _load_in_opencv(weights: bytes) -> Network:
    net, lock = cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8)), threading.Lock()

    def forward(inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        with lock:  # a net holds its input, and the preview and the referee may both be reading
            net.setInput(inputs)
            return np.array(net.forward(), np.float32)

    return forward


def load(weights: bytes, threads: int = 0) -> Network:
    """Prefers onnxruntime, which is much quicker with quantised weights but lags months behind each new Python."""
    try:
        return _load_in_onnxruntime(weights, threads)
    except ImportError:
        return _load_in_opencv(weights)


def _weights(name: NetworkName) -> bytes:
    try:
        return (WEIGHTS / f"{name}.onnx").read_bytes()
    except OSError as error:
        raise CakerefError(
            f"The weights {name}.onnx cannot be read ({error.strerror}). Install cakeref again."
        ) from error


@cache
def _shipped(name: NetworkName) -> Network:
    return load(_weights(name))


@cache
def digest() -> str:
    """Identifies the two networks on which the owner's pieces are taught."""
    return hashlib.sha256(_weights("room") + _weights("custom")).hexdigest()[:16]


def run(name: NetworkName, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.concatenate([_shipped(name)(inputs[k : k + BATCH]) for k in range(0, len(inputs), BATCH)])


def sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -MAX_LOGIT, MAX_LOGIT))))


def softmax(logits: NDArray[Any]) -> NDArray[Any]:
    """Turns logits into chances that add up to 1 along the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))
