"""Keeps the request that a server is working on, so that a call can name the request that caused it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from .. import settings
from ..link import encode, link_to

ORIGIN_VARIABLE = "CREW_RECORDER_ORIGIN"


class IncomingRequest:
    def __init__(self, request_id: str, label: str, has_ended: bool = False) -> None:
        self.id = request_id
        self.label = label
        self.has_ended = has_ended

    def end(self) -> None:
        if not self.has_ended and settings.RECORD:
            self.has_ended = True
            link_to(settings.RECORD).send(encode({"type": "incoming-end", "incomingId": self.id}))


class Work(NamedTuple):
    request: IncomingRequest | None
    # A worker may go on to another request's job. A request's own handler never does.
    is_worker: bool


_inherited: dict[str, Any] = json.loads(os.environ.get(ORIGIN_VARIABLE) or "{}")
_is_server = bool(_inherited.get("inServer"))
_given = _inherited.get("incoming")
_AT_START = Work(_given and IncomingRequest(_given["id"], _given["label"], _given["hasEnded"]), is_worker=True)

current = ContextVar("incoming_request", default=_AT_START)


def begin(method: object, target: object) -> IncomingRequest:
    global _is_server
    _is_server = True
    return IncomingRequest(os.urandom(12).hex(), f"{method} {str(target).partition('?')[0]}")


def is_handling() -> bool:
    """Whether a server, or an app that this one is mounted in, has begun the request already."""
    request, is_worker = current.get()
    return request is not None and not request.has_ended and not is_worker


@contextmanager
def working_on(work: Work) -> Iterator[None]:
    token = current.set(work)
    try:
        yield
    finally:
        # The garbage collector may close an abandoned coroutine in another context.
        with suppress(ValueError):
            current.reset(token)


@contextmanager
def handling(method: object, target: object) -> Iterator[None]:
    request = begin(method, target)
    try:
        with working_on(Work(request, is_worker=False)):
            yield
    finally:
        request.end()


def origin() -> dict[str, Any]:
    """The protocol's `CallOrigin`."""
    request = current.get().request
    if request:
        return {"incoming": {"id": request.id, "label": request.label, "hasEnded": request.has_ended}, "inServer": True}
    return {"inServer": True} if _is_server else {}


def origin_variables() -> dict[str, str]:
    """Hands the request on to a child process."""
    known = origin()
    return {ORIGIN_VARIABLE: json.dumps(known)} if known else {}
