"""Reads and writes HTTP/1.1, for the clients that we follow by the bytes on their connection."""

from __future__ import annotations

from collections.abc import Generator
from http import HTTPStatus
from typing import Callable

from .call import Call
from .replay import Playback
from .request import Headers, header

_Steps = Generator[None, None, None]


class MessageReader:
    """Takes one request or reply in pieces of any size, and hands on its body without the chunks' framing."""

    def __init__(
        self, on_head: Callable[[str, Headers], object], on_body: Callable[[bytes], object], reply_to: str | None = None
    ) -> None:
        """`reply_to` is the request's method, where the message is a reply."""
        self.is_complete = False
        self.ends_at_close = False
        self._on_head, self._on_body, self._reply_to = on_head, on_body, reply_to
        self._buffer = bytearray()
        self._steps = self._read()

    def feed(self, data: bytes) -> None:
        if self.is_complete:
            return
        self._buffer += data
        try:
            next(self._steps, None)
        except ValueError:
            # This is no HTTP, and the client will say so in its own way.
            self._steps.close()

    def _read(self) -> _Steps:
        first, headers = yield from self._head()
        while self._reply_to and 100 <= status_in(first) < 200:
            first, headers = yield from self._head()
        self._on_head(first, headers)
        length = header(headers, "content-length").partition(",")[0]
        if self._reply_to and (self._reply_to == "HEAD" or status_in(first) in (204, 304)):
            pass
        elif "chunked" in header(headers, "transfer-encoding").lower():
            while size := int((yield from self._line()).partition(";")[0], 16):
                yield from self._body(size)
                yield from self._line()
        elif length:
            yield from self._body(int(length))
        elif self._reply_to:
            self.ends_at_close = True
            yield from self._body(1 << 62)
        self.is_complete = True

    def _head(self) -> Generator[None, None, tuple[str, Headers]]:
        first = yield from self._line()
        headers = []
        while line := (yield from self._line()):
            name, _, value = line.partition(":")
            headers.append((name, value.strip()))
        return first, headers

    def _line(self) -> Generator[None, None, str]:
        while (end := self._buffer.find(b"\n")) < 0:
            yield
        return self._take(end + 1).decode("latin-1").rstrip("\r\n")

    def _body(self, size: int) -> _Steps:
        while size > 0:
            while not self._buffer:
                yield
            piece = self._take(size)
            size -= len(piece)
            self._on_body(piece)

    def _take(self, size: int) -> bytes:
        piece = bytes(self._buffer[:size])
        del self._buffer[:size]
        return piece


def status_in(status_line: str) -> int:
    return int(status_line.partition(" ")[2].lstrip()[:3])


class WireTap:
    """Follows a call by the bytes that its client sends and receives."""

    def __init__(self, call: Call, method: str) -> None:
        self.call = call
        self._request = MessageReader(lambda *_: None, call.send)
        self._reply = MessageReader(lambda line, headers: call.respond(status_in(line), headers), call.receive, method)

    def sent(self, data: bytes) -> None:
        self._request.feed(data)
        if self._request.is_complete:
            self.call.end_request()

    def received(self, data: bytes) -> None:
        self._reply.feed(data)
        if self._reply.is_complete:
            self.call.finish()

    def closed_by_server(self) -> None:
        if self._reply.ends_at_close:
            self.call.finish()


def write_head(first_line: str, headers: Headers) -> bytes:
    lines = [first_line, *(f"{name}: {value}" for name, value in headers), "", ""]
    return "\r\n".join(lines).encode("latin-1", "replace")


def reason_for(status: int) -> str:
    try:
        return HTTPStatus(status).phrase
    except ValueError:
        return ""


def write_reply(playback: Playback) -> list[bytes]:
    """The bytes that the server sent, in pieces."""
    if playback.status is None:
        return []
    head = write_head(f"HTTP/1.1 {playback.status} {reason_for(playback.status)}", playback.headers)
    if header(playback.headers, "content-length"):
        return [head, *playback.chunks]
    chunks = playback.chunks if playback.failure else [*playback.chunks, b""]
    return [head, *(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in chunks)]
