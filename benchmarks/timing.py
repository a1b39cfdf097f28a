"""Timing calls, and printing tables."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count
from statistics import median


def race(
    contestants: Mapping[str, Callable[[int], object]], seconds: float = 0.7, rounds: int = 3
) -> dict[str, float]:
    """Median seconds a call. Turns alternate, so that drift in the machine's speed hits everyone alike."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, call in contestants.items():
            time.sleep(0.25)  # the previous library's threads spin for a while
            call(0)
            end = time.perf_counter() + seconds
            for index in count(len(times[name]) + 1):
                start = time.perf_counter()
                call(index)
                times[name].append(time.perf_counter() - start)
                if time.perf_counter() > end:
                    break
    return {name: median(values) for name, values in times.items()}


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
