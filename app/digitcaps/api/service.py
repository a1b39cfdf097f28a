"""What routes use to get work done: the engine, and the threads that run it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

import numpy as np
from fastapi import Depends, Request

from digitcaps.api.metrics import Metrics
from digitcaps.api.problems import RefusalError
from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine
from digitcaps.engine.workers import Workers
from digitcaps.errors import SetupError
from digitcaps.imaging import Digit
from digitcaps.predictions import MODEL_NAMES, ModelName, Prediction

Item = TypeVar("Item")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)

_MOST_WORKERS = 8  # past this, Python's lock is the limit; use replicas


@dataclass(frozen=True, slots=True)
class Upload:
    """A digit as it was given, not yet decoded."""

    read: Callable[[], Digit]
    heavy: bool = False


class Service:
    def __init__(self, engine: Engine, metrics: Metrics) -> None:
        self.engine, self.metrics = engine, metrics
        waited, batched = metrics.queue_time.observe, metrics.batch_size.observe
        batch_limit = 4 if engine.device.type == "cpu" else 64
        self.workers = Workers(min(engine.callers, _MOST_WORKERS), batch_limit, waited, batched)
        self.slow_lane = Workers(1, on_wait=waited)
        """Large pictures and bodies. They never hold up a drawing, and one at a time bounds memory."""
        self.large_batch = asyncio.Lock()
        """Held until a large JSON batch is answered. Parsed, it takes twenty times its body's memory."""
        self._pairs: Engine | None = None
        self._predictors = {name: partial(self._predict_together, name) for name in MODEL_NAMES}
        self._raw_runners = {name: partial(self._run_together, name) for name in MODEL_NAMES}

    def _predict_together(self, model: ModelName, digits: list[Digit]) -> list[Prediction]:
        return self.engine.predict(model, np.array(digits))

    def _run_together(self, model: ModelName, digits: list[Digit]) -> list[Array]:
        images = np.array(digits)
        return list(self.engine.capsules(images) if model == "capsnet" else self.engine.scores(model, images))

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

    async def outputs(self, model: ModelName, images: Array) -> list[Array]:
        """For each picture, CapsNet's ten capsules or another model's ten scores."""
        runner, bulk = self._raw_runners[model], len(images) > self.workers.batch_limit
        return await self.each(
            list(images), lambda image: self.workers.run_batched(lambda: image, runner, bulk=bulk)
        )

    async def each(self, items: Sequence[Item], work: Callable[[Item], Awaitable[Result]]) -> list[Result]:
        """Results in order. Enough are queued to keep every thread busy and no more, so others get a turn."""
        results: list[Any] = [None] * len(items)
        waiting = iter(enumerate(items))

        async def feed() -> None:
            for index, item in waiting:
                results[index] = await work(item)

        at_once = min(len(items), 3 * self.workers.count * self.workers.batch_limit)
        await asyncio.gather(*(feed() for _ in range(at_once)))
        return results

    async def pairs_engine(self) -> Engine:
        """The models for overlapping digits. They load on first use, to keep start-up short."""
        lane = self.workers if self.engine.device.type == "mps" else self.slow_lane  # MPS is not thread-safe
        return self._pairs or await lane.run(self._load_pairs)

    def _load_pairs(self) -> Engine:
        try:
            self._pairs = self._pairs or Engine(self.engine.settings, ("cnn", "capsnet"), pairs=True)
        except SetupError as error:
            logger.error("%s", error)
            detail = "This server has no usable weights for overlapping digits. Its log names the file."
            raise RefusalError(404, "no_model", detail) from None
        return self._pairs

    def check_ready(self) -> None:
        if self.workers.closed:
            raise RefusalError(
                503, "busy", "The server is stopping. Use another replica.", {"Retry-After": "1"}
            )

    def close(self) -> None:
        self.workers.close()
        self.slow_lane.close()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDep = Annotated[Service, Depends(_service)]
