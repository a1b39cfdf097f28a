"""The few blends of Conv1's maps that PrimaryCaps really reads."""

import torch
from torch import Tensor

_ROUNDING = 2.0**-11  # the relative error of a weight stored in half precision


def split_into_blends(weight: Tensor, rank: int | None = None) -> tuple[Tensor, Tensor]:
    """Split kernels [out, in, 9, 9] into blends [rank, in] and kernels on those, [out, rank, 9, 9].

    Without a `rank`, drops only what is smaller than the rounding in a weights file.
    """
    by_input = weight.transpose(0, 1).flatten(1)
    energies, directions = torch.linalg.eigh((by_input @ by_input.T).cpu().double())  # the weakest first
    if rank is None:
        rank = max(1, int((energies.abs().cumsum(dim=0) > energies.sum() * (2 * _ROUNDING) ** 2).sum()))
    blends = directions[:, -rank:].T.to(weight)
    return blends, torch.einsum("oihw,ri->orhw", weight, blends)
