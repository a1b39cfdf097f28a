"""What happens inside each model."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field
from torch import Tensor, nn

from digitcaps.analysis.explain import maps
from digitcaps.analysis.explain.baselines import BaselineExplanation, explain_baseline
from digitcaps.analysis.explain.routing import CapsNetExplanation, explain_capsnet
from digitcaps.analysis.explain.weights import WeightPictures, weight_pictures
from digitcaps.api.inputs import DigitDep
from digitcaps.api.openapi import TAKES_DIGIT
from digitcaps.api.replies import JsonReply
from digitcaps.api.routes.capsules import Iterations
from digitcaps.api.service import Service, ServiceDep
from digitcaps.imaging import Digit
from digitcaps.networks.capsnet import CLASSES, ITERATIONS
from digitcaps.predictions import ModelName

router = APIRouter(tags=["explain"])

ExplainReply = Annotated[BaselineExplanation | CapsNetExplanation, Field(discriminator="model")]
WithMaps = Literal["cnn", "capsnet"]
Index = Annotated[int | None, Query(ge=0, description="From 0. Without it, the strongest.")]
Capsule = Annotated[
    int | None, Query(ge=0, lt=CLASSES, description="Whose votes CapsNet gives. Without it, the answer's.")
]


async def _look(
    service: Service, model: ModelName, image: Digit, look: Callable[[nn.Module, Tensor], object]
) -> Response:
    engine = service.engine
    return await service.run(lambda: JsonReply(look(engine.networks[model], engine.tensor(image))))


@router.post("/api/explain/{model}", response_model=ExplainReply, openapi_extra=TAKES_DIGIT)
async def explain(
    model: ModelName,
    image: DigitDep,
    service: ServiceDep,
    iterations: Iterations = ITERATIONS,
    digit: Capsule = None,
    part: Index = None,
) -> Response:
    """A model's inner values for this digit. `iterations`, `digit` and `part` affect CapsNet only."""
    if model != "capsnet":
        return await _look(service, model, image, explain_baseline)
    return await service.run(
        lambda: JsonReply(explain_capsnet(service.engine, image, iterations, digit, part))
    )


@router.post("/api/explain/{model}/maps", response_model=maps.Maps, openapi_extra=TAKES_DIGIT)
async def feature_maps(
    model: WithMaps,
    image: DigitDep,
    service: ServiceDep,
    layer: maps.LayerName = "conv1",
    first: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    """Up to 64 of a layer's feature maps, from number `first`."""
    return await _look(service, model, image, lambda network, x: maps.page_of_maps(network, x, layer, first))


@router.post("/api/explain/{model}/convolution", response_model=maps.Convolution, openapi_extra=TAKES_DIGIT)
async def convolution(
    model: WithMaps,
    image: DigitDep,
    service: ServiceDep,
    layer: maps.ConvolutionName = "conv1",
    channel: Index = None,
    row: Index = None,
    column: Index = None,
) -> Response:
    """The arithmetic behind one cell of a feature map."""
    return await _look(
        service, model, image, lambda network, x: maps.convolution_at(network, x, layer, channel, row, column)
    )


@router.post("/api/explain/cnn/pooling", response_model=maps.Pooling, openapi_extra=TAKES_DIGIT)
async def pooling(
    image: DigitDep, service: ServiceDep, layer: maps.PoolingName = "pool1", channel: Index = None
) -> Response:
    """One feature map before and after max pooling, and the positions that are kept."""
    return await _look(service, "cnn", image, lambda network, x: maps.pooling_of(network, x, layer, channel))


@router.get("/api/explain/{model}/weights", response_model=WeightPictures)
async def weights(model: ModelName, service: ServiceDep) -> Response:
    """The first layer's weights, as pictures."""
    return await service.run(lambda: JsonReply(weight_pictures(service.engine.networks[model])))
