"""The bodies that we hand to httpx. Each serves both its plain and its async client."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator, Iterator
from importlib import import_module
from typing import Any

from ..call import Call
from ..replay import Failure, Playback


class CopiedUpload:
    def __init__(self, stream: Any, call: Call) -> None:
        self._stream, self._call = stream, call

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            self._call.send(chunk)
            yield chunk
        self._call.end_request()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._call.send(chunk)
            yield chunk
        self._call.end_request()


class CopiedReply:
    """It reads no further than the program does, so closing it still ends the download."""

    def __init__(self, stream: Any, call: Call) -> None:
        self._stream, self._call = stream, call

    def __iter__(self) -> Iterator[bytes]:
        with self._call.reporting_errors():
            for chunk in self._stream:
                self._call.receive(chunk)
                yield chunk
        self._call.finish()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with self._call.reporting_errors():
            async for chunk in self._stream:
                self._call.receive(chunk)
                yield chunk
        self._call.finish()

    def close(self) -> None:
        self._call.stop()
        self._stream.close()

    async def aclose(self) -> None:
        self._call.stop()
        await self._stream.aclose()


class PlayedReply:
    def __init__(self, errors: Any, playback: Playback, request: Any) -> None:
        self._errors, self._playback = errors, playback
        self._read_timeout: float | None = request.extensions.get("timeout", {}).get("read")

    def __iter__(self) -> Iterator[bytes]:
        yield from self._playback.chunks
        self.fail()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self._playback.chunks:
            yield chunk
        await self.fail_async()

    def fail(self) -> None:
        if self._playback.failure:
            seconds, error = self._ending(self._playback.failure)
            time.sleep(seconds)
            raise error

    async def fail_async(self) -> None:
        if self._playback.failure:
            seconds, error = self._ending(self._playback.failure)
            await import_module("anyio").sleep(seconds)
            raise error

    def _ending(self, failure: Failure) -> tuple[float, Exception]:
        """How long to wait, and what to raise then."""
        errors = self._errors
        recorded = getattr(errors, failure.name, None)
        if isinstance(recorded, type) and issubclass(recorded, Exception):
            return 0, recorded(failure.message)
        if failure.is_timeout and self._read_timeout is not None and self._read_timeout <= failure.seconds:
            return self._read_timeout, errors.ReadTimeout("timed out")
        return failure.seconds if failure.is_timeout else 0, errors.ReadError("The connection was dropped.")
