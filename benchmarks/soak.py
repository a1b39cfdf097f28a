"""A real server on loopback under overload, large images and a long run: `python -m benchmarks.soak`."""

import argparse
import asyncio
import time
from collections import Counter
from itertools import cycle
from statistics import median

import numpy as np
import orjson
import psutil
import uvloop

from benchmarks import inputs
from benchmarks.load import HOST, Server, digitcaps_server, exchange, latencies, wire
from benchmarks.timing import table

_PROBE = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"


def _milliseconds(times: list[float]) -> str:
    return "{:.1f} ms median, {:.0f} ms at the 99th percentile".format(*np.percentile(times, [50, 99]) * 1e3)


async def overload(server: Server, seconds: float = 60, factor: int = 13, clients: int = 900) -> None:
    """Clients ask on a timetable, whatever the replies, as far as their connections allow."""
    requests = [
        wire("/api/predict", content=inputs.canvas_png(drawing)) for drawing in inputs.drawings(None, 100)
    ]
    probe = await asyncio.open_connection(HOST, server.port)
    expected = [orjson.loads((await exchange(*probe, request))[1])["scores"] for request in requests]
    before = await latencies(server.port, requests, 1, 2)
    capacity = len(await latencies(server.port, requests, 32, 3)) / 3
    probe[1].close()
    times: dict[object, list[float]] = {200: [], 503: [], "probe": []}
    wrong, begin, period = 0, time.perf_counter(), clients / (factor * capacity)

    async def client(number: int) -> None:
        nonlocal wrong
        due = begin + period * number / clients
        await asyncio.sleep(due - time.perf_counter())
        connection = await asyncio.open_connection(HOST, server.port)
        while (start := time.perf_counter()) < begin + seconds:
            status, body = await exchange(*connection, _PROBE if number == 0 else requests[number % 100])
            times["probe" if number == 0 and status == 200 else status].append(time.perf_counter() - start)
            if status == 200 and number:
                scores = zip(orjson.loads(body)["scores"], expected[number % 100], strict=True)
                wrong += max(abs(got - true) for got, true in scores) > 1e-4
            due += period
            await asyncio.sleep(due - time.perf_counter())
        connection[1].close()

    # A client that waits for an accepted request misses its turns, so the rate reached is reported.
    await asyncio.gather(*(client(number) for number in range(clients)))
    offered = (len(times[200]) + len(times[503])) / seconds
    rows = [
        ["Offered", f"{offered:,.0f} requests/s, {offered / capacity:.1f}× the capacity of {capacity:,.0f}"],
        ["Accepted", f"{len(times[200]) / seconds:,.0f}/s, {wrong} wrong, {_milliseconds(times[200])}"],
        ["Refused with 503", _milliseconds(times[503])],
        ["`/healthz`", _milliseconds(times["probe"])],
        ["Median before", f"{median(before) * 1e3:.1f} ms"],
        [
            "Median in the second after",
            f"{median(await latencies(server.port, requests, 1, 1)) * 1e3:.1f} ms",
        ],
    ]
    table(f"Overload for {seconds:.0f} s", ["", ""], rows)


async def large_images(server: Server, count: int = 30) -> None:
    drawing, process = inputs.drawings(None, 8)[7], psutil.Process(server.pid)
    png = inputs.canvas_png(drawing, 8000)
    rows = []
    for name, data in {
        "64-megapixel PNG": png,
        "The same, padded to 32 MiB": png.ljust(2**25, b"\0"),
    }.items():
        request, peak = wire("/api/predict", content=data), 0

        async def post(request: bytes = request) -> int:
            reader, writer = await asyncio.open_connection(HOST, server.port)
            status, _ = await exchange(reader, writer, request)
            writer.transport.abort()
            return status

        replies = asyncio.gather(*(post() for _ in range(count)))
        while not replies.done():
            peak = max(peak, process.memory_info().rss)
            await asyncio.sleep(0.005)
        rows.append([name, dict(Counter(replies.result())), f"{peak / 1e6:,.0f}"])
    table(f"{count} large images at once", ["", "Statuses", "Peak resident MB"], rows)


async def long_run(server: Server, total: int = 200_000, stages: int = 5) -> None:
    requests = []
    for index, drawing in enumerate(inputs.drawings(None, 50)):
        strokes, png = {"strokes": [stroke.tolist() for stroke in drawing]}, inputs.canvas_png(drawing, 96)
        rare = ("perturb", "explain/capsnet", "explain/cnn", "separate", "compare")[index % 5]
        requests += [
            wire(f"/api/predict?model={model}", json=strokes) for model in ("linear", "mlp", "cnn")
        ] * 2
        requests += [
            wire("/api/predict", content=png),
            wire("/api/predict?model=mlp", files={"file": png}),
        ] * 2
        requests += [wire("/api/reconstruct", json={"digit": 3, "vector": [index / 200] * 16})] * 3
        requests += [wire("/api/predict", content=png[:200]), wire(f"/api/{index}"), _PROBE] * 2
        requests += [
            wire(f"/api/{rare}", json=strokes),
            wire("/api/predict/batch", json={"inputs": [strokes, {}]}),
        ]
    upcoming, statuses, rows = cycle(requests), Counter(), []

    async def client(count: int) -> None:
        connection = await asyncio.open_connection(HOST, server.port)
        for _ in range(count):
            status, _ = await exchange(*connection, next(upcoming))
            statuses[status] += 1
        connection[1].close()

    for _ in range(stages):
        await asyncio.gather(*(client(total // stages // 16) for _ in range(16)))
        rows.append([f"{statuses.total():,}", f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f}"])
    table(f"A long mixed run, statuses {dict(statuses)}", ["Requests", "Resident MB"], rows)


if __name__ == "__main__":
    parts = {"overload": overload, "images": large_images, "long": long_run}
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for part in parser.parse_args().only:
        with digitcaps_server() as running:
            uvloop.run(parts[part](running))
