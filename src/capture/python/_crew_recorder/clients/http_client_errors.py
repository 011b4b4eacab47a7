"""Failures to connect. urllib and urllib3 raise other errors for them than for a failure after the request was sent."""

from __future__ import annotations

import socket
import sys
from typing import Any

from ..call import Call
from ..replay import Failure

_TIMED_OUT = "ConnectTimeout"
_FAILED = "ConnectError"


def report_unreachable(call: Call, error: BaseException) -> None:
    if not isinstance(error, Exception):
        call.stop()
        return
    # urllib3 raises its own error while it handles the socket's.
    cause = error if isinstance(error, OSError) else error.__context__ or error
    call.end("failed", f"{_TIMED_OUT if isinstance(cause, socket.timeout) else _FAILED}: {cause}")


def is_unreachable(failure: Failure) -> bool:
    return failure.name in (_TIMED_OUT, _FAILED)


def unreachable_error(connection: Any, message: str, is_timeout: bool = False) -> Exception:
    error: Exception
    if hasattr(connection, "_new_conn"):
        urllib3 = sys.modules["urllib3.exceptions"]
        error = (urllib3.ConnectTimeoutError if is_timeout else urllib3.NewConnectionError)(connection, message)
    else:
        error = (socket.timeout if is_timeout else ConnectionRefusedError)(message)
    return error
