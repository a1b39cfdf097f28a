"""The shapes of JSON bodies and replies."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from digitcaps.api.problems import Problem
from digitcaps.networks.capsnet import CLASSES, DIGIT_DIMS
from digitcaps.predictions import ModelName

MAX_BATCH = 1024
MOST_FIELDS = 32

SEVEN: dict[str, Any] = {"strokes": [[[20, 20], [80, 20], [45, 110]]]}
_BENT_SEVEN: dict[str, Any] = SEVEN | {"offsets": [0.2] + [0] * 15}

DigitClass = Annotated[int, Field(ge=0, le=CLASSES - 1)]
Scores = Annotated[list[float], Field(min_length=CLASSES, max_length=CLASSES)]
Vector = Annotated[list[float], Field(min_length=DIGIT_DIMS, max_length=DIGIT_DIMS)]
Picture = Annotated[
    list[list[Annotated[int, Field(ge=0, le=255)]]], Field(description="Rows of 0–255, light on dark.")
]

GivenVector = Annotated[
    list[Annotated[float, Field(ge=-10, le=10)]], Field(min_length=DIGIT_DIMS, max_length=DIGIT_DIMS)
]
_FIRST_FAULT_ONLY = Field(fail_fast=True)  # a long list could hold millions
_Numbers = Annotated[list[float], _FIRST_FAULT_ONLY]
_Point = Annotated[list[float], Field(min_length=2, max_length=2)]
_Stroke = Annotated[list[_Point], _FIRST_FAULT_ONLY]


def _layout(pixels: Any) -> str:
    return "rows" if isinstance(pixels, list) and pixels and isinstance(pixels[0], list) else "flat"


_Pixels = Annotated[
    Annotated[list[_Numbers], _FIRST_FAULT_ONLY, Tag("rows")] | Annotated[_Numbers, Tag("flat")],
    Discriminator(_layout),
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, value: Any) -> Any:
        if isinstance(value, dict) and len(value) > MOST_FIELDS:  # or each would become an error of its own
            raise ValueError(f"There are unknown fields. The known ones are {', '.join(cls.model_fields)}")
        return value


class DigitBody(Body):
    """Exactly one of `image`, `pixels` and `strokes`."""

    model_config = ConfigDict(json_schema_extra={"examples": [SEVEN]})

    image: str | None = Field(None, description="A picture file as base64 or a data URL.")
    pixels: _Pixels | None = Field(
        None,
        description="Rows of numbers, or 784 flat. From 0 to 1 if no value exceeds 1, else from 0 to 255.",
    )
    strokes: Annotated[list[_Stroke], _FIRST_FAULT_ONLY] | None = Field(
        None, description="[[[x, y], ...], ...] in any units, y pointing down."
    )
    pen_width: float | None = Field(None, gt=0, description="For `strokes`, in the same units.")

    def forms(self) -> dict[str, object]:
        return {"image": self.image, "pixels": self.pixels, "strokes": self.strokes}

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(value is not None for value in self.forms().values()) != 1:
            raise ValueError(f"Give exactly one of {', '.join(self.forms())}")
        if self.pen_width is not None and self.strokes is None:
            raise ValueError("pen_width goes with strokes only")
        return self


class PoseBody(DigitBody):
    """A digit in any form, or a capsule given as `digit` and `vector`."""

    model_config = ConfigDict(json_schema_extra={"examples": [_BENT_SEVEN]})

    digit: DigitClass | None = Field(None, description="Which capsule. Needed with `vector`.")
    vector: GivenVector | None = None
    offsets: GivenVector | None = Field(None, description="Added to the capsule before it is decoded.")

    def forms(self) -> dict[str, object]:
        return super().forms() | {"vector": self.vector}


class BatchBody(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"inputs": [SEVEN, {"strokes": [[[5, 0], [4, 9]]]}]}]}
    )

    # Items are checked one by one, so that a bad one fails alone.
    inputs: list[Any] = Field(min_length=1, description=f"Up to {MAX_BATCH:,} digits, each like a DigitBody.")


class PredictionReply(BaseModel):
    model: ModelName
    digit: DigitClass
    confidence: float = Field(description="The highest score.")
    uncertain: bool = Field(
        description="No digit scored clearly: this may be a letter, a scribble or several digits."
    )
    scores: Scores = Field(
        description="Softmax probabilities, or for CapsNet capsule lengths, which need not sum to 1."
    )


class FailedItem(BaseModel):
    error: Problem


class BatchReply(BaseModel):
    results: list[PredictionReply | FailedItem]


class CapsulesReply(BaseModel):
    digit: DigitClass
    lengths: Scores
    vectors: list[Vector]


class ReconstructionReply(BaseModel):
    digit: DigitClass
    vector: Vector = Field(description="What was decoded, offsets included.")
    pixels: Picture


class SweepReply(BaseModel):
    digit: DigitClass
    vector: Vector
    offsets: list[float]
    images: list[list[Picture]] = Field(description="By dimension, then by offset.")


class CompareReply(BaseModel):
    input: Picture
    predictions: dict[ModelName, PredictionReply]
    capsules: CapsulesReply
    reconstruction: ReconstructionReply


class ModelFacts(BaseModel):
    name: ModelName
    parameters: int
    accuracy: dict[str, float] = Field(description="The share read correctly. `mnist` is MNIST's test split.")
    recipe: dict[str, Any]


class ModelsReply(BaseModel):
    device: str
    precision: str = Field(description="Of CapsNet's PrimaryCaps layer.")
    models: list[ModelFacts]


class StatusReply(BaseModel):
    status: str
