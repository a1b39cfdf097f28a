"""`curves.json`: robustness measured on a test set, and tied to the weights that it was measured on."""

import logging
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError
from torch import nn

from digitcaps.analysis.robustness import Kind
from digitcaps.engine.engine import Engine
from digitcaps.engine.weights import digest
from digitcaps.predictions import MODEL_NAMES, ModelName

FILE_NAME = "curves.json"

logger = logging.getLogger(__name__)


class Measures(BaseModel):
    score: list[float] = Field(description="At each value, the mean score of the right digit.")
    confidence: list[float] = Field(description="The mean of the highest score, whichever digit has it.")
    accuracy: list[float] = Field(description="The share of pictures that are read as the right digit.")


class MeasuredCurve(Measures):
    values: list[float]


class MeasuredModel(BaseModel):
    digest: str = Field(description="SHA-256 of the network's tensors.")
    curves: dict[Kind, MeasuredCurve]


class MeasuredCurves(BaseModel):
    format_version: Literal[1] = 1
    count: int = Field(description="How many of MNIST's test digits were used.")
    models: dict[ModelName, MeasuredModel]


@lru_cache(maxsize=len(MODEL_NAMES))
def weights_digest(network: nn.Module) -> str:
    """Of the tensors alone, so the same on every device, and after a change to the model's card."""
    return digest(tensor for _, tensor in sorted(network.state_dict().items()))


def save_curves(curves: MeasuredCurves, folder: Path) -> Path:
    path = folder / FILE_NAME
    path.write_text(curves.model_dump_json() + "\n", encoding="utf-8")
    return path


def load_curves(folder: Path, engine: Engine) -> MeasuredCurves:
    """The curves in `folder` that were measured on the engine's own weights, if any."""
    path = folder / FILE_NAME
    curves = MeasuredCurves(count=0, models={})
    try:
        curves = MeasuredCurves.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        pass
    except (ValidationError, OSError):
        logger.warning("%s cannot be read. Make it again with `digitcaps evaluate --curves`.", path)
    curves.models = {
        name: measured
        for name, measured in curves.models.items()
        if name in engine.networks and measured.digest == weights_digest(engine.networks[name])
    }
    return curves
