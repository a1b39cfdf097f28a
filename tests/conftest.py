import os
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import torch
from hypothesis import settings
from tests.servers import start_server

from digitcaps.cli import main
from digitcaps.engine.engine import Engine
from digitcaps.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)  # as the engine does; on a busy machine more threads only wait for each other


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


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the `digitcaps` command in this process."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["digitcaps", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=ending.value.code, out=out, err=err)

    return command


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not torch.cuda.is_available():
        pytest.skip("needs an NVIDIA GPU")
