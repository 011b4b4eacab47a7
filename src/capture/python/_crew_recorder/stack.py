"""Finds the lines of the user's own code that wait for a call."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from types import FrameType
from typing import Any

MAX_FRAMES = 4

_STANDARD = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(__file__) + os.sep)
# These run as functions of their own, on a line of the function that holds them.
_COMPREHENSIONS = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>")


@cache
def _owner(file: str) -> str:
    folder = os.path.dirname(file)
    # A package's command, such as pytest, stands beside the interpreter.
    is_command = folder == os.path.dirname(sys.executable) and not file.endswith(".py")
    if is_command or {"site-packages", "dist-packages"} & set(folder.split(os.sep)):
        return "library"
    return "user" if not file.startswith(_STANDARD) and os.path.isfile(file) else "python"


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _suspended(coroutine: Any) -> list[FrameType]:
    """The frames of a coroutine that waits, innermost first."""
    frames: list[FrameType] = []
    while frame := getattr(coroutine, "cr_frame", None):
        frames.insert(0, frame)
        coroutine = coroutine.cr_await
    return frames


def _waiter(future: Any, future_type: Any) -> Any:
    """The future or the task that waits for this one, through `await`, `gather`, `wait` or a task group."""
    for callback, _ in future._callbacks or ():
        cells = [cell.cell_contents for cell in getattr(callback, "__closure__", None) or ()]
        for held in (getattr(callback, "__self__", None), *getattr(callback, "args", ()), *cells):
            # The task groups of asyncio and of AnyIO each know the task that opened them.
            if type(held).__name__ == "TaskGroup":
                return getattr(held, "_parent_task", None) or held.cancel_scope._host_task
            if isinstance(held, future_type) and held is not future and not held.done():
                return held
    return None


def _waiting_frames(task: Any, future_type: Any) -> Iterator[FrameType]:
    seen = {task}
    while (task := _waiter(task, future_type)) and task not in seen:
        seen.add(task)
        if hasattr(task, "get_coro"):
            yield from _suspended(task.get_coro())


def _frames() -> Iterator[FrameType]:
    frames = list(_callers(sys._getframe()))
    asyncio = sys.modules.get("asyncio")
    task = asyncio and asyncio._get_running_loop() and asyncio.current_task()
    root = task and getattr(task.get_coro(), "cr_frame", None)
    if not asyncio or root not in frames:
        return iter(frames)
    end = frames.index(root) + 1
    # Beyond the task stands whatever runs the event loop. The user's `asyncio.run(main())` says nothing of this call,
    # but a line that calls a library, which then runs a loop for that one job, does.
    owners = (_owner(frame.f_code.co_filename) for frame in frames[end:])
    is_run_by_library = next((owner for owner in owners if owner != "python"), None) == "library"
    return chain(frames[:end], _waiting_frames(task, asyncio.Future), frames[end:] if is_run_by_library else ())


def user_stack() -> list[dict[str, Any]]:
    """Innermost first. It is empty where none of the user's code can be seen to wait for the call."""
    stack: list[dict[str, Any]] = []
    try:
        own = (frame for frame in _frames() if _owner(frame.f_code.co_filename) == "user")
        for frame in islice((frame for frame in own if frame.f_code.co_name not in _COMPREHENSIONS), MAX_FRAMES):
            name = frame.f_code.co_name
            file = os.path.abspath(frame.f_code.co_filename)
            stack.append({"file": file, "line": frame.f_lineno or 0, "function": None if name[0] == "<" else name})
    except (AttributeError, TypeError, ValueError):
        # The event loop's private parts differ in this version. The frames that were found so far still hold.
        pass
    return stack
