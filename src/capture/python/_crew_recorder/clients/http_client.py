"""http.client, and with it urllib, urllib3, requests and botocore. A call is followed by its bytes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from .. import policy, settings
from ..call import Call
from ..patching import Function, around
from ..request import Request, headers_of, origin
from ..traffic import approved, is_approved
from .http_client_errors import report_unreachable
from .http_client_exchange import Exchange
from .http_client_sockets import Unconnected

# The attribute of a connection that holds its present request.
_EXCHANGE = "_crew_recorder_exchange"

_intended: ContextVar[Request | None] = ContextVar("intended", default=None)
_connecting: ContextVar[object] = ContextVar("connecting", default=None)


def patch(module: Any) -> None:
    connection = module.HTTPConnection
    around(connection, "putrequest")(_put_request)
    around(connection, "request")(_request)
    around(connection, "send")(_send)
    around(connection, "getresponse")(_get_response)
    # Subclasses, such as urllib3's, connect in their own way.
    _patch_connect(connection)
    connection.__init_subclass__ = classmethod(_patch_connect)


def _patch_connect(connection: Any) -> None:
    if "connect" in vars(connection):
        around(connection, "connect")(_connect)
    for subclass in connection.__subclasses__():
        _patch_connect(subclass)


def _url(connection: Any, target: str) -> str:
    if "://" in target.partition("?")[0] and not target.startswith("/"):
        return target
    scheme = "https" if connection.default_port == 443 else "http"
    if connection._tunnel_host:
        return origin(scheme, connection._tunnel_host, connection._tunnel_port) + target
    return origin(scheme, connection.host, connection.port) + target


@contextmanager
def intending(method: str, url: str, body: object = None, headers: Any = None, *_: Any, **__: Any) -> Iterator[None]:
    """Notes the request that a client is about to make, so that it is stored even where the connecting fails."""
    content = body.encode("utf-8", "replace") if isinstance(body, str) else body or b""
    known = content if isinstance(content, bytes) else None
    token = _intended.set(Request(method, url, headers_of((headers or {}).items()), known))
    try:
        yield
    finally:
        _intended.reset(token)


def _request(original: Function, connection: Any, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
    with intending(method, _url(connection, url), *args, **kwargs):
        return original(connection, method, url, *args, **kwargs)


def _connect(original: Function, connection: Any) -> Any:
    if _connecting.get() is connection:
        return original(connection)
    url = _url(connection, "")
    if settings.REPLAY and not is_approved() and not (url.startswith("http:") and policy.is_loopback(url)):
        # urllib3 connects before it says what for. A replay connects only once it has decided to send the request.
        connection.sock = Unconnected(connection, url)
        return None
    token = _connecting.set(connection)
    try:
        with approved():
            return original(connection)
    except BaseException as error:
        if request := _intended.get():
            report_unreachable(Call(request), error)
        raise
    finally:
        _connecting.reset(token)


def _put_request(original: Function, connection: Any, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
    result = original(connection, method, url, *args, **kwargs)
    setattr(connection, _EXCHANGE, Exchange(method, _url(connection, url or "/")))
    return result


def _send(original: Function, connection: Any, data: Any) -> Any:
    exchange = getattr(connection, _EXCHANGE, None)
    # Connecting through a proxy sends a request of its own.
    if exchange is None or _connecting.get() is connection:
        return original(connection, data)
    return exchange.send(connection, data, original)


def _get_response(original: Function, connection: Any) -> Any:
    exchange = vars(connection).pop(_EXCHANGE, None)
    return exchange.get_response(connection, original) if exchange else original(connection)
