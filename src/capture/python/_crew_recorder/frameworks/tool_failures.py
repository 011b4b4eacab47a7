"""Reports the tools that a framework says have failed."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Callable, NamedTuple

from .. import settings
from ..link import encode, link_to
from ..patching import Function, around


class ToolFailure(NamedTuple):
    call_id: str
    name: str
    text: str


def follow_results(module: Any, class_name: str, failure_in: Callable[[Any], ToolFailure | None]) -> None:
    """Looks at each new object of a class of results. A version of another shape only goes without reports."""
    address = settings.RECORD
    if not address or not hasattr(module, class_name):
        return

    @around(getattr(module, class_name), "__init__")
    def _(original: Function, result: Any, /, *args: Any, **kwargs: Any) -> None:
        original(result, *args, **kwargs)
        with suppress(Exception):
            failure = failure_in(result)
            if failure and all(isinstance(part, str) for part in failure):
                fields = {"toolCallId": failure.call_id, "toolName": failure.name, "text": failure.text}
                link_to(address).send(encode({"type": "tool-failed", **fields}))
