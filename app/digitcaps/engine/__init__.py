"""Weights, devices, the fast path and batching."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
