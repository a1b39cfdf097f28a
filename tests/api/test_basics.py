import asyncio
import subprocess
import sys
import threading
from types import SimpleNamespace

import httpx
import pytest
from fastapi import FastAPI
from pydantic import TypeAdapter

from digitcaps.analysis import basics
from digitcaps.api.routes.basics import router
from digitcaps.engine.workers import Workers

HAND = {"W": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 1, 0.5]], "x": [4, 3, 2, 1], "b": [0, 0.1, 1.5]}


def test_scores(api):
    assert api.post("/api/basics/scores", json=HAND).json() == {
        "products": [[4, 0, 0, 0], [0, -3, 0, 0], [0, 0, 2, 0.5]],
        "scores": [4, -2.9, 4],
        "winners": [0, 2],
    }


@pytest.mark.parametrize(
    "change", [{"x": [1, 2, 3]}, {"W": [[1, 2, 3, 4]]}, {"b": [0, 0, 1001]}, {"b": [0, 0, "1"]}, {"bias": 1}]
)
def test_a_wrong_shape_or_value_is_refused_by_name(api, change):
    reply = api.post("/api/basics/scores", json=HAND | change)
    assert reply.status_code == 422
    assert reply.json()["detail"].startswith(next(iter(change)))


@pytest.mark.parametrize(
    ("path", "schema"),
    [("activations", basics.ActivationCurves), ("boundary", basics.Boundary), ("curve", basics.CurveFits)],
)
def test_replies_have_their_documented_shape(api, path, schema):
    reply = api.get(f"/api/basics/{path}")
    assert isinstance(TypeAdapter(schema).validate_json(reply.content, strict=True), schema)


def test_the_options_choose_the_network(api):
    reply = api.get("/api/basics/boundary?dataset=xor&activation=none&width=3&depth=2").json()
    assert [len(layer["biases"]) for layer in reply["layers"]] == [3, 3, 1]
    assert reply["labels"] == [x1 * x2 < 0 for x1, x2 in reply["points"]]
    assert len(reply["merged"]["weights"][0]) == 2


@pytest.mark.parametrize(
    "option", ["width=0", "width=9", "width=2.5", "depth=0", "depth=5", "dataset=moons", "activation=gelu"]
)
def test_the_options_are_finite(api, option):
    reply = api.get(f"/api/basics/boundary?{option}")
    assert reply.status_code == 422
    assert option.split("=")[0] in reply.json()["detail"]


def test_requests_at_the_same_time_train_once_and_off_the_event_loop(monkeypatch):
    threads = []

    def fit_curves(activation, real=basics.fit_curves):
        threads.append(threading.current_thread())
        return real(activation)

    monkeypatch.setattr(basics, "fit_curves", fit_curves)
    app = FastAPI()
    app.include_router(router)
    app.state.service = SimpleNamespace(slow_lane=Workers(2))

    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test") as client:
            return await asyncio.gather(*(client.get("/api/basics/curve") for _ in range(6)))

    replies = [*asyncio.run(ask()), *asyncio.run(ask())]
    app.state.service.slow_lane.close()
    assert len({reply.raise_for_status().content for reply in replies}) == 1
    assert len(threads) == 1
    assert threads[0] is not threading.current_thread()


def test_training_does_not_import_the_compiler():
    script = (
        "import sys; from digitcaps.analysis import basics; basics.train_boundary('xor', 'relu', 1, 1);"
        "basics.fit_curves('relu'); print('torch._dynamo' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
