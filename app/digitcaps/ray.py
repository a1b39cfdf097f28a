"""Replicas under Ray Serve: `serve run digitcaps.ray:build replicas=2`. Needs the `ray` extra."""

from typing import Any

from fastapi import FastAPI
from ray import serve

from digitcaps.settings import Settings


def build(arguments: dict[str, str]) -> Any:
    """Takes `replicas`, and each replica's `cpus` and `gpus`. The rest comes from DIGITCAPS_* variables."""
    cpus = int(arguments.get("cpus", 1))

    def factory() -> FastAPI:
        from digitcaps.api.app import create_app  # only replicas need torch

        return create_app(Settings(threads=cpus))

    @serve.deployment(
        num_replicas=int(arguments.get("replicas", 2)),
        max_ongoing_requests=64,  # Ray's default of 5 would leave nothing to batch
        max_queued_requests=Settings().max_queue,
        logging_config={"enable_access_log": False},
        ray_actor_options={"num_cpus": cpus, "num_gpus": float(arguments.get("gpus", 0))},
    )
    @serve.ingress(factory)
    class DigitCaps:
        pass

    return DigitCaps.bind()  # type: ignore[attr-defined]
