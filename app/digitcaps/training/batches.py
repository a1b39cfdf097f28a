"""Bytes and labels to what a training step takes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from digitcaps.networks.capsnet import CLASSES
from digitcaps.training.augment import augment
from digitcaps.training.pairs import overlay
from digitcaps.training.recipes import Recipe


class Batch(NamedTuple):
    images: Tensor  # [B, 1, size, size]
    labels: Tensor  # [B, K], for K digits in each picture
    layers: Tensor  # [B, K, size, size]: each digit alone

    @property
    def targets(self) -> Tensor:
        """The paper's T, [B, 10]. All zero for what is not a digit."""
        return (
            (self.labels.unsqueeze(2) == torch.arange(CLASSES, device=self.labels.device)).any(dim=1).float()
        )

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def as_inputs(images: Tensor) -> Tensor:
    """[N, size, size] bytes to [N, 1, size, size] from 0 to 1."""
    return images.unsqueeze(1) / 255


def make_batch(images: Tensor, labels: Tensor, recipe: Recipe, fixed: torch.Generator | None = None) -> Batch:
    """With a `fixed` generator the batch is for measuring: undistorted, and the same every time."""
    inputs = as_inputs(images)
    if recipe.augmentation and not fixed:
        inputs = augment(inputs, recipe.augmentation)
    if recipe.pairs:
        labels, layers = overlay(inputs, labels, fixed)
        return Batch(layers.sum(dim=1, keepdim=True).clamp(max=1), labels, layers)
    return Batch(inputs, labels.unsqueeze(1), inputs)


def plain_batches(images: Tensor, labels: Tensor, recipe: Recipe) -> Iterator[Batch]:
    """The whole set, undistorted, in a fixed shuffled order so that each batch mixes the classes."""
    fixed = torch.Generator().manual_seed(0)
    for chosen in torch.randperm(len(labels), generator=fixed).tensor_split(math.ceil(len(labels) / 128)):
        yield make_batch(images[chosen], labels[chosen], recipe, fixed)


def hits(scores: Tensor, batch: Batch) -> Tensor:
    """[B, K]: whether each digit present is among the K highest scores."""
    answers = scores.topk(batch.labels.shape[1]).indices
    return (batch.labels.unsqueeze(2) == answers.unsqueeze(1)).any(dim=2)
