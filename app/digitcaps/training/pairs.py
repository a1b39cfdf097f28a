"""The paper's MultiMNIST: two digits of different classes, each shifted up to 4 px in 36×36."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from digitcaps.imaging import PAIR
from digitcaps.networks import CapsNet


def overlay(
    images: Tensor, labels: Tensor, generator: torch.Generator | None = None
) -> tuple[Tensor, Tensor]:
    """Gives each of `images` [B, 1, 28, 28] a partner among them: labels [B, 2] and layers [B, 2, 36, 36]."""
    differs = labels.unsqueeze(1) != labels
    paired = differs.any(dim=1).nonzero()[:, 0]
    chosen = torch.stack(
        [paired, torch.multinomial(differs[paired].float(), 1, generator=generator)[:, 0]], 1
    )
    slack = PAIR.size - images.shape[-1]
    windows = F.pad(images[:, 0], (slack,) * 4).unfold(1, PAIR.size, 1).unfold(2, PAIR.size, 1)
    rows, columns = torch.randint(slack + 1, (2, *chosen.shape), generator=generator)
    return labels[chosen], windows[chosen, rows, columns]


def start_from(network: nn.Module, earlier: nn.Module) -> None:
    """Give a network what an earlier one has learned, even if that read smaller pictures."""
    own, learned = network.state_dict(), earlier.state_dict()
    fitting = {name: tensor for name, tensor in learned.items() if tensor.shape == own[name].shape}
    if isinstance(network, CapsNet) and isinstance(earlier, CapsNet):
        # The votes are stretched over the larger grid, and weakened because more parts now cast them.
        W = earlier.digits.W.view(1, earlier.grid, earlier.grid, -1).permute(0, 3, 1, 2)
        W = F.interpolate(W, network.grid, mode="bilinear", align_corners=True).permute(0, 2, 3, 1)
        fitting["digits.W"] = W.reshape_as(network.digits.W) * (earlier.grid / network.grid) ** 2
    network.load_state_dict(fitting, strict=False)
