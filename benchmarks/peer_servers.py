"""The usual ways to serve it: `python -m benchmarks.peer_servers KIND MODEL.onnx PORT`.

They only resize the picture, where DigitCaps also finds, cleans and centres the ink.
"""

import io
import sys
from pathlib import Path
from typing import Any

import litserve
import numpy as np
import uvicorn
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from PIL import Image

from benchmarks import peers
from digitcaps.engine.encoders import Array


def resize(data: bytes) -> Array:
    return 1 - np.asarray(Image.open(io.BytesIO(data)).convert("L").resize((28, 28)), np.float32) / 255


def answer(capsules: Array) -> dict[str, Any]:
    lengths = np.linalg.norm(capsules, axis=1)
    return {"digit": int(lengths.argmax()), "scores": lengths.tolist()}


def fastapi_server(model: Path, port: int, *, threaded: bool) -> None:
    app, run = FastAPI(), peers.onnx_runtime(model)

    def work(data: bytes) -> dict[str, Any]:
        return answer(run(resize(data)[None])[0])

    @app.post("/api/predict")
    async def predict(request: Request) -> dict[str, Any]:
        data = await request.body()
        return await run_in_threadpool(work, data) if threaded else work(data)

    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")


class BatchedOpenVino(litserve.LitAPI):
    def __init__(self, model: Path) -> None:
        # No wait for a batch to fill: that gives the best latency, and the queue still fills batches.
        super().__init__(max_batch_size=16, batch_timeout=0.0, api_path="/api/predict")
        self.path = model

    def setup(self, device: str) -> None:
        self.run = peers.openvino(self.path)

    def decode_request(self, request: Request) -> Array:
        return resize(request["file"].file.read())

    def predict(self, images: Array) -> Array:
        return self.run(images)

    def encode_response(self, capsules: Array) -> dict[str, Any]:
        return answer(capsules)


if __name__ == "__main__":
    kind, model, port = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    if kind == "litserve":
        server = litserve.LitServer(BatchedOpenVino(model), accelerator="cpu")
        server.run(host="127.0.0.1", port=port, log_level="warning", generate_client_file=False)
    else:
        fastapi_server(model, port, threaded=kind == "fastapi-threads")
