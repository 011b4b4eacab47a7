"""Sorts a program's traffic: what is followed, what passes untouched, and what a replay refuses."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from . import policy, settings
from .link import encode, link_to
from .request import Request, header


class RefusedError(ConnectionRefusedError):
    """A replay stopped this. Each client turns it into its own error for a host that cannot be reached."""


def notice(what: str, url: str, transport: str | None = None) -> None:
    message = {"type": "notice", "what": what, "url": url}
    address = (settings.REPLAY if what == "refused" else settings.RECORD) or settings.REPLAY
    if address:
        link_to(address).send(encode({**message, "transport": transport} if transport else message))


def refuse(url: str, transport: str | None = None) -> RefusedError:
    notice("refused", url, transport)
    host = url.partition("://")[2].partition("/")[0].partition("?")[0].rpartition("@")[2]
    return RefusedError(f"Crew Recorder replay: nothing is sent to {host}.")


def pass_other(url: str, is_local: bool = False) -> None:
    """For a request that is not stored. It raises `RefusedError` where a replay does not let it through."""
    if settings.REPLAY and not is_local and not policy.may_pass(url):
        raise refuse(url)
    notice("other", url)


def pass_unreadable(url: str, transport: str = "connection", is_model: bool = False) -> None:
    """For traffic that we cannot follow, such as a WebSocket. It raises `RefusedError` likewise."""
    is_stored = is_model or policy.is_stored_address("GET", url)
    if settings.REPLAY and not settings.POLICY["live"] and (is_stored or not policy.may_pass(url)):
        raise refuse(url, transport)
    if is_stored:
        notice("unrecorded", url, transport)


def is_followed(request: Request, is_local: bool = False) -> bool:
    """Whether a request may be stored, before its body is known. `is_local` says that it goes to a Unix socket."""
    if header(request.headers, "upgrade").lower() == "websocket":
        if not is_local:
            pass_unreadable(request.url, "WebSocket")
        return False
    is_stored = policy.is_stored_address(request.method, request.url)
    # A form is no JSON, and may be too large to hold while we look.
    if is_stored or (is_stored is None and not header(request.headers, "content-type").startswith("multipart/")):
        return True
    pass_other(request.url, is_local)
    return False


_is_approved = ContextVar("is_approved", default=False)
_in_flight: set[object] = set()


@contextmanager
def approved() -> Iterator[None]:
    """Marks the connections of a request that has been let through, which may go to a company's proxy."""
    token, ticket = _is_approved.set(True), object()
    _in_flight.add(ticket)
    try:
        yield
    finally:
        _in_flight.discard(ticket)
        # The garbage collector may close an abandoned coroutine in another context.
        with suppress(ValueError):
            _is_approved.reset(token)


def is_approved() -> bool:
    return _is_approved.get()


def is_any_approved() -> bool:
    """asyncio looks a name up in a thread, which cannot tell whose look-up it is."""
    return bool(_in_flight)
