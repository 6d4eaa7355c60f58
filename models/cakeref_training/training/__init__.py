"""Trains, exports and evaluates the networks. Needs the `train` extra."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It must be set before onnxruntime is imported.
