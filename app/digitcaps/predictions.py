"""A model's answer, as the server, the client and the command line all give it."""

from dataclasses import dataclass
from typing import Literal, Self, get_args

ModelName = Literal["linear", "mlp", "cnn", "capsnet"]
MODEL_NAMES: tuple[ModelName, ...] = get_args(ModelName)

TrainedModelName = Literal[ModelName, "cnn-pairs", "capsnet-pairs"]
PAIR_MODELS: dict[str, ModelName] = {"cnn-pairs": "cnn", "capsnet-pairs": "capsnet"}

SURE_ABOVE = 0.5
SURE_LEAD = 0.1


@dataclass(frozen=True)
class Prediction:
    model: ModelName
    digit: int
    confidence: float
    uncertain: bool
    scores: list[float]

    @classmethod
    def from_scores(cls, model: ModelName, scores: list[float]) -> Self:
        *_, second, best = sorted(scores)
        return cls(model, scores.index(best), best, best < SURE_ABOVE or best - second < SURE_LEAD, scores)
