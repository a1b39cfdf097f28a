"""Which digit is this?"""

import asyncio
from typing import Any

from fastapi import APIRouter, Response

from digitcaps.api.inputs import BatchDep, UploadDep
from digitcaps.api.openapi import TAKES_BATCH, TAKES_DIGIT
from digitcaps.api.problems import problem
from digitcaps.api.replies import JsonReply
from digitcaps.api.schemas import BatchReply, PredictionReply
from digitcaps.api.service import ServiceDep
from digitcaps.imaging import InputError
from digitcaps.predictions import ModelName

router = APIRouter(tags=["predict"])


@router.post("/api/predict", response_model=PredictionReply, openapi_extra=TAKES_DIGIT)
async def predict(upload: UploadDep, service: ServiceDep, model: ModelName = "capsnet") -> Response:
    """Read one digit with one model."""
    return JsonReply(await service.predict(model, upload))


@router.post("/api/predict/batch", response_model=BatchReply, openapi_extra=TAKES_BATCH)
async def predict_batch(uploads: BatchDep, service: ServiceDep, model: ModelName = "capsnet") -> Response:
    """Read many digits. Results keep their order, and a bad item fails alone."""
    results: list[Any] = [None] * len(uploads)
    waiting = iter(enumerate(uploads))

    async def feed() -> None:
        for index, upload in waiting:
            try:
                if isinstance(upload, InputError):
                    raise upload
                results[index] = await service.predict(model, upload, bulk=True)
            except InputError as error:
                results[index] = {"error": problem(error).model_dump()}

    # Enough are queued to keep every thread's batch full, and no more, so that others get their turn.
    queued = min(len(uploads), 3 * service.workers.count * service.workers.batch_limit)
    await asyncio.gather(*(feed() for _ in range(queued)))
    return JsonReply({"results": results})
