"""What differs between networks in training: the loss of a batch, and each parameter's learning rate."""

from typing import Any, Protocol

import torch
from torch import Tensor, nn

from digitcaps.networks import CapsNet
from digitcaps.networks.capsnet import lengths
from digitcaps.training import losses
from digitcaps.training.batches import Batch
from digitcaps.training.fast_capsnet import FastCapsNet
from digitcaps.training.recipes import Recipe


class Objective(Protocol):
    learner: nn.Module

    def parameter_groups(self) -> list[dict[str, Any]]: ...
    def scores(self, images: Tensor) -> Tensor: ...
    def loss(self, batch: Batch, progress: float) -> tuple[Tensor, Tensor]:
        """How badly each sample is read, and a penalty to add to their mean."""


class SoftmaxObjective:
    def __init__(self, network: nn.Module, recipe: Recipe) -> None:
        self.learner = network.to(memory_format=torch.channels_last)
        self.recipe = recipe

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": list(self.learner.parameters()), "lr": self.recipe.learning_rate}]

    def scores(self, images: Tensor) -> Tensor:
        logits: Tensor = self.learner(images)
        return logits.float()

    def loss(self, batch: Batch, progress: float) -> tuple[Tensor, Tensor]:
        misreading = losses.softmax_loss(self.scores(batch.images), batch.targets)
        matrices = [weight for weight in self.learner.parameters() if self.recipe.l2 and weight.ndim > 1]
        squares = sum((matrix.square().sum() for matrix in matrices), misreading.new_zeros(()))
        return misreading, self.recipe.l2 * squares


class CapsuleObjective:
    def __init__(self, network: CapsNet, recipe: Recipe) -> None:
        self.network = network
        self.encoder = FastCapsNet(network, recipe.capsules.rank).to(network.conv1.weight.device)
        self.learner: nn.Module = self.encoder
        self.learning_rate = recipe.learning_rate
        self.recipe = recipe.capsules

    def parameter_groups(self) -> list[dict[str, Any]]:
        rates = {
            self.network.conv1: self.recipe.feature_rate,
            self.encoder.blend: self.recipe.feature_rate,
            self.encoder.primary: self.recipe.primary_rate,
            self.network.digits: self.recipe.vote_rate,
            self.network.decoder: 1.0,
        }
        return [
            {"params": list(part.parameters()), "lr": self.learning_rate * rate}
            for part, rate in rates.items()
        ]

    def capsules(self, images: Tensor) -> Tensor:
        capsules: Tensor = self.encoder(images)[1]
        return capsules

    def scores(self, images: Tensor) -> Tensor:
        return lengths(self.capsules(images))

    def loss(self, batch: Batch, progress: float) -> tuple[Tensor, Tensor]:
        presence, capsules = self.encoder(batch.images)
        vectors, digits, layers = labelled_capsules(capsules, batch)
        early = progress < self.recipe.late_from
        share = 1 if early else self.recipe.late_share
        # Noise makes the encoder spread poses widely, so that a slider's range stays among real digits.
        noise = torch.randn_like(vectors) * self.recipe.pose_noise * share
        pictures = self.network.decoder(vectors + noise, digits)
        shaping = self.recipe.reconstruction * losses.reconstruction_loss(pictures.float(), layers)
        shaping = shaping + self.recipe.sparsity * losses.sparsity_loss(presence)
        if early:
            shaping = shaping + self.recipe.constancy * losses.constancy_loss(presence)
        return losses.margin_loss(lengths(capsules), batch.targets), share * shaping


def labelled_capsules(capsules: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """For each digit: the capsule of its label (not of the prediction), the label and its picture."""
    sample, layer = torch.nonzero(batch.labels >= 0, as_tuple=True)
    digits = batch.labels[sample, layer]
    return capsules[sample, digits], digits, batch.layers[sample, layer]


def objective_for(network: nn.Module, recipe: Recipe) -> Objective:
    return (
        CapsuleObjective(network, recipe)
        if isinstance(network, CapsNet)
        else SoftmaxObjective(network, recipe)
    )
