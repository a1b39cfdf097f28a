"""Where the networks run."""

import joblib
import torch

from digitcaps.errors import SetupError


def resolve_device(name: str = "auto") -> torch.device:
    """`auto` takes CUDA, then Apple's MPS, then the CPU. A named device that is missing is an error."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    kind, _, index = name.partition(":")
    counts = {"cpu": lambda: 1, "cuda": torch.cuda.device_count, "mps": torch.mps.device_count}
    if kind not in counts or not (name == kind or index.isdecimal()):
        raise SetupError(f"There is no device called {name!r}. Use auto, cpu, cuda, cuda:N or mps.")
    if int(index or 0) >= counts[kind]():
        raise SetupError(
            f"The device {name} is not available to PyTorch on this machine. Use --device auto or cpu."
        )
    return torch.device(name)


def usable_cores() -> int:
    """Follows CPU affinity and a container's quota, which torch's own count ignores."""
    return int(joblib.cpu_count())
