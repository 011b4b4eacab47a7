"""Keeps the hook in a child process that is given an environment of its own."""

from __future__ import annotations

import os
from typing import Any

from . import settings
from .environment import for_child
from .patching import Function, around

# Where `env` stands among the arguments of `_execute_child`, on every system.
_ENV = 7


def patch(subprocess: Any) -> None:
    @around(subprocess.Popen, "_execute_child")
    def _(original: Function, *args: Any) -> Any:
        given = args[_ENV]
        env = for_child(os.environ if given is None else given)
        if settings.FOLLOWS_REQUESTS:
            from .incoming import origin_variables

            env = {**env, **origin_variables()}
        if given is None and env == os.environ:
            return original(*args)
        return original(*args[:_ENV], env, *args[_ENV + 1 :])
