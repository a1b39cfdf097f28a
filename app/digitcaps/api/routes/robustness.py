"""Every model's answer while a digit is moved or scrambled."""

from dataclasses import asdict
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from digitcaps.analysis.pose import Pose, redraw
from digitcaps.analysis.robustness import (
    CUT,
    KINDS,
    SPANS,
    Kind,
    Point,
    Transform,
    by_measure,
    cut_corner,
    trained_range,
)
from digitcaps.analysis.robustness_file import MeasuredCurves, Measures, load_curves
from digitcaps.api.inputs import DigitDep
from digitcaps.api.openapi import TAKES_DIGIT
from digitcaps.api.replies import JsonReply, grey_levels
from digitcaps.api.schemas import DigitClass, Picture, PredictionReply, ReconstructionReply, Vector
from digitcaps.api.service import Service, ServiceDep
from digitcaps.engine.engine import Engine, capsule_lengths
from digitcaps.imaging import Digit
from digitcaps.networks.capsnet import CLASSES
from digitcaps.predictions import MODEL_NAMES, ModelName, Prediction

router = APIRouter(tags=["experiments"])

ORDERS_PER_GRID = 12


class ModelCurve(Measures):
    digits: list[DigitClass] = Field(description="The model's answer; for scrambles, its commonest one.")
    trained: tuple[float, float] | None = Field(description="The range that its training covered, if any.")


class Curve(BaseModel):
    values: list[float] = Field(
        description=f"For `scramble`, tiles along a side, each tried in {ORDERS_PER_GRID} seeded orders."
    )
    models: dict[ModelName, ModelCurve]
    vectors: list[Vector] = Field(
        description="The capsule of `digit` at each value; for scrambles, its mean."
    )


class Cut(BaseModel):
    left: int
    top: int
    side: int


class RobustnessReply(BaseModel):
    digit: DigitClass = Field(description="The digit that counts as right.")
    transform: Transform
    pixels: Picture
    predictions: dict[ModelName, PredictionReply]
    vector: Vector = Field(description="The capsule of `digit`, for `pixels`.")
    reconstruction: ReconstructionReply = Field(description="From the longest capsule.")
    cut: Cut = Field(description="The square of the input that tiles are cut from.")
    curves: dict[Kind, Curve]


def _within(kind: Kind, description: str) -> Any:
    return Query(ge=SPANS[kind].low, le=SPANS[kind].high, description=description)


async def _transform(
    shift_x: Annotated[float | None, _within("shift_x", "Pixels to the right.")] = None,
    shift_y: Annotated[float | None, _within("shift_y", "Pixels down.")] = None,
    rotate: Annotated[float | None, _within("rotate", "Degrees clockwise.")] = None,
    scale: Annotated[float | None, _within("scale", "Times the size.")] = None,
    shear: Annotated[float | None, _within("shear", "Pixels to the right for each pixel up.")] = None,
    order: Annotated[
        str | None,
        Query(
            pattern=r"^[0-9]{1,2}(, ?[0-9]{1,2}){0,99}$",
            description="For each of 4, 9 or 16 places in reading order, the tile that goes there: 3,1,2,0.",
        ),
    ] = None,
) -> Transform | None:
    given = {name: value for name, value in locals().items() if value is not None}
    if order:
        given["order"] = tuple(map(int, order.split(",")))
    return Transform(**given) if given else None


def _answers(engine: Engine, image: Digit, transform: Transform, digit: int | None) -> dict[str, Any]:
    if digit is None:
        digit = engine.predict("capsnet", image[None])[0].digit
    changed = transform.apply(image)[None]
    capsules = engine.capsules(changed)[0]
    longest = Pose.among(capsules)
    by_length = Prediction.from_scores("capsnet", capsule_lengths(capsules).tolist())
    predictions = {
        name: by_length if name == "capsnet" else engine.predict(name, changed)[0] for name in MODEL_NAMES
    }
    left, top = cut_corner(image)
    return {
        "digit": digit,
        "transform": asdict(transform),
        "pixels": grey_levels(changed[0]),
        "predictions": predictions,
        "vector": capsules[digit],
        "reconstruction": asdict(longest) | {"pixels": grey_levels(redraw(engine, longest))},
        "cut": {"left": left, "top": top, "side": CUT},
    }


async def _curve(service: Service, image: Digit, held: Transform, kind: Kind, digit: int) -> dict[str, Any]:
    values, tries = SPANS[kind].values, ORDERS_PER_GRID if kind == "scramble" else 1
    images = await service.run(
        lambda: np.array([each.apply(image) for value in values for each in held.varied(kind, value, tries)])
    )
    curve: dict[str, Any] = {"values": values, "models": {}}
    for name in MODEL_NAMES:
        outputs = np.array(await service.outputs(name, images))
        outputs = outputs.reshape(len(values), tries, *outputs.shape[1:])
        if name == "capsnet":
            curve["vectors"] = outputs[:, :, digit].mean(axis=1)
            outputs = capsule_lengths(outputs)
        curve["models"][name] = by_measure([Point.of(scores, digit) for scores in outputs]) | {
            "digits": [int(np.bincount(answers).argmax()) for answers in outputs.argmax(axis=2)],
            "trained": trained_range(service.engine.weights[name].card, kind),
        }
    return curve


@router.post("/api/robustness", response_model=RobustnessReply, openapi_extra=TAKES_DIGIT)
async def robustness(
    image: DigitDep,
    service: ServiceDep,
    transform: Annotated[Transform | None, Depends(_transform)],
    kind: Annotated[Kind | None, Query(description="Give this curve, with the other options held.")] = None,
    digit: Annotated[
        int | None,
        Query(ge=0, le=CLASSES - 1, description="The right digit. By default, CapsNet's before any change."),
    ] = None,
) -> Response:
    """Every model's answer over each range of shift, rotation, scale, shear and scrambling.

    With a pose or a tile order and no `kind`, only the answers for that one picture.
    """
    kinds = (kind,) if kind else () if transform else KINDS
    held = transform or Transform()
    reply = await service.run(lambda: _answers(service.engine, image, held, digit))
    reply["curves"] = {each: await _curve(service, image, held, each, reply["digit"]) for each in kinds}
    return JsonReply(reply)


@router.get("/api/robustness/curves")
async def measured_curves(service: ServiceDep) -> MeasuredCurves:
    """The same curves over MNIST's test set, for each model whose weights they were measured on."""
    engine = service.engine
    return await service.run(lambda: load_curves(engine.settings.models, engine), bulk=True)
