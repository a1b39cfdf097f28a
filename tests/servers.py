"""Real servers for the tests: `digitcaps serve` in a process of its own, on a free loopback port."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def server_process(stderr=None, **settings):
    """Yields the process and its address."""
    environment = os.environ | {f"DIGITCAPS_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "digitcaps", "serve", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True
    ) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, "the server did not start"
            yield process, address.group()
        finally:
            process.terminate()


@contextmanager
def start_server(**settings):
    with server_process(**settings) as (_, url):
        yield url
