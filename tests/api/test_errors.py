import base64
import struct
import zlib

import pytest
from PIL import Image
from tests.samples import SEVEN, picture, saved

AS_JSON = {"content-type": "application/json"}
STROKES = {"json": {"strokes": SEVEN}}
VECTOR = [0.1] * 16
MANY_FIELDS = dict.fromkeys(map(str, range(99)), 0)
PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="7.png"\r\n\r\n' + picture() + b"\r\n"


def claiming(width, height):
    """A small PNG whose header promises a large picture."""
    png = picture()
    header = b"IHDR" + struct.pack(">2I", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def text(body):
    return {"content": body, "headers": AS_JSON}


CASES = {
    "blank picture": ("predict", {"content": saved(Image.new("L", (50, 50), 255))}, 422, "No ink"),
    "blank pixels": ("predict", {"json": {"pixels": [0] * 784}}, 422, "No ink"),
    "blank, untouched": ("predict?normalize=false", {"json": {"pixels": [0] * 784}}, 422, "No ink"),
    "no strokes": ("compare", {"json": {"strokes": [[]]}}, 422, "No ink"),
    "empty body": ("predict", {}, 422, "empty"),
    "truncated file": ("predict", {"content": picture()[:150]}, 422, "damaged"),
    "not a picture": ("predict", {"content": b"%!PS-Adobe-3.0 EPSF-3.0"}, 415, "PNG"),
    "JSON without its type": ("predict", {"content": b'{"strokes": []}'}, 415, "Content-Type"),
    "JSON from Notepad, untyped": ("predict", {"content": b"\xef\xbb\xbf\r\n{}"}, 415, "Content-Type"),
    "JSON that is not UTF-8": ("basics/scores", text(b'{"\xff": 1}'), 422, "UTF-8"),
    "many fields": ("basics/scores", {"json": MANY_FIELDS}, 422, "known ones are W, x, b"),
    "many nested fields": ("morph", {"json": {"start": MANY_FIELDS}}, 422, "known ones are digit, vector"),
    "too many arrays": ("predict", text(b'{"pixels": [' + b"[]," * 10**6 + b"[]]}"), 413, "1,000,000"),
    "broken JSON": ("predict", text(b'{"strokes": [[[1, 2]]'), 422, "JSON"),
    "deep JSON": ("predict", text(b"[" * 5000 + b"]" * 5000), 422, "JSON"),
    "NaN": ("predict", text(b'{"pixels": [[NaN, 1]]}'), 422, "NaN"),
    "not an object": ("predict", {"json": SEVEN}, 422, "object"),
    "unknown field": ("predict", {"json": {"strokes": SEVEN, "x" * 9999: 1}}, 422, "Unknown field"),
    "two forms": ("predict", {"json": {"strokes": SEVEN, "image": ""}}, 422, "exactly one"),
    "ragged pixels": ("predict", {"json": {"pixels": [[1, 2], [3]]}}, 422, "rows"),
    "pixels out of range": ("predict", {"json": {"pixels": [[0, 256]]}}, 422, "255"),
    "pixels as text": ("predict", {"json": {"pixels": ["1"] * 99_999}}, 422, "number"),
    "three coordinates": ("predict", {"json": {"strokes": [[[1, 2, 3]]]}}, 422, "strokes.0.0"),
    "bad base64": ("predict", {"json": {"image": "%%%"}}, 422, "base64"),
    "other size, untouched": ("predict?normalize=false", {"content": picture()}, 422, "28×28"),
    "strokes, untouched": ("predict?normalize=false", STROKES, 422, "normalize"),
    "unknown model": ("predict?model=resnet", STROKES, 422, "capsnet"),
    "no iterations": ("capsules?iterations=0", STROKES, 422, "iterations"),
    "unknown format": ("reconstruct?format=gif", STROKES, 422, "png"),
    "vector alone": ("reconstruct", {"json": {"vector": VECTOR}}, 422, "digit"),
    "short vector": ("reconstruct", {"json": {"digit": 1, "vector": [0]}}, 422, "16"),
    "huge vector": ("reconstruct", {"json": {"digit": 1, "vector": [1e300] * 16}}, 422, "vector"),
    "two digits": ("reconstruct?digit=2", {"json": {"digit": 1, "vector": VECTOR}}, 422, "different"),
    "too fine a sweep": ("perturb?step=0.001", STROKES, 422, "step"),
    "NaN sweep": ("perturb?extent=nan", STROKES, 422, "extent"),
    "misnamed part": ("predict", {"files": {"image": picture()}}, 422, "`file`"),
    "option as a part": ("predict", {"files": {"file": picture()}, "data": {"model": "mlp"}}, 422, "query"),
    "two files": ("predict", {"files": [("file", picture())] * 2}, 422, "batch"),
    "no boundary": (
        "predict",
        {"content": b"x", "headers": {"content-type": "multipart/form-data"}},
        422,
        "boundary",
    ),
    "last part cut short": (
        "predict/batch",
        {"content": PART + PART[:200], "headers": {"content-type": "multipart/form-data; boundary=b"}},
        422,
        "cut short",
    ),
    "empty batch": ("predict/batch", {"json": {"inputs": []}}, 422, "inputs"),
    "bomb": ("predict", {"content": claiming(8001, 8001)}, 413, "megapixels"),
    "huge bomb": (
        "predict",
        {"json": {"image": base64.b64encode(claiming(10**5, 10**5)).decode()}},
        413,
        "megapixels",
    ),
    "too many points": ("predict", {"json": {"strokes": [[[1, 2]] * 20_001]}}, 413, "20,000"),
    "far too many points": ("predict", {"json": {"strokes": [[[1, 2]] * 99_999]}}, 413, "20,000"),
    "too many inputs": ("predict/batch", {"json": {"inputs": [{}] * 1025}}, 413, "1,024"),
    "too many files": ("predict/batch", {"files": [("file", b"x")] * 1025}, 413, "1,024"),
    "unknown route": ("nothing", STROKES, 404, "/docs"),
    "wrong method": ("models", STROKES, 405, "/docs"),
}


def assert_problem(response, status, words):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert response.json()["status"] == status
    assert words in response.json()["detail"]
    assert len(response.content) < 600


@pytest.mark.parametrize("case", CASES)
def test_a_refusal_names_its_cause(api, case):
    route, body, status, words = CASES[case]
    assert_problem(api.post(f"/api/{route}", **body), status, words)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused(api, chunked):
    chunks = [bytes(2**20)] * 32 + [b"x"]
    assert_problem(
        api.post("/api/predict", content=iter(chunks) if chunked else b"".join(chunks)), 413, "32 MiB"
    )


def test_a_body_at_the_limit_is_read(api):
    assert api.post("/api/predict", content=picture().ljust(32 * 2**20, b"\0")).json()["digit"] == 7
