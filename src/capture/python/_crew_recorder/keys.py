"""Tells the command line the variables that the program has loaded itself, so that it can mask the keys among them."""

from __future__ import annotations

import atexit
import os
from typing import Any

from . import settings
from .link import encode, link_to
from .patching import Function, around

_told: dict[str, object] = {}


def news_for(address: str) -> bytes:
    """The frame to send ahead of a call. It is empty where the environment has not changed since the last."""
    # Comparing the undecoded variables is a hundred times quicker.
    current = dict(getattr(os.environ, "_data", os.environ))
    if _told.get(address) == current:
        return b""
    _told[address] = current
    variables = {os.fsdecode(name): os.fsdecode(value) for name, value in current.items()}
    return encode({"type": "environment", "variables": variables})


@atexit.register
def _tell_last() -> None:
    """A prompt can hold a key that is only loaded after the last call."""
    for address in list(_told):
        link_to(address).send(news_for(address))


def patch(dotenv: Any) -> None:
    """`dotenv_values` and pydantic-settings read a .env file without setting any variable."""

    @around(dotenv.DotEnv, "dict")
    def _(original: Function, *args: Any, **kwargs: Any) -> Any:
        values = original(*args, **kwargs)
        variables = {name: value for name, value in values.items() if value}
        for address in settings.ADDRESSES:
            link_to(address).send(encode({"type": "environment", "variables": variables}))
        return values
