"""A connection for aiohttp that plays a recorded reply and leads nowhere."""

from __future__ import annotations

import asyncio
from importlib import import_module
from typing import Any

from ..http1 import write_reply
from ..replay import Failure, Playback

_POLL_SECONDS = 0.002


def play(playback: Playback, connector: Any, req: Any) -> Any:
    module, failure = import_module("aiohttp.connector"), playback.failure
    if failure and failure.name == "ConnectionTimeoutError":
        raise asyncio.TimeoutError
    if failure and failure.name.startswith(("ConnectError", "ClientConnector", "ClientProxyConnection")):
        raise module.ClientConnectorError(req.connection_key, OSError(None, failure.message))
    loop = asyncio.get_running_loop()
    protocol = module.ResponseHandler(loop)
    protocol.transport = _Transport(protocol, playback)
    # It must not be kept for another request.
    protocol.force_close()
    return module.Connection(connector, req.connection_key, protocol, loop)


class _Transport(asyncio.Transport):
    def __init__(self, protocol: Any, playback: Playback) -> None:
        super().__init__()
        self._protocol, self._playback = protocol, playback
        self._is_closing = False
        self._is_reading = asyncio.Event()
        self._is_reading.set()
        self._task = asyncio.ensure_future(self._play())

    def write(self, data: Any) -> None:
        pass

    def pause_reading(self) -> None:
        self._is_reading.clear()

    def resume_reading(self) -> None:
        self._is_reading.set()

    def is_closing(self) -> bool:
        return self._is_closing

    def close(self) -> None:
        self._is_closing = True
        self._task.cancel()

    def abort(self) -> None:
        self.close()

    async def _play(self) -> None:
        for piece in write_reply(self._playback):
            await self._is_reading.wait()
            self._protocol.data_received(piece)
            # The program gets its turn to read.
            await asyncio.sleep(0)
        if self._playback.failure:
            await self._fail(self._playback.failure)

    async def _fail(self, failure: Failure) -> None:
        payload = self._protocol._payload
        # An error would hide the part of the reply that the program has not read yet.
        while self._protocol._buffer or getattr(payload, "_size", 0):
            await asyncio.sleep(_POLL_SECONDS)
        if failure.name.endswith("TimeoutError"):
            error = getattr(import_module("aiohttp"), failure.name, asyncio.TimeoutError)(
                *filter(None, [failure.message])
            )
            self._protocol.set_exception(error)
            if payload is not None:
                payload.set_exception(error)
            return
        await asyncio.sleep(failure.seconds if failure.is_timeout else 0)
        self._protocol.connection_lost(None)
