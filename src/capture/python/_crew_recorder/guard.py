"""The last guard, for clients that we do not know. A replay stops them, and a recording names what it missed."""

from __future__ import annotations

import re
import socket
from typing import Any
from urllib.parse import urljoin, urlsplit

from . import policy, settings
from .patching import Function, around, around_async
from .request import origin
from .traffic import is_any_approved, is_approved, pass_unreadable

_REQUEST_LINE = re.compile(rb"([A-Z]+) (\S+) HTTP/1\.[01]\r\n")
_IP_ADDRESS = re.compile(r"[\d.]+|.*:.*")

# The name that each address was looked up by, since the policy knows hosts by name.
_names: dict[str, str] = {}
# By descriptor, the port that each unknown client is connected to, and the address of its last request or of its host.
_watched: dict[int, tuple[int, str]] = {}


def patch(module: Any) -> None:
    {"socket": _patch_socket, "ssl": _patch_ssl, "uvloop": _patch_uvloop}[module.__name__](module)


def _patch_socket(module: Any) -> None:
    around(module, "getaddrinfo")(_look_up)
    for name in ("connect", "connect_ex"):
        around(module.socket, name)(_connect)
    for name in ("send", "sendall"):
        around(module.socket, name)(_send)


def _patch_ssl(module: Any) -> None:
    around(module.SSLSocket, "send")(_send)


def _patch_uvloop(module: Any) -> None:
    """uvloop connects without the socket module."""

    @around_async(module.Loop, "create_connection")
    async def _(original: Function, loop: Any, factory: Any, host: Any = None, port: Any = None, **options: Any) -> Any:
        if host and not is_approved():
            pass_unreadable(origin("tcp", _names.get(host, host), port))
        return await original(loop, factory, host, port, **options)


def _text(host: object) -> str:
    return host.decode("latin-1") if isinstance(host, (bytes, bytearray)) else str(host or "localhost")


def _look_up(original: Function, host: Any, port: Any, *args: Any, **kwargs: Any) -> Any:
    name = _text(host)
    is_remote_name = not _IP_ADDRESS.fullmatch(name) and name != socket.gethostname()
    # With a port, a connection follows. Refusing it here keeps the name from going out, and works with no network.
    if is_remote_name and str(port).isdecimal() and int(port) and not is_any_approved():
        url = origin("tcp", name, port)
        if settings.REPLAY and not policy.may_pass(url):
            pass_unreadable(url)
    found = original(host, port, *args, **kwargs)
    if is_remote_name:
        _names.update({address[0]: name for *_, address in found})
    return found


def _connect(original: Function, sock: socket.socket, address: Any) -> Any:
    _watched.pop(sock.fileno(), None)
    # Connecting a datagram socket sends nothing, and is how programs learn their own address.
    is_tcp = sock.family in (socket.AF_INET, socket.AF_INET6) and sock.type == socket.SOCK_STREAM
    if is_tcp and isinstance(address, tuple) and not is_approved():
        host, port = _text(address[0]), address[1]
        if not policy.is_loopback(origin("tcp", host, port)):
            host = _names.get(host, host)
        pass_unreadable(origin("tcp", host, port))
        _watched[sock.fileno()] = (port, origin("http", host, port))
    return original(sock, address)


def _send(original: Function, sock: socket.socket, data: Any, *args: Any, **kwargs: Any) -> Any:
    if _watched and sock.fileno() in _watched and not is_approved():
        _check_bytes(sock, bytes(data))
    return original(sock, data, *args, **kwargs)


def _check_bytes(sock: socket.socket, data: bytes) -> None:
    """A connection that may pass can still lead to a model: one on loopback, or one behind a company's proxy."""
    port, url = _watched.pop(sock.fileno())
    line = _REQUEST_LINE.match(data)
    # A connection that is not HTTP is let go, as is another that has got the same descriptor.
    if not (line or urlsplit(url).path) or sock.getpeername()[1:2] != (port,):
        return
    if line:
        method, target = line[1].decode(), line[2].decode("latin-1")
        if method == "CONNECT":
            pass_unreadable(f"tcp://{target}")
            return
        url = urljoin(url, target)
        pass_unreadable(url)
    if policy.is_stored_address("POST", url) is None and policy.asks_model(data.rpartition(b"\r\n\r\n")[2]):
        pass_unreadable(url, "request", is_model=True)
    _watched[sock.fileno()] = (port, url)
