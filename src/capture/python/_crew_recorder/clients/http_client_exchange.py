"""One request and its reply on an http.client connection. A replay holds the request back until it is whole."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from .. import settings
from ..call import Call
from ..http1 import MessageReader, WireTap, write_head
from ..patching import Function
from ..replay import Playback, decide
from ..request import Headers, Request, header
from ..traffic import RefusedError, approved, is_followed
from .http_client_errors import is_unreachable, unreachable_error
from .http_client_sockets import CopyingReader, PlayingReader, ReplySocket, Unconnected, connect_now


class Exchange:
    def __init__(self, method: str, url: str) -> None:
        self._request = Request(method, url, [])
        self._request_line = ""
        self._reader = MessageReader(self._take_head, self._take_body)
        self._body = bytearray()
        self._held: list[bytes] = []
        # None until the headers have been seen.
        self._is_followed: bool | None = None
        self._tap: WireTap | None = None
        self._playback: Playback | None = None

    def send(self, connection: Any, data: Any, send: Function) -> None:
        if self._is_followed is False:
            send(connection, data)
            return
        try:
            for block in _blocks(data, connection.blocksize):
                self._send_block(connection, block, send)
        except RefusedError as error:
            connection.close()
            raise unreachable_error(connection, str(error)) from None

    def get_response(self, connection: Any, get_response: Function) -> Any:
        sock = connection.sock
        reader: io.RawIOBase
        if self._playback:
            reader = PlayingReader(self._playback, connection.timeout)
        elif self._tap and sock:
            reader = CopyingReader(sock, self._tap)
        else:
            return get_response(connection)
        connection.sock = stand_in = ReplySocket(reader, sock)
        try:
            return get_response(connection)
        finally:
            if connection.sock is stand_in:
                connection.sock = None if isinstance(sock, Unconnected) else sock

    def _take_head(self, line: str, headers: Headers) -> None:
        self._request_line = line
        self._request = self._request._replace(headers=headers)

    def _take_body(self, piece: bytes) -> None:
        self._body += piece

    def _send_block(self, connection: Any, block: bytes, send: Function) -> None:
        if self._is_followed is None:
            # http.client sends all the headers in its first block.
            self._reader.feed(block)
            self._is_followed = is_followed(self._request)
        elif self._is_followed and settings.REPLAY:
            self._reader.feed(block)
        if self._playback:
            return
        if not (self._is_followed and settings.REPLAY) or self._tap:
            self._forward(connection, block, send)
            return
        self._held.append(block)
        connection.sock = connection.sock or Unconnected(connection, self._request.url)
        if self._reader.is_complete:
            self._decide(connection, send)

    def _decide(self, connection: Any, send: Function) -> None:
        asked = self._request._replace(body=bytes(self._body))
        decision = decide(asked)
        if isinstance(decision, Playback):
            if decision.failure and is_unreachable(decision.failure):
                connection.close()
                raise unreachable_error(connection, decision.failure.message, decision.failure.is_timeout)
            self._playback = decision
            return
        self._request = decision
        for block in self._held if decision is asked else self._rewritten(decision):
            self._forward(connection, block, send)

    def _rewritten(self, edited: Request) -> list[bytes]:
        method, target, version = self._request_line.split(" ")
        # A request to a proxy names its whole address.
        target = urlsplit(edited.url)._replace(scheme="", netloc="").geturl() if target[0] == "/" else edited.url
        head = write_head(f"{method} {target} {version}", edited.headers)
        is_chunked = header(edited.headers, "transfer-encoding")
        return [head, b"".join(self._held).partition(b"\r\n\r\n")[2] if is_chunked else edited.body or b""]

    def _forward(self, connection: Any, block: bytes, send: Function) -> None:
        if self._is_followed and not self._tap:
            self._tap = WireTap(Call(self._request._replace(body=None)), self._request.method)
        with approved():
            connect_now(connection)
            try:
                send(connection, block)
            except BaseException as error:
                # A failure to connect is reported where it happens. A server that hangs up early may have replied.
                if self._tap and connection.sock and not isinstance(error, (BrokenPipeError, ConnectionResetError)):
                    self._tap.call.fail(error)
                raise
        if self._tap:
            self._tap.sent(block)


def _blocks(data: Any, size: int) -> Iterator[bytes]:
    """`send` takes bytes, a file or an iterable."""
    if hasattr(data, "read"):
        while block := data.read(size):
            yield block.encode("latin-1") if isinstance(block, str) else block
        return
    try:
        view = memoryview(data)
    except TypeError:
        yield from data
    else:
        yield data if isinstance(data, bytes) else view.tobytes()
