"""The one training loop."""

import ctypes
import math
import platform
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from rich.progress import Progress
from torch import Tensor, nn

from digitcaps.errors import SetupError

Step = TypeVar("Step")


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str
    """Describes the run, so that a different one never continues from its state."""

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        state: dict[str, Any] = torch.load(self.path, map_location="cpu")
        if state["run"] != self.run:
            raise SetupError(
                f"{self.path} is from an unfinished run with other data or options. "
                "Repeat that command to finish it, or delete the file to start again."
            )
        return state

    def save(self, **state: Any) -> None:
        unfinished = self.path.with_suffix(".partial")
        torch.save({"run": self.run, **state}, unfinished)
        unfinished.replace(self.path)


@dataclass(frozen=True)
class Schedule:
    title: str
    epochs: int
    steps_per_epoch: int
    weight_decay: float
    seed: int


def mixed_precision(device: torch.device) -> torch.autocast:
    """bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if device.type == "cpu":
        return torch.autocast(
            "cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        )
    native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def keep_freed_memory() -> None:
    """glibc unmaps each large tensor when it is freed, and paging it in again is a third of a step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(mmap_max, 0)
        libc.mallopt(trim_threshold, 2**31 - 1)


def _rate(progress: float) -> float:
    """One cycle: a short linear rise, then half a cosine."""
    return min(1.0, 0.05 + progress / 0.04) * (1 + math.cos(math.pi * progress)) / 2


def make_optimizer(groups: Sequence[dict[str, Any]], weight_decay: float) -> torch.optim.Optimizer:
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=weight_decay, fused=True)


def take_step(optimizer: torch.optim.Optimizer, compute_loss: Callable[[], Tensor]) -> Tensor:
    with mixed_precision(optimizer.param_groups[0]["params"][0].device):
        loss = compute_loss()
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()
    return loss.detach()


def fit(
    network: nn.Module,
    groups: Sequence[dict[str, Any]],
    loss_of: Callable[[Step, float], Tensor],
    batches: Callable[[], Iterator[Step]],
    validate: Callable[[], str],
    schedule: Schedule,
    checkpoint: Checkpoint,
    progress: Progress,
) -> None:
    """Train, saving after each epoch. Each has its own seed, so a resumed run ends as an unbroken one.

    `loss_of` takes a batch and the share of the run that is done.
    """
    peak_rates = [group["lr"] for group in groups]
    optimizer = make_optimizer(groups, schedule.weight_decay)
    first_epoch = 0
    if state := checkpoint.load():
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        first_epoch = state["epoch"]
        progress.console.print(f"{schedule.title}: resuming after epoch {first_epoch}")
    total = schedule.epochs * schedule.steps_per_epoch
    task = progress.add_task(schedule.title, total=total, completed=first_epoch * schedule.steps_per_epoch)
    for epoch in range(first_epoch, schedule.epochs):
        torch.manual_seed(schedule.seed * 100_003 + epoch)
        network.train()
        losses = []
        for step, batch in enumerate(batches(), epoch * schedule.steps_per_epoch):
            for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
                group["lr"] = peak * _rate(step / total)
            losses.append(take_step(optimizer, partial(loss_of, batch, step / total)))
            progress.advance(task)
        network.eval()
        checkpoint.save(network=network.state_dict(), optimizer=optimizer.state_dict(), epoch=epoch + 1)
        with torch.no_grad():
            report = f"loss {torch.stack(losses).mean():.4f}, validation: {validate()}"
        progress.console.print(f"{schedule.title} {epoch + 1}/{schedule.epochs}: {report}")
    network.eval()
