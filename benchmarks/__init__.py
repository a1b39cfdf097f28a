"""DigitCaps against other ways to serve the same weights. Run `python -m benchmarks --help`."""

import sys

import digitcaps.engine  # noqa: F401 (turns ONNX Runtime's telemetry off before a peer loads it)

sys.modules["openvino_telemetry"] = None  # OpenVINO then uses its silent stand-in
