"""Which digit is this?"""

from typing import Any

from fastapi import APIRouter, Response

from digitcaps.api.inputs import BatchDep, UploadDep
from digitcaps.api.openapi import TAKES_BATCH, TAKES_DIGIT
from digitcaps.api.problems import problem
from digitcaps.api.replies import JsonReply
from digitcaps.api.schemas import BatchReply, PredictionReply
from digitcaps.api.service import ServiceDep, Upload
from digitcaps.imaging import InputError
from digitcaps.predictions import ModelName, Prediction

router = APIRouter(tags=["predict"])


@router.post("/api/predict", response_model=PredictionReply, openapi_extra=TAKES_DIGIT)
async def predict(upload: UploadDep, service: ServiceDep, model: ModelName = "capsnet") -> Response:
    """Read one digit with one model."""
    return JsonReply(await service.predict(model, upload))


@router.post("/api/predict/batch", response_model=BatchReply, openapi_extra=TAKES_BATCH)
async def predict_batch(uploads: BatchDep, service: ServiceDep, model: ModelName = "capsnet") -> Response:
    """Read many digits. Results keep their order, and a bad item fails alone."""

    async def result(upload: Upload | InputError) -> Prediction | dict[str, Any]:
        try:
            if isinstance(upload, InputError):
                raise upload
            return await service.predict(model, upload, bulk=True)
        except InputError as error:
            return {"error": problem(error).model_dump()}

    return JsonReply({"results": await service.each(uploads, result)})
