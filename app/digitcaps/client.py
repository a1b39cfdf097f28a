"""A typed client for a DigitCaps server. It needs neither torch nor the models."""

import base64
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypedDict, cast

import httpx

from digitcaps.predictions import ModelName, Prediction

DigitInput = bytes | Path | Mapping[str, Any]
"""A picture file's bytes or path, or a JSON form such as `{"strokes": ...}` or `{"pixels": ...}`."""


class Capsules(TypedDict):
    digit: int
    lengths: list[float]
    vectors: list[list[float]]


class Reconstruction(TypedDict):
    digit: int
    vector: list[float]
    pixels: list[list[int]]


class ApiError(Exception):
    """The server refused a request, or one item of a batch."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail = status, code, detail

    @classmethod
    def from_problem(cls, problem: Mapping[str, Any]) -> Self:
        return cls(problem["status"], problem["code"], problem["detail"])


class Client:
    """Waits and tries again, up to `retries` times, when the server answers with `Retry-After`."""

    def __init__(self, url: str = "http://127.0.0.1:8000", *, timeout: float = 60, retries: int = 5) -> None:
        self._http = httpx.Client(base_url=url, timeout=timeout)
        self._timeout, self._retries = timeout, retries

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def models(self) -> list[dict[str, Any]]:
        return list(self._request("GET", "api/models")["models"])

    def predict(
        self, digit: DigitInput, model: ModelName = "capsnet", *, normalize: bool = True
    ) -> Prediction:
        return _prediction(self._post("api/predict", digit, model=model, normalize=normalize))

    def predict_batch(
        self, digits: Sequence[DigitInput], model: ModelName = "capsnet", *, normalize: bool = True
    ) -> list[Prediction | ApiError]:
        """One result for each digit, in order. A bad item gives an `ApiError` in its place."""
        inputs = [
            digit if isinstance(digit, Mapping) else {"image": base64.b64encode(_bytes(digit)).decode()}
            for digit in digits
        ]
        results = self._post("api/predict/batch", {"inputs": inputs}, model=model, normalize=normalize)[
            "results"
        ]
        return [
            ApiError.from_problem(item["error"]) if "error" in item else _prediction(item) for item in results
        ]

    def capsules(self, digit: DigitInput, *, iterations: int = 3, normalize: bool = True) -> Capsules:
        return cast(Capsules, self._post("api/capsules", digit, iterations=iterations, normalize=normalize))

    def reconstruct(self, digit: int, vector: Sequence[float]) -> Reconstruction:
        capsule = {"digit": int(digit), "vector": [float(value) for value in vector]}  # numpy's are not JSON
        return cast(Reconstruction, self._post("api/reconstruct", capsule))

    def _post(self, path: str, body: DigitInput, **options: str | int) -> Any:
        content = {"json": body} if isinstance(body, Mapping) else {"content": _bytes(body)}
        return self._request("POST", path, params=options, **content)

    def _request(self, method: str, path: str, **arguments: Any) -> Any:
        response = self._http.request(method, path, **arguments)
        for _ in range(self._retries):
            wait = response.headers.get("retry-after", "")
            if response.status_code not in (429, 503) or not wait.isdecimal() or int(wait) > self._timeout:
                break
            time.sleep(int(wait))
            response = self._http.request(method, path, **arguments)
        kind = response.headers.get("content-type", "")
        if response.is_success and kind.startswith("application/json"):
            return response.json()
        if kind.startswith("application/problem+json"):
            raise ApiError.from_problem(response.json())
        detail = (
            f"{response.url} answered {response.status_code} {response.reason_phrase}, not as DigitCaps does."
        )
        raise ApiError(response.status_code, "unexpected", detail)


def _bytes(file: bytes | Path) -> bytes:
    return file if isinstance(file, bytes) else Path(file).read_bytes()


def _prediction(reply: Mapping[str, Any]) -> Prediction:
    return Prediction(
        reply["model"], reply["digit"], reply["confidence"], reply["uncertain"], reply["scores"]
    )
