import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from tests.samples import SEVEN, picture
from tests.servers import server_process, start_server

ORIGIN = "https://school.example"


@pytest.fixture(scope="module")
def configured():
    with start_server(
        cors_origins=f"https://other.example, {ORIGIN}/", upload_timeout=0.3, precision="fp32"
    ) as url:
        yield url


def samples(url):
    return [
        sample
        for family in text_string_to_metric_families(httpx.get(f"{url}/metrics").text)
        for sample in family.samples
    ]


def test_probes(api):
    assert [api.get(path).json()["status"] for path in ("/healthz", "/readyz")] == ["alive", "ready"]


def test_metrics_are_prefixed_and_labelled_by_route_not_by_address(api, server_url):
    api.post("/api/predict", json={"strokes": SEVEN})
    for path in ("/secret", "/v2/models/secret", "/static/secret"):
        api.get(path)
    found = samples(server_url)
    assert all(sample.name.startswith("digitcaps_") for sample in found)
    assert "secret" not in str(found)
    counted = {
        sample.name
        for sample in found
        if sample.value and sample.labels.get("route") in (None, "/api/predict")
    }
    assert counted >= {
        f"digitcaps_{name}"
        for name in ("requests_total", "request_seconds_count", "queue_seconds_count", "batch_size_count")
    }


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_pages_are_fresh_and_their_files_are_local_and_kept_for_good(api, path):
    page = api.get(path)
    assert page.headers["cache-control"] == "no-cache"
    assert page.headers["content-security-policy"].startswith("default-src 'self'")
    assert "unsafe" not in page.headers["content-security-policy"]
    addresses = re.findall(r'<(?:script|link)[^>]*(?:src|href)="(?!data:)([^"]+)"', page.text)
    assert addresses
    for address in addresses:
        assert re.match(r"static/(swagger/)?[0-9a-f]{12}/", address)
        assert "immutable" in api.get(address).raise_for_status().headers["cache-control"]


def test_cors_is_off_unless_configured(server_url, configured):
    def allowed(url, origin):
        asking = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "content-type",
        }
        return httpx.options(f"{url}/api/predict", headers=asking).headers.get("access-control-allow-origin")

    assert [
        allowed(server_url, ORIGIN),
        allowed(configured, ORIGIN),
        allowed(configured, "https://x.example"),
    ] == [None, ORIGIN, None]


def test_precision_can_be_set(configured):
    assert httpx.get(f"{configured}/api/models").json()["precision"] == "fp32"


def test_a_stalled_upload_times_out(configured):
    with socket.create_connection(("127.0.0.1", httpx.URL(configured).port), timeout=30) as connection:
        connection.sendall(b"POST /api/predict HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\nabc")
        assert connection.recv(4096).startswith(b"HTTP/1.1 408")


def test_sigterm_finishes_accepted_work_and_the_log_holds_nothing():
    def batches_done():
        return next(sample.value for sample in samples(url) if sample.name == "digitcaps_batch_size_count")

    with server_process(stderr=subprocess.PIPE) as (process, url), ThreadPoolExecutor() as pool:
        httpx.post(f"{url}/api/predict?model=secret", content=b"secret")
        as_parts = {"content-type": "multipart/form-data; boundary=b"}
        httpx.post(f"{url}/api/predict", content=b"--secret", headers=as_parts)
        reply = pool.submit(
            httpx.post, f"{url}/api/predict/batch", files=[("file", picture())] * 500, timeout=60
        )
        while not batches_done() and not reply.done():
            pass
        process.terminate()
        assert [result["digit"] for result in reply.result().json()["results"]] == [7] * 500
        assert process.communicate(timeout=60) == ("", "")


def test_the_server_imports_nothing_that_only_training_needs():
    script = "import sys, digitcaps.cli, digitcaps.api.app as a; a.create_app(); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not modules & {"torchvision", "digitcaps.training", "torch._dynamo"}
