"""Losses. `T` is [B, 10]: 1 for each digit present."""

import torch.nn.functional as F
from torch import Tensor

from digitcaps.networks.capsnet import margin_terms


def margin_loss(lengths: Tensor, T: Tensor) -> Tensor:
    """One for each sample."""
    return margin_terms(lengths, T).sum(dim=1)


def reconstruction_loss(pictures: Tensor, targets: Tensor) -> Tensor:
    """Summed over a picture and averaged over the batch."""
    return (pictures - targets).square().flatten(1).sum(dim=1).mean()


def softmax_loss(logits: Tensor, T: Tensor) -> Tensor:
    """Each sample's divergence from the digits present, or from all ten equally where there is none."""
    return F.kl_div(logits.log_softmax(dim=1), F.normalize(T + 1e-3, p=1), reduction="none").sum(dim=1)


def sparsity_loss(presence: Tensor) -> Tensor:
    """Keeps most primary capsules short, [B, places, 32].

    The root makes a few long capsules cheaper than many short ones. Squaring each type's mean makes a few
    busy types dearer than the same work shared among all.
    """
    return (presence + 1e-4).sqrt().mean(dim=(0, 1)).square().mean()


def constancy_loss(presence: Tensor) -> Tensor:
    """Charges for primary capsules that are long whatever the picture: those are a bias, and not a part."""
    return (presence.mean(dim=0) - 0.2).relu().square().sum()
