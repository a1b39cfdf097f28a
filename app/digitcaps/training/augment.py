"""Random changes of pose and pen, applied to a whole batch at once."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from digitcaps.training.recipes import Augmentation

_UNWARPED_SHARE = 0.2  # resampling softens edges, so some pictures stay as sharp as real inputs


def _uniform(count: int, limit: float) -> Tensor:
    return (torch.rand(count) * 2 - 1) * limit


def augment(images: Tensor, limits: Augmentation) -> Tensor:
    """Takes and gives [B, 1, size, size] from 0 to 1. Draws from torch's global generator."""
    return _change_pen(_warp(images, limits), limits.pen)


def _warp(images: Tensor, limits: Augmentation) -> Tensor:
    count, size = len(images), images.shape[-1]
    pixel = 2 / size
    warped = (torch.rand(count) > _UNWARPED_SHARE).float()
    angle = _uniform(count, math.radians(limits.rotation)) * warped
    shear = _uniform(count, limits.shear) * warped
    wide, tall = (1 + _uniform(count, limits.scale) * warped for _ in range(2))
    right, down = (_uniform(count, limits.shift).round() * pixel for _ in range(2))
    cos, sin = angle.cos(), angle.sin()
    rows = [cos / wide, (shear * cos - sin) / wide, right, sin / tall, (shear * sin + cos) / tall, down]
    grid = F.affine_grid(torch.stack(rows, 1).view(count, 2, 3), list(images.shape), align_corners=False)
    bends = torch.randn(count, 2, 4, 4) * (limits.elastic * pixel * warped * torch.rand(count)).view(
        -1, 1, 1, 1
    )
    grid += F.interpolate(bends, size, mode="bicubic", align_corners=True).permute(0, 2, 3, 1)
    moved = F.grid_sample(images, grid, mode="bicubic", align_corners=False)
    return moved.clamp_(0, 1)


def _change_pen(images: Tensor, limit: float) -> Tensor:
    amount = _uniform(len(images), 1).view(-1, 1, 1, 1)
    amount = amount * amount.abs() * limit  # small changes are the common ones
    padded = F.pad(images, (1, 1, 1, 1))
    around = torch.stack(
        [padded[..., :-2, 1:-1], padded[..., 2:, 1:-1], padded[..., 1:-1, :-2], padded[..., 1:-1, 2:], images]
    )
    changed = images.lerp(
        torch.where(amount > 0, around.amax(0), around.amin(0)), torch.where(amount > 0, 1.5, -0.9) * amount
    )
    return changed / changed.amax((2, 3), keepdim=True).clamp_min(0.1)
