import ast
from pathlib import Path

import pytest

import digitcaps

FORBIDDEN = {
    "networks": {"imaging", "engine", "analysis", "api", "training", "cli", "numpy", "fastapi"},
    "imaging": {"networks", "engine", "analysis", "api", "training", "cli", "torch", "fastapi", "starlette"},
    "engine": {"analysis", "api", "training", "cli", "fastapi", "starlette"},
    "analysis": {"api", "training", "cli", "fastapi", "starlette"},
    "api": {"training", "cli"},
    "training": {"api", "cli"},
}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_run_one_way(layer):
    imported = set()
    for path in (Path(digitcaps.__file__).parent / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {
                    (prefix + name.name).removeprefix("digitcaps.").split(".")[0] for name in node.names
                }
    assert imported
    assert not imported & FORBIDDEN[layer]
