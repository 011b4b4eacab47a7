"""Replaces a function of a class or a module."""

from __future__ import annotations

from functools import wraps
from typing import Any, Callable

Function = Callable[..., Any]


def around(owner: object, name: str) -> Callable[[Function], None]:
    """Puts the decorated function in the place of `owner.name`. It gets the original as its first argument."""

    def install(replacement: Function) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def call(*args: Any, **kwargs: Any) -> Any:
            return replacement(original, *args, **kwargs)

        setattr(owner, name, call)

    return install


def around_async(owner: object, name: str) -> Callable[[Function], None]:
    """As `around`, for a coroutine function. Mocks and tracers check that it still is one."""

    def install(replacement: Function) -> None:
        original = getattr(owner, name)

        @wraps(original)
        async def call(*args: Any, **kwargs: Any) -> Any:
            return await replacement(original, *args, **kwargs)

        setattr(owner, name, call)

    return install
