"""Keeps the garbage collector from running while frames are read, since some belong to other threads.

Python 3.11 makes a frame's object on demand, which can start a collection, whose finalizers let other threads run.
Inside `sys._current_frames` that deadlocks the program (CPython's issue 106883), and the frame may be gone afterwards.
"""

import gc
import os
import sys
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager

_lock = RLock()


@contextmanager
def collector_paused() -> Iterator[None]:
    if sys.version_info[:2] != (3, 11):
        yield
        return
    # Without the lock, one thread would end the pause that another still needs.
    with _lock:
        was_enabled = gc.isenabled()
        try:
            gc.disable()
            yield
        finally:
            if was_enabled:
                gc.enable()


if hasattr(os, "register_at_fork"):
    # A child that was forked during another thread's pause would never collect again.
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)
