"""Running the app under uvicorn."""

import gc
import os
import socket
import sys
from collections.abc import Callable

import uvicorn

from digitcaps.errors import SetupError
from digitcaps.settings import Settings

_SHUTDOWN_SECONDS = 7  # Docker kills the process after 10


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise SetupError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    # The port is tried before the slow imports, and opened for good only once the models are warm.
    _listen(settings.host, settings.port).close()
    from digitcaps.api.app import create_app

    app = create_app(settings)
    gc.freeze()  # a full collection would otherwise walk all of torch, stalling every request
    sys.setswitchinterval(0.0005)  # so that parsing a large body hands Python's lock over promptly
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # addresses and query strings are users' content
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with _listen(settings.host, settings.port) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        engine = app.state.service.engine
        address = f"http://{host}:{listener.getsockname()[1]}"
        announce(f"DigitCaps is at {address} ({engine.device}, {engine.encoder.precision})")
        uvicorn.Server(config).run([listener])
