"""Admission: a request's body is read within limits before any route sees it."""

import asyncio

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from digitcaps.api.problems import BusyError, RefusalError, problem_reply, section
from digitcaps.imaging import TooLargeError

MAX_BODY = 32 * 2**20
_BODY_BUDGET = 8 * MAX_BODY  # all bodies in memory together
_SMALL_BODY = 2**17  # admitted even when large ones have used the budget up
_SLOWEST_UPLOAD = 16 * 2**10  # bytes a second
_WATCH_AFTER = 0.02  # seconds; quicker requests are not worth a task that watches for the client leaving


class Gate:
    """Bounds the requests and bytes held at once, and drops the work of clients that have left.

    Only POST requests and those under /api carry work. The rest, health probes among them, always pass.
    """

    def __init__(self, app: ASGIApp, max_queue: int, upload_timeout: float) -> None:
        self.app, self.max_queue, self.upload_timeout = app, max_queue, upload_timeout
        self.requests = 0
        self.bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (scope["method"] != "POST" and section(scope) != "api"):
            return await self.app(scope, receive, send)
        try:
            self._check(int(Headers(scope=scope).get("content-length", 0)))
            body = await self._read(receive)
        except (RefusalError, TooLargeError) as error:
            return await problem_reply(scope, error)(scope, receive, send)
        except ClientDisconnect:
            return None
        self.requests += 1
        self.bytes += len(body)
        try:
            return await self._serve(scope, body, receive, send)
        finally:
            self.requests -= 1
            self.bytes -= len(body)

    def _check(self, size: int, counted: int = 0) -> None:
        if size > MAX_BODY:
            raise TooLargeError(
                f"The body is over {MAX_BODY // 2**20} MiB. Send a smaller file or fewer items."
            )
        if self.requests >= self.max_queue or (
            size > _SMALL_BODY and self.bytes - counted + size > _BODY_BUDGET
        ):
            raise BusyError

    async def _read(self, receive: Receive) -> bytes:
        chunks, size = [], 0
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(self.upload_timeout) as timeout:
                while True:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise ClientDisconnect
                    chunks.append(chunk := message.get("body", b""))
                    size += len(chunk)
                    self.bytes += len(chunk)
                    self._check(size, counted=size)
                    if not message.get("more_body"):
                        return b"".join(chunks)
                    # Bytes buy time, so a slow link gets through and a trickle does not.
                    earned = (timeout.when() or 0) + len(chunk) / _SLOWEST_UPLOAD
                    timeout.reschedule(min(earned, loop.time() + self.upload_timeout))
        except TimeoutError:
            raise RefusalError(
                408, "timeout", "The upload stalled. Send it again.", {"Connection": "close"}
            ) from None
        finally:
            self.bytes -= size

    async def _serve(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]
        watchers: list[asyncio.Task[None]] = []

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def watch() -> None:
            await receive()  # after the body, only a disconnection can come
            while_connected.reschedule(0)

        loop = asyncio.get_running_loop()
        timer = loop.call_later(_WATCH_AFTER, lambda: watchers.append(loop.create_task(watch())))
        try:
            async with asyncio.timeout(None) as while_connected:
                await self.app(scope, replay, send)
        except TimeoutError:
            if not while_connected.expired():
                raise
        finally:
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()
