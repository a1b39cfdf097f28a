import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from tests.samples import SEVEN, picture

from digitcaps import ApiError, Client


@pytest.fixture
def client(server_url):
    with Client(server_url) as client:
        yield client


def test_each_call(client, tmp_path):
    (tmp_path / "seven.png").write_bytes(picture())
    forms = [picture(), tmp_path / "seven.png", {"strokes": SEVEN}]
    assert [client.predict(form, "cnn").digit for form in forms] == [7] * 3
    *sevens, error = client.predict_batch([*forms, b"text"])
    assert ([seven.digit for seven in sevens], error.status) == ([7] * 3, 415)
    assert len(client.reconstruct(7, client.capsules(picture())["vectors"][7])["pixels"]) == 28
    assert client.reconstruct(np.int64(3), np.full(16, 0.25, np.float32))["vector"] == [0.25] * 16
    assert len(client.models()) == 4


def test_a_refusal_is_raised_with_its_cause(client):
    with pytest.raises(ApiError, match="No ink") as raised:
        client.predict({"strokes": []})
    assert (raised.value.status, raised.value.code) == (422, "no_ink")


def test_retry_after_is_honoured_and_a_path_prefix_is_kept(monkeypatch):
    paths, waits = [], []

    class BusyTwice(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_response(200 if len(paths) == 3 else 503)
            self.send_header("Retry-After", "2")
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b'{"models": []}')

    monkeypatch.setattr(time, "sleep", waits.append)
    with HTTPServer(("127.0.0.1", 0), BusyTwice) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with Client(f"http://127.0.0.1:{server.server_port}/digits", retries=2) as client:
            assert (client.models(), waits, paths) == ([], [2, 2], ["/digits/api/models"] * 3)
            with pytest.raises(ApiError, match="503"):
                client.models()
        server.shutdown()
