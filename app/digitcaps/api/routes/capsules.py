"""DigitCaps' vectors, and what the decoder draws from them."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Query, Response

from digitcaps.analysis.pose import Pose, redraw, sweep
from digitcaps.api.inputs import DigitDep
from digitcaps.api.openapi import TAKES_DIGIT, TAKES_POSE
from digitcaps.api.poses import ChosenDigit, PoseDep
from digitcaps.api.replies import PNG_REPLY, JsonReply, grey_levels, png_reply
from digitcaps.api.schemas import CapsulesReply, CompareReply, ReconstructionReply, SweepReply
from digitcaps.api.service import ServiceDep
from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import capsule_lengths
from digitcaps.imaging import InputError
from digitcaps.networks.capsnet import ITERATIONS
from digitcaps.predictions import MODEL_NAMES, Prediction

router = APIRouter(tags=["capsules"])

MAX_ITERATIONS = 10
_MOST_STEPS_EACH_WAY = 20

Iterations = Annotated[int, Query(ge=1, le=MAX_ITERATIONS, description="Rounds of routing. Training used 3.")]
Format = Annotated[Literal["json", "png"], Query(alias="format")]


def _capsules(vectors: Array) -> dict[str, Any]:
    lengths = capsule_lengths(vectors)
    return {"digit": int(lengths.argmax()), "lengths": lengths.tolist(), "vectors": vectors}


def _reconstruction(pose: Pose, picture: Array) -> dict[str, Any]:
    return {"digit": pose.digit, "vector": pose.vector, "pixels": grey_levels(picture)}


@router.post("/api/compare", response_model=CompareReply, openapi_extra=TAKES_DIGIT)
async def compare(image: DigitDep, service: ServiceDep, digit: ChosenDigit = None) -> Response:
    """The normalised input, every model's answer, the capsules and the reconstruction, in one round trip."""

    def work() -> Response:
        engine = service.engine
        vectors = engine.capsules(image[None])[0]
        scores = {
            name: capsule_lengths(vectors) if name == "capsnet" else engine.scores(name, image[None])[0]
            for name in MODEL_NAMES
        }
        pose = Pose.among(vectors, digit)
        return JsonReply(
            {
                "input": grey_levels(image),
                "predictions": {
                    name: Prediction.from_scores(name, scores[name].tolist()) for name in MODEL_NAMES
                },
                "capsules": _capsules(vectors),
                "reconstruction": _reconstruction(pose, redraw(engine, pose)),
            }
        )

    return await service.run(work)


@router.post("/api/capsules", response_model=CapsulesReply, openapi_extra=TAKES_DIGIT)
async def capsules(image: DigitDep, service: ServiceDep, iterations: Iterations = ITERATIONS) -> Response:
    """The ten 16-dimensional digit capsules."""
    return JsonReply(
        _capsules(await service.run(lambda: service.engine.capsules(image[None], iterations)[0]))
    )


@router.post(
    "/api/reconstruct", response_model=ReconstructionReply, responses=PNG_REPLY, openapi_extra=TAKES_POSE
)
async def reconstruct(pose: PoseDep, service: ServiceDep, form: Format = "json") -> Response:
    """Redraw a digit from one capsule."""
    picture = await service.run(lambda: redraw(service.engine, pose))
    return png_reply(picture) if form == "png" else JsonReply(_reconstruction(pose, picture))


@router.post("/api/perturb", response_model=SweepReply, responses=PNG_REPLY, openapi_extra=TAKES_POSE)
async def perturb(
    pose: PoseDep,
    service: ServiceDep,
    extent: Annotated[float, Query(gt=0, le=2, description="The largest offset either way.")] = 0.25,
    step: Annotated[float, Query(ge=0.001, le=2)] = 0.05,
    form: Format = "json",
) -> Response:
    """Move each of the 16 dimensions in turn and redraw. The PNG sheet has one row for each dimension."""
    steps = math.floor(extent / step + 1e-9)
    if not 1 <= steps <= _MOST_STEPS_EACH_WAY:
        raise InputError(f"extent must be 1 to {_MOST_STEPS_EACH_WAY} times step. Change one of them.")
    offsets = [round(index * step, 9) for index in range(-steps, steps + 1)]

    def work() -> Response:
        pictures = sweep(service.engine, pose, offsets)
        if form == "png":
            return png_reply(np.vstack([np.hstack(list(row)) for row in pictures]))
        return JsonReply(
            {"digit": pose.digit, "vector": pose.vector, "offsets": offsets, "images": grey_levels(pictures)}
        )

    return await service.run(work)
