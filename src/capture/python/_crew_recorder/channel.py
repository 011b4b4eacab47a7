"""Frames on a connection to the command line. A connection is a bare descriptor, which nothing has patched."""

import os
import sys


def connect(address: str) -> int:
    if sys.platform == "win32":
        return os.open(address, os.O_RDWR | os.O_BINARY | os.O_NOINHERIT)
    import _socket

    sock = _socket.socket(_socket.AF_UNIX)
    try:
        sock.setblocking(True)
        sock.connect(address)
        return sock.detach()
    finally:
        sock.close()


def frame(header: bytes, body: bytes = b"") -> bytes:
    return b"".join((len(header).to_bytes(4, "little"), len(body).to_bytes(4, "little"), header, body))


def write(connection: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(connection, rest) :]


def read_frame(connection: int) -> "tuple[bytes, bytes]":
    sizes = _read(connection, 8)
    header = _read(connection, int.from_bytes(sizes[:4], "little"))
    return header, _read(connection, int.from_bytes(sizes[4:], "little"))


def _read(connection: int, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        piece = os.read(connection, min(size - len(data), 1 << 20))
        if not piece:
            raise ConnectionResetError
        data += piece
    return bytes(data)
