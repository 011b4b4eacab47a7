"""Turns the replay's answer into what a client does: send a request, or play back a reply or a failure."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from . import policy, settings
from .call import Call
from .questions import Answer, ask, ask_async
from .request import Headers, Request, header, headers_of, with_length
from .traffic import RefusedError, pass_other


class Failure(NamedTuple):
    is_timeout: bool
    # How long to wait for the program to give up by itself.
    seconds: float
    # The recorded error's class and message. The class is empty where the program cancelled the call.
    name: str
    message: str


class Playback(NamedTuple):
    # None where no reply came.
    status: int | None
    headers: Headers
    chunks: list[bytes]
    # What happens after the chunks, where the reply did not end.
    failure: Failure | None


def decide(request: Request, is_local: bool = False) -> Request | Playback:
    """Gives the request to send, which is the same object unless it was edited. It may raise `RefusedError`."""
    if not settings.REPLAY or not _is_question(request, is_local):
        return request
    try:
        return _decision(request, ask(settings.REPLAY, request))
    except (ConnectionError, FileNotFoundError):
        raise RefusedError(_ENDED) from None


async def decide_async(request: Request, is_local: bool = False) -> Request | Playback:
    if not settings.REPLAY or not _is_question(request, is_local):
        return request
    try:
        return _decision(request, await ask_async(settings.REPLAY, request))
    except (ConnectionError, FileNotFoundError):
        raise RefusedError(_ENDED) from None


_ENDED = "Crew Recorder replay: it has ended."


def _is_question(request: Request, is_local: bool) -> bool:
    if policy.is_stored(request.method, request.url, request.body or b""):
        return True
    pass_other(request.url, is_local)
    return False


def _decision(request: Request, answer: Answer) -> Request | Playback:
    fields, body = answer
    if fields["action"] == "forward":
        if fields.get("url"):
            request = request._replace(url=fields["url"])
        return (
            request._replace(headers=with_length(request.headers, len(body)), body=body) if fields["body"] else request
        )

    recorded = fields.get("failure")
    headers = headers_of(fields.get("headers", []))
    chunks = _events(body, header(headers, "content-type"))
    length = None if recorded or len(chunks) > 1 else len(body)
    playback = Playback(fields.get("status"), with_length(headers, length), chunks, recorded and _failure(recorded))
    if settings.RECORD:
        _report(request, playback, recorded and recorded.get("error"))
    return playback


def _failure(recorded: dict[str, Any]) -> Failure:
    name, _, message = (recorded.get("error") or "").partition(": ")
    # This is how the command line, and a recording made in Node, say that nothing was reached.
    name = "ConnectError" if "ECONNREFUSED" in message else name
    return Failure(recorded["reason"] == "timeout", recorded["ms"] / 1000, name, message)


def _events(body: bytes, content_type: str) -> list[bytes]:
    """A stream comes back an event at a time, as some programs parse each chunk by itself."""
    if "event-stream" in content_type:
        return re.findall(rb"(?s).+?(?:\r?\n\r?\n|\Z)", body)
    if "ndjson" in content_type or "jsonl" in content_type:
        return body.splitlines(keepends=True)
    return [body] if body else []


def _report(request: Request, playback: Playback, error: str | None) -> None:
    call = Call(request)
    if playback.status is not None:
        call.respond(playback.status, playback.headers)
        call.receive(b"".join(playback.chunks))
    if not playback.failure:
        call.finish()
    else:
        call.end("stopped" if playback.failure.is_timeout and not error else "failed", error)
