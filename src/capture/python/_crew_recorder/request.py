"""A request, whichever client makes it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

Headers = list[tuple[str, str]]


class Request(NamedTuple):
    method: str
    url: str
    headers: Headers
    # None while the body is still to be sent.
    body: bytes | None = None


def headers_of(pairs: Iterable[tuple[object, object]]) -> Headers:
    def text(value: object) -> str:
        return value.decode("latin-1") if isinstance(value, bytes) else str(value)

    return [(text(name), text(value)) for name, value in pairs]


def header(headers: Headers, name: str) -> str:
    return ", ".join(value for own, value in headers if own.lower() == name)


def with_length(headers: Headers, length: int | None) -> Headers:
    """The headers for a body that is not compressed. Without a length it is sent in chunks."""
    framing = ("content-length", "transfer-encoding", "content-encoding")
    kept = [(name, value) for name, value in headers if name.lower() not in framing]
    return [*kept, ("transfer-encoding", "chunked") if length is None else ("content-length", str(length))]


def origin(scheme: str, host: str, port: object) -> str:
    name = f"[{host}]" if ":" in host and not host.startswith("[") else host
    is_default = not port or (scheme, port) in (("http", 80), ("https", 443))
    return f"{scheme}://{name}" if is_default else f"{scheme}://{name}:{port}"
