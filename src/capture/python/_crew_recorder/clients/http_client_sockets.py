"""What stands in for the socket of an http.client connection."""

from __future__ import annotations

import io
import socket
import time
from collections import deque
from typing import Any

from ..http1 import WireTap, write_reply
from ..replay import Playback
from ..traffic import approved, pass_unreadable


class Unconnected:
    """The socket of a connection that a replay has put off."""

    def __init__(self, connection: Any, url: str) -> None:
        self._connection, self._url = connection, url
        # Otherwise urllib3 warns of an unverified host, and blames a proxy for a time-out.
        connection.is_verified = connection._has_connected_to_proxy = True

    def settimeout(self, seconds: float | None) -> None:
        pass

    def close(self) -> None:
        pass

    def shutdown(self, how: int) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        """A program that uses the socket itself needs a real one."""
        if self._connection.sock is self:
            pass_unreadable(self._url)
            connect_now(self._connection)
        return getattr(self._connection.sock, name)


def connect_now(connection: Any) -> None:
    if isinstance(connection.sock, Unconnected):
        connection.sock = None
        connection.is_verified = connection._has_connected_to_proxy = False
        with approved():
            connection.connect()


class ReplySocket:
    """Gives `HTTPResponse` a reader of ours. Closing it closes the real socket, if there is one."""

    def __init__(self, reader: io.RawIOBase, sock: Any) -> None:
        self._reader, self._sock = reader, sock

    def makefile(self, *_: Any) -> Any:
        return io.BufferedReader(self._reader)

    def close(self) -> None:
        if self._sock:
            self._sock.close()


class CopyingReader(io.RawIOBase):
    def __init__(self, sock: Any, tap: WireTap) -> None:
        self._raw, self._tap = sock.makefile("rb", 0), tap

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def readinto(self, buffer: Any) -> int | None:
        with self._tap.call.reporting_errors():
            size: int | None = self._raw.readinto(buffer)
        if size:
            self._tap.received(bytes(buffer[:size]))
        elif size == 0:
            self._tap.closed_by_server()
            self._tap.call.end("failed", "RemoteDisconnected: The server closed the connection.")
        return size

    def close(self) -> None:
        self._tap.call.stop()
        self._raw.close()
        super().close()


class PlayingReader(io.RawIOBase):
    def __init__(self, playback: Playback, timeout: object) -> None:
        self._pieces = deque(memoryview(piece) for piece in write_reply(playback))
        self._failure = playback.failure
        self._timeout = timeout if timeout is None or isinstance(timeout, (int, float)) else socket.getdefaulttimeout()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._pieces:
            self._fail()
            return 0
        piece = self._pieces.popleft()
        size = min(len(piece), len(buffer))
        buffer[:size] = piece[:size]
        if size < len(piece):
            self._pieces.appendleft(piece[size:])
        return size

    def _fail(self) -> None:
        """Where this returns, the server seems to have closed the connection."""
        failure = self._failure
        if failure and failure.name == ConnectionResetError.__name__:
            raise ConnectionResetError(failure.message)
        if not failure or not failure.is_timeout:
            return
        # The socket's own time-out needs no waiting. Its class is `timeout` before Python 3.10.
        if failure.name not in ("TimeoutError", "timeout"):
            time.sleep(failure.seconds if self._timeout is None else min(self._timeout, failure.seconds))
            if self._timeout is None or self._timeout > failure.seconds:
                return
        raise socket.timeout("timed out")
