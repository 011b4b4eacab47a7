"""Finds the lines of the user's own code that wait for a call."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import cache
from itertools import chain, dropwhile, islice
from types import FrameType
from typing import Any

from .collector import collector_paused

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


def _held_by(callback: Any) -> list[Any]:
    cells = getattr(callback, "__closure__", None) or ()
    return [*getattr(callback, "args", ()), *(cell.cell_contents for cell in cells)]


def _waiter(future: Any, future_type: Any) -> Any:
    """The future or the task that waits for this one, through `await`, `gather`, `wait` or a task group."""
    for callback, _ in future._callbacks or ():
        owner: Any = getattr(callback, "__self__", None)
        if isinstance(owner, future_type):
            return owner
        for held in (owner, *_held_by(callback)):
            # The task groups of asyncio and of AnyIO each know the task that opened them.
            if type(held).__name__ == "TaskGroup":
                return getattr(held, "_parent_task", None) or held.cancel_scope._host_task
            # A task that a callback merely holds does not wait for anything by that.
            if isinstance(held, future_type) and held is not future and not hasattr(held, "get_coro"):
                return held
    return None


def _waiting_frames(task: Any, future_type: Any) -> Iterator[FrameType]:
    seen = {task}
    while (task := _waiter(task, future_type)) and task not in seen:
        seen.add(task)
        if hasattr(task, "get_coro"):
            yield from _suspended(task.get_coro())


def _around_loop(frames: list[FrameType]) -> Iterator[FrameType]:
    """Takes the frames that run an event loop.

    The user's `asyncio.run(main())` says nothing of one call. A line that calls a library, which then runs a loop for
    that one job, does.
    """
    owners = (_owner(frame.f_code.co_filename) for frame in frames)
    if next((owner for owner in owners if owner != "python"), None) == "library":
        yield from frames
        yield from _beyond_thread(frames)


def _selves(frames: list[FrameType], module: str, function: str) -> Iterator[Any]:
    for frame in frames:
        if frame.f_code.co_name == function and frame.f_globals.get("__name__") == module:
            yield frame.f_locals["self"]


def _beyond_thread(frames: list[FrameType]) -> Iterator[FrameType]:
    """Takes the frames of a thread. Where it does a job for a pool, gives those of the code that waits for the job."""
    item = next(_selves(frames, "concurrent.futures.thread", "run"), None)
    if item is None:
        return
    threads = {thread: list(_callers(frame)) for thread, frame in sys._current_frames().items()}
    for waiting in threads.values():
        if item.future in _selves(waiting, "concurrent.futures._base", "result"):
            yield from waiting
            yield from _beyond_thread(waiting)
            return
    asyncio = sys.modules.get("asyncio")
    for held in (held for callback in item.future._done_callbacks for held in _held_by(callback)):
        if asyncio and isinstance(held, asyncio.Future):
            yield from _waiting_frames(held, asyncio.Future)
            running = threads.get(held.get_loop()._thread_id, [])
            yield from _around_loop(list(dropwhile(lambda frame: frame.f_code.co_name != "run_forever", running)))


def _frames() -> Iterator[FrameType]:
    frames = list(_callers(sys._getframe()))
    asyncio = sys.modules.get("asyncio")
    task = asyncio and asyncio._get_running_loop() and asyncio.current_task()
    root = task and getattr(task.get_coro(), "cr_frame", None)
    if not asyncio or root not in frames:
        return chain(frames, _beyond_thread(frames))
    end = frames.index(root) + 1
    return chain(frames[:end], _waiting_frames(task, asyncio.Future), _around_loop(frames[end:]))


@collector_paused()
def user_stack() -> list[dict[str, Any]]:
    """Innermost first. It is empty where none of the user's code can be seen to wait for the call."""
    stack: list[dict[str, Any]] = []
    try:
        own = (frame for frame in _frames() if _owner(frame.f_code.co_filename) == "user")
        for frame in islice((frame for frame in own if frame.f_code.co_name not in _COMPREHENSIONS), MAX_FRAMES):
            name = frame.f_code.co_name
            file = os.path.abspath(frame.f_code.co_filename)
            stack.append({"file": file, "line": frame.f_lineno or 0, "function": None if name[0] == "<" else name})
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        # The private parts of asyncio or of a pool differ in this version. The frames found so far still hold.
        pass
    return stack
