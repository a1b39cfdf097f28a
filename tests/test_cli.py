import io
import json
import shutil
import socket
import sys

import pytest
from tests.samples import handwriting, picture

from digitcaps.settings import Settings


@pytest.fixture
def folder(tmp_path):
    for label, strokes in handwriting(3):
        (tmp_path / f"{label}.png").write_bytes(picture(strokes))
    (tmp_path / "notes.txt").write_text("not a picture")
    return tmp_path


@pytest.fixture(params=["local", "server"])
def where(request):
    return ["--url", request.getfixturevalue("server_url")] if request.param == "server" else []


def test_predict_reads_a_folder(run, folder, where):
    result = run("predict", folder, *where)
    assert [line.split("\t")[:2] for line in result.out.splitlines()] == [
        [str(folder / f"{n}.png"), str(n)] for n in range(3)
    ]
    assert result.code == 0


def test_a_bad_file_is_reported_and_the_rest_are_read(run, folder, where):
    result = run(
        "predict",
        folder / "notes.txt",
        folder / "gone.png",
        folder / "2.png",
        "--json",
        "--model",
        "cnn",
        *where,
    )
    text, gone, two = map(json.loads, result.out.splitlines())
    assert ("not a supported image" in text["error"], "No such file" in gone["error"]) == (True, True)
    assert (two["model"], two["digit"], result.code) == ("cnn", 2, 1)


def test_a_file_name_stays_on_its_line(run, tmp_path):
    (tmp_path / "số\n\x1b[2J.png").write_bytes(picture())
    assert "số\\n\\x1b[2J.png\t7" in run("predict", tmp_path, "--model", "mlp").out


def test_a_screenshots_name_is_printed_as_it_is(run, tmp_path):
    path = tmp_path / "Screenshot at 9.41.00\u202fAM.png"
    path.write_bytes(picture())
    assert run("predict", path, "--model", "mlp").out.startswith(f"{path}\t7")


def test_a_name_that_the_output_cannot_encode_is_escaped(run, tmp_path, monkeypatch):
    (tmp_path / "số.png").write_bytes(picture())
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    run("predict", tmp_path, "--model", "mlp")
    assert rb"s\u1ed1.png" in output.buffer.getvalue()


def test_a_malformed_url_gives_one_line(run, folder):
    result = run("predict", folder, "--url", "http://127.0.0.1:abc")
    assert (result.code, result.err) == (1, "Error: Invalid port: 'abc'\n")


def test_a_port_in_use_gives_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "in use" in result.err


def test_an_unreachable_server_gives_one_line(run, folder):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("predict", folder, "--url", f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert (result.code, result.err.count("\n"), "Cannot reach" in result.err) == (1, 1, True)


def test_a_missing_weights_file_stops_start_up(run, tmp_path):
    shutil.copy(Settings().models / "linear.safetensors", tmp_path)
    result = run("serve", "--port", 0, "--models", tmp_path)
    assert (result.code, "mlp.safetensors is missing" in result.err) == (1, True)


def test_a_bad_environment_variable_is_named(run, monkeypatch):
    monkeypatch.setenv("DIGITCAPS_MAX_QUEUE", "many")
    assert "DIGITCAPS_MAX_QUEUE" in run("serve").err
