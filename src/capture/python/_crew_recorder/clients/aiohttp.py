"""aiohttp, at the connection that it gets for each request. Its own parser and timers then work as they always do."""

from __future__ import annotations

import asyncio
import copy
from importlib import import_module
from typing import Any

from .. import settings
from ..call import Call
from ..http1 import WireTap
from ..patching import Function, around, around_async
from ..replay import Playback, decide_async
from ..request import Request, headers_of, origin, with_length
from ..traffic import RefusedError, approved, is_followed
from .aiohttp_playback import play

# The attribute of a connection's protocol that holds the tap of its present call.
_TAP = "_crew_recorder_tap"


def patch(module: Any) -> None:
    around_async(module.BaseConnector, "connect")(_connect)

    writer = import_module("aiohttp.http_writer").StreamWriter
    for name in ("_write", "_writelines"):
        if hasattr(writer, name):
            around(writer, name)(_write)

    @around(module.ResponseHandler, "data_received")
    def _received(original: Function, protocol: Any, data: bytes) -> Any:
        if tap := getattr(protocol, _TAP, None):
            tap.received(data)
        return original(protocol, data)

    @around(module.ResponseHandler, "connection_lost")
    def _lost(original: Function, protocol: Any, error: BaseException | None) -> Any:
        if tap := getattr(protocol, _TAP, None):
            tap.closed_by_server()
        return original(protocol, error)

    @around(module.ResponseHandler, "set_exception")
    def _failed(original: Function, protocol: Any, error: BaseException, *args: Any, **kwargs: Any) -> Any:
        if tap := getattr(protocol, _TAP, None):
            tap.call.fail(error)
        return original(protocol, error, *args, **kwargs)


def _write(original: Function, writer: Any, data: Any) -> Any:
    if tap := getattr(writer._protocol, _TAP, None):
        tap.sent(b"".join(data) if isinstance(data, (list, tuple)) else bytes(data))
    return original(writer, data)


async def _connect(original: Function, connector: Any, req: Any, *args: Any, **kwargs: Any) -> Any:
    url = req.url
    address = origin(url.scheme, url.raw_host, url.port) + url.raw_path_qs
    request = Request(req.method, address, headers_of(req.headers.items()))
    is_local = hasattr(connector, "path")
    try:
        follows = is_followed(request, is_local)
        if follows and settings.REPLAY:
            asked = await _read(request, req)
            decision = await decide_async(asked, is_local)
            if isinstance(decision, Playback):
                _replace_body(req, asked.body)
                return play(decision, connector, req)
            request = _apply(asked, decision, req)
    except RefusedError as error:
        raise import_module("aiohttp").ClientConnectorError(req.connection_key, OSError(None, str(error))) from None

    call = Call(request) if follows else None
    try:
        with approved():
            connection = await original(connector, req, *args, **kwargs)
    except BaseException as error:
        if call:
            _report_unsent(call, req, error)
        raise
    setattr(connection.protocol, _TAP, call and WireTap(call, req.method))
    if call:
        connection.add_callback(lambda: call.fail(asyncio.TimeoutError()) if _has_timed_out(req) else call.stop())
    return connection


def _has_timed_out(req: Any) -> bool:
    """The total time-out cancels the task, and only becomes an error above us."""
    return bool(getattr(req._timer, "_cancelled", False))


def _report_unsent(call: Call, req: Any, error: BaseException) -> None:
    body = getattr(req.body, "_value", req.body)
    if isinstance(body, (bytes, bytearray)):
        call.send(bytes(body))
        call.end_request()
    if isinstance(error, asyncio.TimeoutError):
        call.end("failed", "ConnectionTimeoutError")
    else:
        call.fail(asyncio.TimeoutError() if _has_timed_out(req) else error)


async def _read(request: Request, req: Any) -> Request:
    collected = bytearray()

    class Collector:
        async def write(self, chunk: bytes, **_: Any) -> None:
            collected.extend(chunk)

    if isinstance(req.body, (bytes, bytearray)):
        collected += req.body
    else:
        await req.body.write(Collector())
    # aiohttp compresses a body only as it sends it.
    headers = with_length(request.headers, len(collected)) if req.compress else request.headers
    return request._replace(headers=headers, body=bytes(collected))


def _apply(asked: Request, decided: Request, req: Any) -> Request:
    """Makes aiohttp send the decided request, and gives it back with its body still to be sent."""
    if decided.url != asked.url:
        req.url = type(req.url)(decided.url, encoded=True)
    if decided.body != asked.body:
        req.headers.clear()
        req.headers.extend(decided.headers)
        req.chunked = req.compress = None
    _replace_body(req, decided.body)
    return Request(decided.method, decided.url, headers_of(req.headers.items()))


def _replace_body(req: Any, body: bytes | None) -> None:
    """A file or a generator can be read only once. The program's own payload is left as it is."""
    if isinstance(req.body, (bytes, bytearray)):
        return

    async def write(writer: Any, *_: Any) -> None:
        await writer.write(body)

    payload = copy.copy(req.body)
    payload.write = payload.write_with_length = write
    # Since 3.12, setting `body` would close the payload and change the headers.
    setattr(req, "_body" if hasattr(req, "_body") else "body", payload)
