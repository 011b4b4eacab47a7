"""Reports one call to the command line as it goes. Bodies are sent as they were on the wire."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from time import perf_counter, time
from typing import Any

from . import incoming, keys, policy, settings
from .link import Link, encode, link_to
from .request import Headers, Request, header
from .stack import user_stack
from .traffic import notice

MAX_BODY_BYTES = 64 << 20
# The events of a fast stream are sent together. A message for each would cost more than the program spends on them.
_PROGRESS_SECONDS = 0.02

# OpenAI's SDK closes a stream at this event, without reading on to its end.
_LAST_EVENT = re.compile(rb"\ndata: ?\[DONE\]\s*$")

_ids = count(1)


def describe(request: Request) -> dict[str, Any]:
    """What `call-start` and `ask` say of a request."""
    return {"method": request.method, "url": request.url, "headers": request.headers, **_encoding(request.headers)}


def _encoding(headers: Headers) -> dict[str, str]:
    encoding = header(headers, "content-encoding")
    return {"encoding": encoding} if encoding else {}


class Call:
    """Only its first ending counts, so a client may report each sign of one."""

    def __init__(self, request: Request) -> None:
        self._id = next(_ids)
        self._at = round(time() * 1000)
        self._began = perf_counter()
        self._request = request
        self._description = describe(request)
        self._stack = user_stack() if settings.RECORD else []
        self._origin = incoming.origin()
        self._upload: bytearray | None = bytearray()
        # It is set from the call's start to its end, and only for a call that is stored.
        self._link: Link | None = None
        self._reply: dict[str, Any] = {"status": None, "headers": []}
        self._length = ""
        self._received = 0
        self._unsent = bytearray()
        self._next_progress = 0.0
        self._tail = b"\n"
        if request.body is not None:
            self._start(request.body)

    def send(self, chunk: bytes) -> None:
        if self._upload is not None and len(self._upload) <= MAX_BODY_BYTES:
            self._upload += chunk

    def end_request(self, gap: str | None = None) -> None:
        if self._upload is not None:
            self._start(bytes(self._upload), gap)

    def respond(self, status: int, headers: Headers) -> None:
        self.end_request("stream")
        self._reply = {"status": status, "headers": headers, **_encoding(headers)}
        self._length = header(headers, "content-length")
        if self._length == "0":
            self.finish()

    def receive(self, chunk: bytes) -> None:
        room = MAX_BODY_BYTES - self._received
        self._received += len(chunk)
        self._tail = (self._tail + chunk[-32:])[-32:]
        if self._link and room > 0:
            self._unsent += chunk[:room]
        # The program may exit once it has the last byte.
        if str(self._received) == self._length:
            self.finish()
        elif (now := perf_counter()) >= self._next_progress:
            self._next_progress = now + _PROGRESS_SECONDS
            self._tell("call-progress", self._take_unsent(), self._reply)

    def finish(self) -> None:
        self.end("done")

    def stop(self) -> None:
        """The program let go of the call."""
        self.end("done" if _LAST_EVENT.search(self._tail) else "stopped")

    def fail(self, error: BaseException) -> None:
        # Ctrl+C and a cancelled task are the program's own doing.
        if isinstance(error, Exception):
            self.end("failed", f"{type(error).__name__}: {error}".removesuffix(": "))
        else:
            self.stop()

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.fail(error)
            raise

    def end(self, state: str, error: str | None = None) -> None:
        self.end_request("stream")
        gap = "limit" if self._received > MAX_BODY_BYTES else None
        body = None if self._reply["status"] is None else self._take_unsent()
        self._tell("call-end", body, {**self._reply, "state": state, "error": error, "gap": gap})
        self._link = None

    def _start(self, body: bytes, gap: str | None = None) -> None:
        self._upload = None
        if not settings.RECORD:
            return
        if not policy.is_stored(self._request.method, self._request.url, body):
            notice("other", self._request.url)
            return
        gap = "limit" if len(body) > MAX_BODY_BYTES else gap
        start = {"type": "call-start", "id": self._id, "at": self._at, "gap": gap, **self._description}
        start.update(self._origin, stack=self._stack)
        self._link = link_to(settings.RECORD)
        self._link.send(keys.news_for(settings.RECORD) + encode(start, body[:MAX_BODY_BYTES] or None))

    def _take_unsent(self) -> bytes:
        unsent, self._unsent = bytes(self._unsent), bytearray()
        return unsent

    def _tell(self, kind: str, body: bytes | None, fields: dict[str, Any]) -> None:
        # After a fork the link is the parent's, and so is the call.
        if self._link and self._link is link_to(self._link.address):
            ms = round((perf_counter() - self._began) * 1000)
            self._link.send(encode({"type": kind, "id": self._id, "ms": ms, **fields}, body))
