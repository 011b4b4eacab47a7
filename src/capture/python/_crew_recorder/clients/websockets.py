"""The `websockets` and `websocket-client` packages. We cannot store a WebSocket, so it is named or refused."""

from __future__ import annotations

from typing import Any

from ..patching import Function, around
from ..traffic import pass_unreadable


def patch(module: Any) -> None:
    # Every way to connect parses the address first.
    @around(module, "parse_uri" if hasattr(module, "parse_uri") else "parse_url")
    def _(original: Function, url: str, *args: Any, **kwargs: Any) -> Any:
        parsed = original(url, *args, **kwargs)
        pass_unreadable(url, "WebSocket")
        return parsed
