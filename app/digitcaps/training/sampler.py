"""Which samples an epoch shows. Most are soon learned, so the rest get more of the time."""

import torch
from torch import Tensor, nn

_MEMORY = 0.6  # a sample is distorted anew each time, so one good showing proves little


class Sampler(nn.Module):
    """A module, so that checkpoints keep what it knows."""

    difficulty: Tensor

    def __init__(self, count: int, focus: float) -> None:
        super().__init__()
        self.focus = focus
        self.register_buffer("difficulty", torch.zeros(count))

    def record(self, chosen: Tensor, losses: Tensor) -> None:
        if self.focus:
            self.difficulty[chosen] = losses.detach().cpu().lerp(self.difficulty[chosen], _MEMORY)

    def epoch(self) -> Tensor:
        """As many shuffled indices as there are samples. Without focus, each comes once."""
        count = len(self.difficulty)
        relative = self.difficulty.double() / self.difficulty.mean().clamp_min(1e-12)
        # The cap keeps mislabelled samples from taking over.
        bounds = (1 + (2 * relative).clamp(0, self.focus)).cumsum(dim=0)
        # Evenly spaced draws give each sample its due, where independent ones would miss a third.
        draws = (torch.arange(count) + torch.rand(1).double()) * (bounds[-1] / count)
        return torch.searchsorted(bounds, draws, right=True).clamp_max(count - 1)[torch.randperm(count)]
