"""The small lessons of the Basics view. None of them uses the digit models."""

import threading
from collections.abc import Callable, Hashable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field

from digitcaps.analysis import basics
from digitcaps.analysis.basics import MAX_DEPTH, MAX_WIDTH, Dataset
from digitcaps.api import bodies
from digitcaps.api.openapi import takes
from digitcaps.api.replies import JsonReply
from digitcaps.api.schemas import Body
from digitcaps.api.service import Service, ServiceDep
from digitcaps.networks.toy import Activation

router = APIRouter(prefix="/api/basics", tags=["basics"])

_Entry = Annotated[float, Field(ge=-1000, le=1000)]
_Four = Annotated[list[_Entry], Field(min_length=4, max_length=4)]
_EXAMPLE = ConfigDict(
    json_schema_extra={
        "examples": [{"W": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]], "x": [4, 3, 2, 1], "b": [0, 0, 0.5]}]
    }
)


class HandScoresBody(Body):
    """A linear classifier of three classes, and a picture of four pixels."""

    model_config = _EXAMPLE

    W: list[_Four] = Field(min_length=3, max_length=3)
    x: _Four
    b: list[_Entry] = Field(min_length=3, max_length=3)


_replies: dict[Hashable, bytes] = {}  # never emptied: the options are finite
_one_at_a_time = threading.Lock()


async def _once(service: Service, lesson: Callable[..., object], *options: Hashable) -> Response:
    """Work a lesson out in the slow lane, unless this process already has."""
    key = (lesson, *options)

    def work() -> None:
        with _one_at_a_time:
            if key not in _replies:
                _replies[key] = bytes(JsonReply(lesson(*options)).body)

    if key not in _replies:
        await service.slow_lane.run(work, bulk=True)
    return Response(_replies[key], media_type=JsonReply.media_type)


@router.post("/scores", response_model=basics.HandScores, openapi_extra=takes(HandScoresBody, file=None))
async def hand_scores(request: Request, service: ServiceDep) -> Response:
    """Wx + b with every product, and the classes that have the highest score."""
    body = await bodies.json_body(request, service, HandScoresBody)
    return JsonReply(basics.hand_scores(body.W, body.x, body.b))


@router.get("/activations", response_model=basics.ActivationCurves)
async def activations(service: ServiceDep) -> Response:
    """Each activation's value and slope from −4 to 4."""
    return await _once(service, basics.activation_curves)


@router.get("/boundary", response_model=basics.Boundary)
async def boundary(
    service: ServiceDep,
    dataset: Dataset = "rings",
    activation: Activation = "relu",
    width: Annotated[int, Query(ge=1, le=MAX_WIDTH, description="Neurons in each hidden layer.")] = 4,
    depth: Annotated[int, Query(ge=1, le=MAX_DEPTH, description="Hidden layers.")] = 1,
) -> Response:
    """Train a small network on two kinds of point, and give its decision boundary as it learns."""
    return await _once(service, basics.train_boundary, dataset, activation, width, depth)


@router.get("/curve", response_model=basics.CurveFits)
async def curve(service: ServiceDep, activation: Activation = "relu") -> Response:
    """Fit one hidden layer of 1 to 32 neurons to a wave."""
    return await _once(service, basics.fit_curves, activation)
