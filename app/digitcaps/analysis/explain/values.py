"""Tensors as short numbers, in fields that say how they read as JSON."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, GetPydanticSchema
from torch import Tensor

from digitcaps.engine.encoders import Array


def _reads_as(json_type: Any) -> GetPydanticSchema:
    return GetPydanticSchema(lambda _, handler: handler(json_type))


Numbers = Annotated[Array, _reads_as(list[float])]
Table = Annotated[Array, _reads_as(list[list[float]])]
Tables = Annotated[Array, _reads_as(list[list[list[float]]])]
Levels = Annotated[NDArray[np.int16], _reads_as(list[list[int]])]
LevelsList = Annotated[NDArray[np.int16], _reads_as(list[list[list[int]]])]


class Documented:
    """A dataclass whose fields' docstrings reach the OpenAPI schema."""

    __pydantic_config__ = ConfigDict(use_attribute_docstrings=True, extra="forbid")


@dataclass(frozen=True)
class Explanation(Documented):
    input: Levels
    """The picture that the model received, as rows of 0–255."""
    digit: int
    scores: Numbers
    """Softmax probabilities, or for CapsNet the capsules' lengths."""


def rounded(values: Tensor, decimals: int = 4) -> Array:
    """Few digits keep a reply small."""
    short: Array = np.ascontiguousarray(values.cpu().numpy()).round(decimals)
    return short


def levels(values: Tensor, peak: Tensor | float = 1.0) -> NDArray[np.int16]:
    """Whole numbers, on which `peak` is 255."""
    return rounded((values / peak).nan_to_num() * 255, 0).astype(np.int16)
