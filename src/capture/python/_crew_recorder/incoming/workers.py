"""Carries a request into the threads, pools and queues that do its work. A task of asyncio inherits it by itself."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from contextvars import Context
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from ..patching import Function, around
from . import IncomingRequest, Work, current, working_on


class _Job:
    """A function with its request. It can be pickled, for a pool of processes."""

    def __init__(self, function: Function) -> None:
        self._function = function
        request = current.get().request
        self._work = Work(request, is_worker=request is None)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        with working_on(self._work):
            return self._function(*args, **kwargs)


def _patch_pool(pool_class: type, *methods: str) -> None:
    def submit(original: Function, pool: Any, /, *args: Any, **kwargs: Any) -> Any:
        if args:
            args = (_Job(args[0]), *args[1:])
        elif "func" in kwargs:
            kwargs["func"] = _Job(kwargs["func"])
        # A worker that the pool starts now belongs to no request.
        with working_on(Work(None, is_worker=True)):
            return original(pool, *args, **kwargs)

    for method in methods:
        around(pool_class, method)(submit)


def _patch_thread(thread_class: type) -> None:
    starting: dict[int, IncomingRequest | None] = {}

    @around(thread_class, "start")
    def _(original: Function, thread: Any) -> Any:
        starting[id(thread)] = current.get().request
        try:
            return original(thread)
        finally:
            # `start` returns only once the thread runs.
            starting.pop(id(thread), None)

    @around(thread_class, "_bootstrap_inner")
    def _(original: Function, thread: Any) -> Any:
        current.set(Work(starting.get(id(thread)), is_worker=True))
        return original(thread)


class _Senders:
    """The request that put in each item of a queue."""

    def __init__(self) -> None:
        self.of_items: deque[IncomingRequest | None] = deque()
        # What these put in is being given back, as to a pool of connections, and is no job.
        self.takers: WeakSet[IncomingRequest] = WeakSet()


def _patch_queue(queue_class: type, items: str) -> None:
    """Queues of other orders than first in, first out replace both methods, and so are left alone."""
    senders: WeakKeyDictionary[Any, _Senders] = WeakKeyDictionary()

    @around(queue_class, "_put")
    def _(original: Function, queue: Any, item: Any) -> None:
        original(queue, item)
        request = current.get().request
        if isinstance(queue, Hashable) and (request or queue in senders):
            known = senders.setdefault(queue, _Senders())
            known.of_items.append(None if request in known.takers else request)

    @around(queue_class, "_get")
    def _(original: Function, queue: Any) -> Any:
        item = original(queue)
        request, is_worker = current.get()
        if not isinstance(queue, Hashable) or not (request or queue in senders):
            return item
        known = senders.setdefault(queue, _Senders())
        sender = None
        # Items from before the first request have no entry, and a program may have emptied the queue itself.
        while len(known.of_items) > len(getattr(queue, items, ())):
            sender = known.of_items.popleft()
        if sender and (is_worker or sender is request):
            current.set(Work(sender, is_worker=True))
        elif request:
            known.takers.add(request)
        return item


def _carry_into_greenlet(greenlet: Any) -> None:
    """A greenlet starts with an empty context, unless the program gave it one."""
    request = current.get().request
    if request and greenlet.gr_context is None:
        greenlet.gr_context = Context()
        greenlet.gr_context.run(current.set, Work(request, is_worker=True))


def patch(module: Any) -> None:
    name = module.__name__
    if name == "threading":
        _patch_thread(module.Thread)
    elif name == "queue":
        _patch_queue(module.Queue, "queue")
    elif name == "asyncio.queues":
        _patch_queue(module.Queue, "_queue")
    elif name == "gevent":
        module.Greenlet.add_spawn_callback(_carry_into_greenlet)
    elif name == "multiprocessing.pool":
        _patch_pool(module.Pool, "apply_async", "_map_async", "imap", "imap_unordered")
    elif name == "concurrent.futures.thread":
        _patch_pool(module.ThreadPoolExecutor, "submit")
    else:
        _patch_pool(module.ProcessPoolExecutor, "submit")
