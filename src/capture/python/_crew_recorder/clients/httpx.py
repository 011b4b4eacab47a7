"""httpx and its forks, at the transport that reaches the network. Each redirect and each retry is a call there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .. import settings
from ..call import Call
from ..patching import Function, around, around_async
from ..replay import Playback, decide, decide_async
from ..request import Request, headers_of
from ..traffic import RefusedError, approved, is_followed
from .httpx_streams import CopiedReply, CopiedUpload, PlayedReply


def patch(module: Any) -> None:
    """`module` is `_transports.default`, which has the fork's own classes for responses, streams and errors."""
    if not hasattr(module, "AsyncHTTPTransport"):
        return
    httpx = _Fork(module)

    @around(module.HTTPTransport, "handle_request")
    def _handle(original: Function, transport: Any, request: Any) -> Any:
        seen, is_local = _describe(request), _is_local(transport)
        with httpx.refusal_as_own_error(), approved():
            if not is_followed(seen, is_local):
                return original(transport, request)
            if settings.REPLAY:
                decision = decide(seen._replace(body=b"".join(request.stream)), is_local)
                if isinstance(decision, Playback):
                    return httpx.play(decision, request)
                seen, request = decision, httpx.rebuild(request, decision)
            call = Call(seen)
            with call.reporting_errors():
                return httpx.follow(call, original(transport, httpx.with_copied_upload(call, seen, request)))

    @around_async(module.AsyncHTTPTransport, "handle_async_request")
    async def _handle_async(original: Function, transport: Any, request: Any) -> Any:
        seen, is_local = _describe(request), _is_local(transport)
        with httpx.refusal_as_own_error(), approved():
            if not is_followed(seen, is_local):
                return await original(transport, request)
            if settings.REPLAY:
                body = b"".join([chunk async for chunk in request.stream])
                decision = await decide_async(seen._replace(body=body), is_local)
                if isinstance(decision, Playback):
                    return await httpx.play_async(decision, request)
                seen, request = decision, httpx.rebuild(request, decision)
            call = Call(seen)
            with call.reporting_errors():
                return httpx.follow(call, await original(transport, httpx.with_copied_upload(call, seen, request)))


def _describe(request: Any) -> Request:
    url = request.url
    body = b"".join(request.stream) if type(request.stream).__name__ == "ByteStream" else None
    address = f"{url.scheme}://{url.netloc.decode()}{url.raw_path.decode()}"
    return Request(request.method, address, headers_of(request.headers.raw), body)


def _is_local(transport: Any) -> bool:
    return bool(getattr(getattr(transport, "_pool", None), "_uds", None))


class _Fork:
    """Makes the objects of one fork, since each accepts only its own."""

    def __init__(self, module: Any) -> None:
        self._module = module
        bases = (module.SyncByteStream, module.AsyncByteStream)
        self._upload, self._reply, self._played = (
            type(stream.__name__, (stream, *bases), {}) for stream in (CopiedUpload, CopiedReply, PlayedReply)
        )

    @contextmanager
    def refusal_as_own_error(self) -> Iterator[None]:
        try:
            yield
        except RefusedError as error:
            raise self._module.ConnectError(str(error)) from None

    def rebuild(self, request: Any, decided: Request) -> Any:
        headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in decided.headers]
        stream = self._module.Request(decided.method, decided.url, content=decided.body).stream
        return type(request)(decided.method, decided.url, headers=headers, stream=stream, extensions=request.extensions)

    def with_copied_upload(self, call: Call, seen: Request, request: Any) -> Any:
        if seen.body is not None:
            return request
        stream = self._upload(request.stream, call)
        return type(request)(
            request.method, request.url, headers=request.headers, stream=stream, extensions=request.extensions
        )

    def follow(self, call: Call, response: Any) -> Any:
        call.respond(response.status_code, headers_of(response.headers.raw))
        response.stream = self._reply(response.stream, call)
        return response

    def play(self, playback: Playback, request: Any) -> Any:
        stream = self._played(self._module, playback, request)
        if playback.status is None:
            stream.fail()
        return self._response(playback, stream)

    async def play_async(self, playback: Playback, request: Any) -> Any:
        stream = self._played(self._module, playback, request)
        if playback.status is None:
            await stream.fail_async()
        return self._response(playback, stream)

    def _response(self, playback: Playback, stream: Any) -> Any:
        headers = [(name.encode(), value.encode("latin-1", "replace")) for name, value in playback.headers]
        return self._module.Response(
            playback.status, headers=headers, stream=stream, extensions={"http_version": b"HTTP/1.1"}
        )
