"""What routes use to get work done: the engine, and the threads that run it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypeVar

import numpy as np
from fastapi import Depends, Request

from digitcaps.api.metrics import Metrics
from digitcaps.engine.engine import Engine
from digitcaps.engine.workers import Workers
from digitcaps.imaging import Digit
from digitcaps.predictions import MODEL_NAMES, ModelName, Prediction

Result = TypeVar("Result")

_MOST_WORKERS = 8  # past this, Python's lock is the limit; use replicas


@dataclass(frozen=True, slots=True)
class Upload:
    """A digit as it was given, not yet decoded."""

    read: Callable[[], Digit]
    heavy: bool = False


class Service:
    def __init__(self, engine: Engine, metrics: Metrics) -> None:
        self.engine, self.metrics = engine, metrics
        device, waited = engine.device.type, metrics.queue_time.observe
        count = min(engine.callers, _MOST_WORKERS)
        self.workers = Workers(count, 4 if device == "cpu" else 64, waited, metrics.batch_size.observe)
        self.slow_lane = Workers(1 if engine.threads < 4 else 2, on_wait=waited)
        """Large pictures and bodies. They never hold up a drawing, and few are unpacked at once."""
        self._predictors = {name: partial(self._predict_together, name) for name in MODEL_NAMES}

    def _predict_together(self, model: ModelName, digits: list[Digit]) -> list[Prediction]:
        return self.engine.predict(model, np.array(digits))

    def run(self, work: Callable[[], Result], *, bulk: bool = False) -> asyncio.Future[Result]:
        """Do `work` on a worker thread. Pieces of a long job are `bulk`, and give way to drawings."""
        return self.workers.run(work, bulk=bulk)

    async def read(self, upload: Upload) -> Digit:
        return await (self.slow_lane if upload.heavy else self.workers).run(upload.read)

    async def predict(self, model: ModelName, upload: Upload, *, bulk: bool = False) -> Prediction:
        if upload.heavy:
            digit = await self.slow_lane.run(upload.read, bulk=bulk)
            upload = Upload(lambda: digit)
        return await self.workers.run_batched(upload.read, self._predictors[model], bulk=bulk)

    def close(self) -> None:
        self.workers.close()
        self.slow_lane.close()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDep = Annotated[Service, Depends(_service)]
