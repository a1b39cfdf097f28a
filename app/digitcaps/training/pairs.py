"""The paper's MultiMNIST: two digits of different classes, each shifted up to 4 px in 36×36."""

import torch
import torch.nn.functional as F
from torch import Tensor

PAIR_SIZE = 36


def overlay(
    images: Tensor, labels: Tensor, generator: torch.Generator | None = None
) -> tuple[Tensor, Tensor]:
    """Gives each of `images` [B, 1, 28, 28] a partner among them: labels [B, 2] and layers [B, 2, 36, 36]."""
    differs = labels.unsqueeze(1) != labels
    paired = differs.any(dim=1).nonzero()[:, 0]
    chosen = torch.stack(
        [paired, torch.multinomial(differs[paired].float(), 1, generator=generator)[:, 0]], 1
    )
    slack = PAIR_SIZE - images.shape[-1]
    windows = F.pad(images[:, 0], (slack,) * 4).unfold(1, PAIR_SIZE, 1).unfold(2, PAIR_SIZE, 1)
    rows, columns = torch.randint(slack + 1, (2, *chosen.shape), generator=generator)
    return labels[chosen], windows[chosen, rows, columns]
