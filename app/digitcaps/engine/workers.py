"""Threads that take work off the event loop, and batch what is already waiting."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

Input = TypeVar("Input")
Result = TypeVar("Result")

_BULK_HANDICAP = 0.05  # seconds for which bulk work lets later requests go first


@dataclass(slots=True)
class _Job:
    prepare: Callable[[], Any]
    finish: Callable[[list[Any]], Sequence[Any]] | None
    future: asyncio.Future[Any]
    queued_at: float = field(default_factory=time.perf_counter)
    result: Any = None
    error: Exception | None = None


class Workers:
    """Cancelling an awaited job drops it, if no thread has begun it."""

    def __init__(
        self,
        count: int,
        batch_limit: int = 1,
        on_wait: Callable[[float], None] = lambda seconds: None,
        on_batch: Callable[[int], None] = lambda size: None,
    ) -> None:
        self.count, self.batch_limit = count, batch_limit
        self._on_wait, self._on_batch = on_wait, on_batch
        self._interactive: deque[_Job] = deque()
        self._bulk: deque[_Job] = deque()
        self._changed = threading.Condition(threading.Lock())
        self.closed = False
        for _ in range(count):
            threading.Thread(target=self._serve, name="worker", daemon=True).start()

    def run(self, work: Callable[[], Result], *, bulk: bool = False) -> asyncio.Future[Result]:
        return self._submit(work, None, bulk)

    def run_batched(
        self,
        prepare: Callable[[], Input],
        finish: Callable[[list[Input]], Sequence[Result]],
        *,
        bulk: bool = False,
    ) -> asyncio.Future[Result]:
        """`finish` is called once for all the waiting jobs that share it, with what each has prepared."""
        return self._submit(prepare, finish, bulk)

    def close(self) -> None:
        """Let the threads end once the queue is empty."""
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def _submit(
        self, prepare: Callable[[], Any], finish: Callable[[list[Any]], Sequence[Any]] | None, bulk: bool
    ) -> asyncio.Future[Any]:
        job = _Job(prepare, finish, asyncio.get_running_loop().create_future())
        with self._changed:
            (self._bulk if bulk else self._interactive).append(job)
            self._changed.notify()
        return job.future

    def _serve(self) -> None:
        while jobs := self._take():
            self._work([job for job in jobs if not job.future.cancelled()])
            del jobs  # an idle thread must not keep an upload alive

    def _take(self) -> list[_Job]:
        with self._changed:
            self._changed.wait_for(lambda: self._interactive or self._bulk or self.closed)
            interactive, bulk = self._interactive, self._bulk
            bulk_is_due = bulk and (
                not interactive or bulk[0].queued_at + _BULK_HANDICAP < interactive[0].queued_at
            )
            queue = bulk if bulk_is_due else interactive
            jobs = [queue.popleft()] if queue else []
            while (
                queue
                and jobs[0].finish
                and queue[0].finish is jobs[0].finish
                and len(jobs) < self.batch_limit
            ):
                jobs.append(queue.popleft())
            return jobs

    def _work(self, jobs: list[_Job]) -> None:
        for job in jobs:
            self._on_wait(time.perf_counter() - job.queued_at)
            try:
                job.result = job.prepare()
            except Exception as error:
                job.error = error
        if prepared := [job for job in jobs if job.finish and job.error is None]:
            self._on_batch(len(prepared))
            _finish(prepared)
        for loop in {job.future.get_loop() for job in jobs}:
            with suppress(RuntimeError):  # the loop has closed, so nobody waits
                loop.call_soon_threadsafe(_deliver, [job for job in jobs if job.future.get_loop() is loop])


def _finish(jobs: list[_Job]) -> None:
    assert jobs[0].finish
    try:
        results = jobs[0].finish([job.result for job in jobs])
    except Exception as error:
        if len(jobs) == 1:
            jobs[0].error = error
        else:
            for job in jobs:  # so that only the one at fault fails
                _finish([job])
    else:
        for job, result in zip(jobs, results, strict=True):
            job.result = result


def _deliver(jobs: list[_Job]) -> None:
    for job in jobs:
        if job.future.done():
            continue
        if job.error is None:
            job.future.set_result(job.result)
        else:
            job.future.set_exception(job.error)
