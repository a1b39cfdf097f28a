import os
from pathlib import Path

import httpx
import pytest
from hypothesis import settings
from tests.servers import start_server

from digitcaps.engine.engine import Engine
from digitcaps.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("DIGITCAPS_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set DIGITCAPS_DATA to a folder that holds MNIST, pen, scans and pngsuite")
    return Path(folder)


@pytest.fixture(scope="session")
def server_url():
    with start_server() as url:
        yield url


@pytest.fixture(scope="session")
def api(server_url):
    with httpx.Client(base_url=server_url, timeout=60) as client:
        yield client


@pytest.fixture(scope="session")
def engine():
    return Engine(Settings(device="cpu"))


@pytest.fixture(scope="session")
def reference():
    """The engine that runs the readable modules."""
    return Engine(Settings(device="cpu", precision="fp32"))
