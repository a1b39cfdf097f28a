"""Schemathesis, through its strategies: its pytest plug-in needs an attribute that pytest 9.2 has dropped."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi import checks

# A body may match the schema and still hold no ink, so acceptance is not among the checks.
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def operations(server_url):
    schema = schemathesis.openapi.from_url(f"{server_url}/openapi.json")
    return [operation.ok() for operation in schema.get_all_operations()]


@pytest.mark.parametrize("mode", schemathesis.GenerationMode, ids=lambda mode: mode.value)
def test_replies_match_the_schema(operations, server_url, subtests, mode):
    for operation in operations:
        takes_input = operation.body or operation.query or operation.path_parameters
        if mode is schemathesis.GenerationMode.NEGATIVE and not takes_input:
            continue

        @given(operation.as_strategy(mode))
        @settings(
            max_examples=int(os.environ.get("FUZZ_EXAMPLES", 6)), suppress_health_check=list(HealthCheck)
        )
        def check(case):
            case.call_and_validate(base_url=server_url, checks=CHECKS)

        with subtests.test(operation.label):
            check()


def test_every_example_works_and_its_reply_matches_the_schema(api, operations, server_url):
    document = api.get("/openapi.json").json()
    posts = [operation for operation in operations if operation.method.upper() == "POST"]
    assert len(posts) >= 8
    for operation in posts:
        content = document["paths"][operation.path]["post"]["requestBody"]["content"]
        name = content["application/json"]["schema"]["$ref"].rpartition("/")[2]
        for example in document["components"]["schemas"][name]["examples"]:
            for model in ("cnn", "capsnet") if "{model}" in operation.path else (None,):
                case = operation.Case(
                    path_parameters=model and {"model": model}, body=example, media_type="application/json"
                )
                assert case.call_and_validate(base_url=server_url, checks=CHECKS).status_code == 200, (
                    case.path
                )
