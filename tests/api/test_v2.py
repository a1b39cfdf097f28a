import json

import numpy as np
import pytest
import tritonclient.http as triton
from hypothesis import given
from hypothesis import strategies as st
from tests.samples import digit_images
from tritonclient.utils import InferenceServerException

IMAGES = digit_images(10)
TENSOR = {"name": "pixels", "datatype": "FP32", "shape": [1, 1, 28, 28]}
INFER = "/v2/models/capsnet/infer"


@pytest.fixture
def client(server_url):
    with triton.InferenceServerClient(server_url.removeprefix("http://")) as client:
        yield client


def pixels(**options):
    return [
        triton.InferInput("pixels", [10, 1, 28, 28], "FP32").set_data_from_numpy(IMAGES[:, None], **options)
    ]


def test_health_and_metadata(client):
    assert [client.is_server_live(), client.is_server_ready(), client.is_model_ready("cnn", "1")] == [
        True
    ] * 3
    assert not client.is_model_ready("resnet")
    assert client.get_server_metadata()["name"] == "digitcaps"
    metadata = client.get_model_metadata("capsnet")
    assert metadata["inputs"] == [TENSOR | {"shape": [-1, 1, 28, 28]}]
    assert [output["name"] for output in metadata["outputs"]] == ["scores", "vectors"]


def test_the_clients_defaults(client, engine):
    result = client.infer("capsnet", pixels(), request_id="first")
    np.testing.assert_allclose(result.as_numpy("vectors"), engine.capsules(IMAGES), atol=1e-5)
    assert result.as_numpy("scores").argmax(axis=1).tolist() == list(range(10))
    assert result.get_response()["id"] == "first"


@pytest.mark.parametrize("binary_in", [False, True])
@pytest.mark.parametrize("binary_out", [False, True])
def test_json_and_binary_tensors(client, engine, binary_in, binary_out):
    wanted = [triton.InferRequestedOutput("scores", binary_out)]
    result = client.infer("mlp", pixels(binary_data=binary_in), "1", wanted)
    np.testing.assert_allclose(result.as_numpy("scores"), engine.scores("mlp", IMAGES), atol=1e-5)
    assert ("data" not in result.get_output("scores")) == binary_out


def test_errors_reach_the_client(client):
    with pytest.raises(InferenceServerException, match="no output `vectors`"):
        client.infer("mlp", pixels(), outputs=[triton.InferRequestedOutput("vectors")])


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"data": [255] * 784}, 422, "0 to 1"),
        ({"data": [0] * 783}, 422, "784"),
        ({"data": ["0"] * 784}, 422, "numbers"),
        ({"data": [[0], [0, 0]]}, 422, "numbers"),
        ({"shape": [1, 28, 28, 1]}, 422, "shape"),
        ({"shape": [1025, 1, 28, 28]}, 413, "1,024"),
        ({"datatype": "UINT8"}, 422, "FP32"),
        ({}, 422, "binary_data_size"),
    ],
)
def test_refusals_take_the_protocols_form(api, change, status, words):
    response = api.post(INFER, json={"inputs": [TENSOR | change]})
    assert (response.status_code, list(response.json())) == (status, ["error"])
    assert words in response.json()["error"]


@given(
    st.binary(min_size=4, max_size=4),
    st.sampled_from([784, 784, 783, 0]),
    st.sampled_from([0, 0, -1, 1, 10**20]),
)
def test_binary_tensors_are_answered_only_when_whole_and_in_range(api, value, count, slip):
    header = json.dumps({"inputs": [TENSOR | {"parameters": {"binary_data_size": 4 * count}}]}).encode()
    length = {"Inference-Header-Content-Length": str(len(header) + slip)}
    valid = count == 784 and not slip and 0 <= np.frombuffer(value, "<f4")[0] <= 1
    assert api.post(INFER, content=header + value * count, headers=length).status_code == (
        200 if valid else 422
    )
