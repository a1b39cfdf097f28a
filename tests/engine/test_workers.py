import asyncio
import threading

import pytest

from digitcaps.engine import workers as module
from digitcaps.engine.workers import Workers


def while_held(submit, batch_limit=4):
    """Queues what `submit` gives while the only thread is busy, and then gives each result or error."""

    async def scenario():
        workers, started, release = Workers(1, batch_limit), threading.Event(), threading.Event()
        held = workers.run(lambda: (started.set(), release.wait()))
        started.wait()
        futures = submit(workers)
        release.set()
        results = await asyncio.gather(held, *futures, return_exceptions=True)
        workers.close()
        return results[1:]

    return asyncio.run(scenario())


def test_waiting_jobs_are_batched_up_to_the_limit():
    def with_size(items):
        return [(item, len(items)) for item in items]

    results = while_held(lambda workers: [workers.run_batched(lambda n=n: n, with_size) for n in range(6)])
    assert results == [(0, 4), (1, 4), (2, 4), (3, 4), (4, 2), (5, 2)]


def test_jobs_for_different_models_are_not_mixed():
    def negated(items):
        return [-item for item in items]

    assert while_held(lambda workers: [workers.run_batched(lambda: 1, way) for way in (list, negated)]) == [
        1,
        -1,
    ]


def test_a_failure_takes_only_its_own_job_and_spares_the_worker():
    def inverses(items):
        return [1 / item for item in items]

    def submit(workers):
        return [
            workers.run_batched(lambda text=text: int(text), inverses) for text in ("2", "x", "0", "4", "5")
        ]

    half, unprepared, unfinished, *rest = while_held(submit)
    assert (half, type(unprepared), type(unfinished), rest) == (
        0.5,
        ValueError,
        ZeroDivisionError,
        [0.25, 0.2],
    )


def test_a_cancelled_job_is_never_begun():
    done = []

    def submit(workers):
        workers.run(lambda: done.append("left")).cancel()
        return [workers.run(lambda: done.append("stayed"))]

    while_held(submit)
    assert done == ["stayed"]


@pytest.mark.parametrize(("handicap", "order"), [(60, ["drawing", "bulk"]), (-1, ["bulk", "drawing"])])
def test_bulk_work_gives_way_but_only_for_a_while(monkeypatch, handicap, order):
    monkeypatch.setattr(module, "_BULK_HANDICAP", handicap)
    done = []
    while_held(
        lambda w: [w.run(lambda: done.append("bulk"), bulk=True), w.run(lambda: done.append("drawing"))]
    )
    assert done == order
