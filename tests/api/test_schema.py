import os

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.specs.openapi import checks

schema = schemathesis.pytest.from_fixture("served_schema")


@pytest.fixture(scope="module")
def served_schema(server_url):
    return schemathesis.openapi.from_url(f"{server_url}/openapi.json")


@schema.parametrize()
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 6)), suppress_health_check=list(HealthCheck))
def test_replies_match_the_schema(case, server_url):
    # A body may match the schema and still hold no ink, so acceptance is not among the checks.
    conformance = [
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    case.call_and_validate(base_url=server_url, checks=[schemathesis.checks.not_a_server_error, *conformance])


def test_every_example_in_the_schema_works(api):
    document = api.get("/openapi.json").json()
    posts = {path: item["post"] for path, item in document["paths"].items() if "post" in item}
    assert len(posts) >= 8
    for path, operation in posts.items():
        name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        for example in document["components"]["schemas"][name]["examples"]:
            assert api.post(path.format(model="capsnet"), json=example).status_code == 200, path
