"""What a capsule's dimensions do, and the way from one capsule to another."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from digitcaps.analysis.dimensions import Change, effects_of, morph
from digitcaps.analysis.pose import Pose
from digitcaps.api import bodies
from digitcaps.api.openapi import TAKES_POSE, takes
from digitcaps.api.poses import PoseDep
from digitcaps.api.replies import JsonReply, grey_levels
from digitcaps.api.schemas import Body, DigitClass, GivenVector, Picture, Vector
from digitcaps.api.service import ServiceDep

router = APIRouter(tags=["capsules"])


class EffectReply(BaseModel):
    low: Change
    high: Change


class DimensionsReply(BaseModel):
    digit: DigitClass
    vector: Vector
    effects: list[EffectReply | None] = Field(
        description="By dimension. Null where there is no clear effect."
    )


class Capsule(Body):
    digit: DigitClass
    vector: GivenVector

    def pose(self) -> Pose:
        return Pose(self.digit, np.array(self.vector, np.float32))


class MorphBody(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"start": {"digit": 3, "vector": [0.2] * 16}, "end": {"digit": 8, "vector": [0.2] * 16}}
            ]
        }
    )

    start: Capsule
    end: Capsule
    steps: Annotated[int, Field(ge=1, le=100)] = 20


class MorphReply(BaseModel):
    images: list[Picture] = Field(description="`steps` + 1 pictures, from `start` to `end`.")


@router.post("/api/dimensions", response_model=DimensionsReply, openapi_extra=TAKES_POSE)
async def dimensions(pose: PoseDep, service: ServiceDep) -> Response:
    """Name the largest change that each dimension makes to the decoder's picture, from −0.25 to 0.25."""
    effects = await service.run(lambda: effects_of(service.engine, pose))
    named = [effect and effect._asdict() for effect in effects]
    return JsonReply({"digit": pose.digit, "vector": pose.vector, "effects": named})


@router.post("/api/morph", response_model=MorphReply, openapi_extra=takes(MorphBody, file=None))
async def morph_between(request: Request, service: ServiceDep) -> Response:
    """Redraw along the straight line between two capsules, which may belong to different digits."""
    body = await bodies.json_body(request, service, MorphBody)
    pictures = await service.run(
        lambda: morph(service.engine, body.start.pose(), body.end.pose(), body.steps)
    )
    return JsonReply({"images": grey_levels(pictures)})
