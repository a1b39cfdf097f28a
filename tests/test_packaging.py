import os
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
from tests.samples import SEVEN
from tests.servers import start_server

ROOT = Path(__file__).parents[1]


def test_the_wheel_serves_the_page_and_predicts_outside_the_checkout(tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"digitcaps"}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.fspath(site))
    monkeypatch.delenv("DIGITCAPS_MODELS", raising=False)
    with start_server() as url:
        assert 'data-testid="pad"' in httpx.get(url).text
        assert httpx.post(f"{url}/api/predict", json={"strokes": SEVEN}).json()["digit"] == 7
    where = "from digitcaps.settings import Settings; print(Settings().models)"
    assert Path(subprocess.check_output([sys.executable, "-c", where], text=True).strip()).is_relative_to(
        site
    )
