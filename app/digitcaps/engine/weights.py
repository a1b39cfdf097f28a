"""The weights file: half-precision safetensors that say what they are and how they were made."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from digitcaps.errors import SetupError
from digitcaps.networks import ARCHITECTURES

FORMAT_VERSION = 1


class ModelCard(BaseModel):
    architecture: str
    input_size: int
    recipe: dict[str, Any]
    accuracy: dict[str, float]
    """The share read correctly, by data set."""


@dataclass(frozen=True)
class Weights:
    network: nn.Module
    card: ModelCard

    @property
    def parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.network.parameters())


def digest(tensors: Iterable[Tensor]) -> str:
    """The SHA-256 of their values."""
    running = hashlib.sha256()
    for tensor in tensors:
        running.update(tensor.cpu().contiguous().numpy().data)
    return running.hexdigest()


def weights_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"


def save_weights(path: Path, weights: Weights) -> None:
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in weights.network.state_dict().items()
    }
    metadata = {"format_version": str(FORMAT_VERSION), "card": weights.card.model_dump_json()}
    # Renamed into place, so that an interruption cannot leave half a file.
    partial = path.with_suffix(".partial")
    partial.write_bytes(save(tensors, metadata))
    partial.replace(path)


def load_weights(path: Path, expected: tuple[str, int] | None = None) -> Weights:
    """Load a network in fp32 for inference. `expected` is the architecture and input size it must have."""

    def refuse(problem: str) -> SetupError:
        return SetupError(
            f"The weights file {path} {problem}. Restore it, or make it with `digitcaps train`."
        )

    if not path.is_file():
        raise refuse("is missing")
    try:
        with safe_open(path, framework="pt") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (SafetensorError, OSError) as error:
        raise refuse(f"is damaged or truncated ({error})") from error
    version = metadata.get("format_version")
    if version is None:
        raise refuse("was not written by DigitCaps")
    if version != str(FORMAT_VERSION):
        raise SetupError(
            f"The weights file {path} has format version {version}, "
            f"and this release reads version {FORMAT_VERSION}. Upgrade DigitCaps."
        )
    try:
        card = ModelCard.model_validate_json(metadata.get("card", ""))
    except ValidationError as error:
        raise refuse("has a damaged model card") from error
    if expected and expected != (card.architecture, card.input_size):
        raise refuse(
            f"holds a {card.architecture} for {card.input_size} px pictures, "
            f"not a {expected[0]} for {expected[1]} px"
        )
    try:
        network = ARCHITECTURES[card.architecture](card.input_size)
        network.load_state_dict(tensors)
    except (KeyError, RuntimeError) as error:
        raise refuse(f"does not hold the tensors of a {card.architecture}") from error
    if not all(torch.isfinite(tensor).all() for tensor in tensors.values()):
        raise refuse("holds NaN or infinity")
    return Weights(network.eval().requires_grad_(False), card)
