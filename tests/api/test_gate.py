"""Admission, against an app that holds each request until it is told to answer."""

import asyncio

import httpx
import pytest
from fastapi import Response

from digitcaps.api import gate as module
from digitcaps.api.gate import Gate


class HeldApp:
    def __init__(self):
        self.entered, self.release = asyncio.Queue(), asyncio.Event()

    async def __call__(self, scope, receive, send):
        if scope["method"] == "POST":
            self.entered.put_nowait(await receive())
            await self.release.wait()
        await Response()(scope, receive, send)


@pytest.mark.parametrize(("max_queue", "size"), [(2, 10), (99, 400_000)])
def test_requests_past_the_queue_or_the_memory_budget_get_503(monkeypatch, max_queue, size):
    monkeypatch.setattr(module, "_BODY_BUDGET", 1_000_000)

    async def scenario():
        app = HeldApp()
        gate = Gate(app, max_queue, upload_timeout=60)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(gate), base_url="http://test") as client:
            held = [asyncio.create_task(client.post("/", content=bytes(size))) for _ in range(2)]
            for _ in held:
                await app.entered.get()
            refused = await client.post("/", content=bytes(size))
            assert (refused.status_code, refused.headers["retry-after"], refused.json()["code"]) == (
                503,
                "1",
                "busy",
            )
            assert (await client.get("/api/basics/curve")).status_code == (503 if max_queue == 2 else 200)
            assert (await client.get("/healthz")).status_code == 200
            app.release.set()
            assert [(await request).status_code for request in held] == [200, 200]
            assert (await client.post("/", content=bytes(size))).status_code == 200
        assert (gate.requests, gate.bytes) == (0, 0)

    asyncio.run(scenario())


def test_work_ends_when_its_client_leaves():
    async def scenario():
        messages = [{"type": "http.disconnect"}, {"type": "http.request", "body": b"x"}]

        async def receive():
            return messages.pop()

        gate = Gate(HeldApp(), 1, upload_timeout=60)
        await asyncio.wait_for(
            gate({"type": "http", "method": "POST", "headers": []}, receive, pytest.fail), 30
        )
        assert (gate.requests, gate.bytes) == (0, 0)

    asyncio.run(scenario())
