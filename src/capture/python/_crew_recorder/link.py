"""Sends messages to the command line. Each is written at once, so neither `os._exit` nor a kill can lose it."""

from __future__ import annotations

import json
import os
from _thread import RLock
from collections import deque
from typing import Any

from . import channel


def encode(message: dict[str, Any], body: bytes | None = None) -> bytes:
    return channel.frame(json.dumps({**message, "body": body is not None}).encode(), body or b"")


class Link:
    """One connection, which a process's threads share."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._connection: int | None = None
        self._lock = RLock()
        self._queue: deque[memoryview] = deque()
        self._is_writing = False

    def send(self, frame: bytes) -> None:
        with self._lock:
            self._queue.append(memoryview(frame))
            # A signal handler or the garbage collector can end a call while this thread is in the middle of a frame.
            if self._is_writing:
                return
            self._is_writing = True
            try:
                self._flush()
            except (ConnectionError, FileNotFoundError):
                # The command line has gone. The program goes on without it.
                self._queue.clear()
            finally:
                self._is_writing = False

    def _flush(self) -> None:
        if self._connection is None:
            self._connection = channel.connect(self.address)
        while self._queue:
            # What Ctrl+C leaves unwritten stays queued, and goes before the next frame.
            self._queue[0] = self._queue[0][os.write(self._connection, self._queue[0]) :]
            if not self._queue[0]:
                self._queue.popleft()


_links: dict[str, Link] = {}


def link_to(address: str) -> Link:
    return _links.get(address) or _links.setdefault(address, Link(address))


if hasattr(os, "register_at_fork"):
    # Frames of two processes on one connection would be mixed.
    os.register_at_fork(after_in_child=_links.clear)
