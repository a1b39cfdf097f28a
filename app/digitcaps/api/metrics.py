"""Prometheus metrics. Labels come from the app's own routes, never from a request's text."""

import time

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_CLIENT_LEFT = 499  # nginx's code


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(namespace="digitcaps", registry=registry)
        self.requests = Counter(
            "digitcaps_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.latency = Histogram(
            "digitcaps_request_seconds",
            "From headers received to reply sent.",
            ["route"],
            registry=registry,
            buckets=_SECONDS,
        )
        self.queue_time = Histogram(
            "digitcaps_queue_seconds",
            "How long work waited for a thread.",
            registry=registry,
            buckets=_SECONDS,
        )
        self.batch_size = Histogram(
            "digitcaps_batch_size",
            "Digits predicted together.",
            registry=registry,
            buckets=(1, 2, 4, 8, 16, 32, 64),
        )


class CountRequests:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app, self.metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start, status = time.perf_counter(), _CLIENT_LEFT

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self.app(scope, receive, note_status)
        except Exception:
            status = 500
            raise
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self.metrics.requests.labels(route, status).inc()
            self.metrics.latency.labels(route).observe(time.perf_counter() - start)
