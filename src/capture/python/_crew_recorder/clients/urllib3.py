"""urllib3 sends through http.client, but it connects before that sees the request."""

from __future__ import annotations

from typing import Any

from ..patching import Function, around
from ..request import origin
from .http_client import intending


def patch(module: Any) -> None:
    @around(module.HTTPConnectionPool, "urlopen")
    def _(original: Function, pool: Any, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        address = origin(pool.scheme, pool.host, pool.port) + url if url.startswith("/") else url
        with intending(method, address, *args, **kwargs):
            return original(pool, method, url, *args, **kwargs)
