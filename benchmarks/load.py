"""A load generator on bare sockets, so that it takes little of the cores that it shares with the server."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import cycle

import httpx
import uvloop

HOST = "127.0.0.1"
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def wire(path: str, **body: object) -> bytes:
    """A POST request as it goes on the wire. Takes httpx's `content`, `json` or `files`."""
    request = httpx.Request("POST", f"http://{HOST}{path}", **body)
    headers = b"".join(name + b": " + value + b"\r\n" for name, value in request.headers.raw)
    return f"POST {path} HTTP/1.1\r\n".encode() + headers + b"\r\n" + request.read()


async def exchange(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, request: bytes
) -> tuple[int, bytes]:
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    return int(head[9:12]), await reader.readexactly(int(_LENGTH.findall(head)[0]))


async def latencies(port: int, requests: Sequence[bytes], connections: int, seconds: float) -> list[float]:
    """Each connection sends its next request when the last is answered. Any reply but 200 is an error."""
    times: list[float] = []
    upcoming, end = cycle(requests), time.perf_counter() + seconds

    async def connection() -> None:
        reader, writer = await asyncio.open_connection(HOST, port)
        while (start := time.perf_counter()) < end:
            status, body = await exchange(reader, writer, next(upcoming))
            if status != 200:
                raise RuntimeError(f"status {status}: {body[:200]!r}")
            times.append(time.perf_counter() - start)
        writer.close()

    await asyncio.gather(*(connection() for _ in range(connections)))
    return times


def run_load(port: int, requests: Sequence[bytes], connections: int, seconds: float) -> list[float]:
    return uvloop.run(latencies(port, requests, connections, seconds))


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    start_seconds: float


@contextmanager
def running(module: str, *arguments: object) -> Iterator[Server]:
    """Runs `python -m module arguments PORT` until the block ends, and waits for the port to open."""
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    start = time.perf_counter()
    command = [sys.executable, "-m", module, *map(str, arguments), str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex((HOST, port)) == 0:
                        break
                if process.poll() is not None or time.perf_counter() - start > 120:
                    raise RuntimeError(f"{module} did not start")
                time.sleep(0.02)
            yield Server(port, process.pid, time.perf_counter() - start)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def digitcaps_server() -> AbstractContextManager[Server]:
    return running("digitcaps", "serve", "--port")
