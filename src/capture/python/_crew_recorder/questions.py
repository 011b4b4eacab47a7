"""Asks the replay about a request. Each open question has a connection to itself, since an answer may take any time."""

from __future__ import annotations

import json
import os
from _thread import start_new_thread
from contextlib import suppress
from importlib import import_module
from typing import Any

from . import channel, keys
from .call import describe
from .link import encode
from .request import Request

# The answer's header, and its body.
Answer = tuple[dict[str, Any], bytes]

_idle: list[int] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def ask(address: str, request: Request) -> Answer:
    """Raises `OSError` where the replay has ended."""
    return _wait(_send(address, request))


async def ask_async(address: str, request: Request) -> Answer:
    import asyncio

    connection = _send(address, request)
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        answer: Answer = await import_module("trio").to_thread.run_sync(_wait, connection)
        return answer
    future: asyncio.Future[Answer | OSError] = loop.create_future()

    def settle(outcome: Answer | OSError) -> None:
        if not future.done():
            future.set_result(outcome)

    def wait() -> None:
        try:
            outcome: Answer | OSError = _wait(connection)
        except OSError as error:
            outcome = error
        # The task may have been cancelled, and the loop closed.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(settle, outcome)

    # Not the loop's executor: waiting answers would fill it, and keep the program from exiting.
    start_new_thread(wait, ())
    outcome = await future
    if isinstance(outcome, OSError):
        raise outcome
    return outcome


def _send(address: str, request: Request) -> int:
    try:
        connection = _idle.pop()
    except IndexError:
        connection = channel.connect(address)
    question = encode({"type": "ask", "id": 1, **describe(request)}, request.body or None)
    try:
        channel.write(connection, keys.news_for(address) + question)
    except BaseException:
        os.close(connection)
        raise
    return connection


def _wait(connection: int) -> Answer:
    try:
        header, body = channel.read_frame(connection)
    except BaseException:
        os.close(connection)
        raise
    _idle.append(connection)
    return json.loads(header), body
