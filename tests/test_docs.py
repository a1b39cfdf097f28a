"""The manual's examples run, and its links lead somewhere. Blocks marked `console` are only shown."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tests.samples import picture

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (language, code) in enumerate(
        re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.S)
    )
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_runs(language, code, server_url, tmp_path):
    if language == "sh" and not (shutil.which("sh") and shutil.which("curl")):
        pytest.skip("needs sh and curl")
    for kind, name in (("PNG", "seven.png"), ("JPEG", "seven.jpg")):
        (tmp_path / name).write_bytes(picture(kind=kind))
    code = code.replace("127.0.0.1:8000", server_url.removeprefix("http://"))
    strict = 'curl() { command curl --fail --silent --show-error "$@"; }\n'
    command = ["sh", "-ec", strict + code] if language == "sh" else [sys.executable, "-c", code]
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(command, cwd=tmp_path, env=os.environ | path, capture_output=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
