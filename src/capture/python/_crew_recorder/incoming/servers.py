"""Marks where each request begins and ends, in a server or else in a web framework."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..patching import Function, around, around_async
from . import IncomingRequest, Work, begin, current, handling, is_handling, working_on


async def _call_asgi(app: Function, scope: Any, *args: Any, **kwargs: Any) -> Any:
    if scope.get("type") not in ("http", "websocket"):
        return await app(*args, **kwargs)
    with handling(scope.get("method", "GET"), scope.get("path")):
        return await app(*args, **kwargs)


def _patch_asgi_app(app_class: type) -> None:
    @around_async(app_class, "__call__")
    async def _(original: Function, app: Any, scope: Any, *args: Any, **kwargs: Any) -> Any:
        if is_handling():
            return await original(app, scope, *args, **kwargs)
        return await _call_asgi(original, scope, app, scope, *args, **kwargs)


def _patch_uvicorn(config_class: type) -> None:
    @around(config_class, "load")
    def _(original: Function, config: Any) -> None:
        original(config)
        app = config.loaded_app

        # On a kept-alive connection a request can start in the context of the one before, so it is always a new one.
        async def followed(scope: Any, receive: Any, send: Any) -> Any:
            return await _call_asgi(app, scope, scope, receive, send)

        config.loaded_app = followed


class _StreamedBody:
    """A WSGI app's generator runs after the app has returned."""

    def __init__(self, body: Iterable[bytes], work: Work) -> None:
        self._body = body
        self._work = work
        self._chunks: Iterator[bytes] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._body, name)

    def __iter__(self) -> Iterator[bytes]:
        return self

    def __next__(self) -> bytes:
        with working_on(self._work):
            if self._chunks is None:
                self._chunks = iter(self._body)
            return next(self._chunks)

    def close(self) -> None:
        try:
            with working_on(self._work):
                getattr(self._body, "close", lambda: None)()
        finally:
            if self._work.request:
                self._work.request.end()


def _patch_wsgi_app(app_class: type) -> None:
    @around(app_class, "__call__")
    def _(original: Function, app: Any, environ: Any, start_response: Any) -> Any:
        if is_handling():
            return original(app, environ, start_response)
        request = begin(environ.get("REQUEST_METHOD"), environ.get("SCRIPT_NAME", "") + environ.get("PATH_INFO", ""))
        work = Work(request, is_worker=False)
        try:
            with working_on(work):
                body = original(app, environ, start_response)
        except BaseException:
            request.end()
            raise
        # A server sends a list or a file in a way of its own, and neither runs the app's code.
        if hasattr(body, "__len__") or type(body) is environ.get("wsgi.file_wrapper"):
            request.end()
            return body
        return _StreamedBody(body, work)


def _patch_http_server(handler_class: type) -> None:
    """The development servers of Flask and Django are built on it."""

    requests: dict[int, IncomingRequest] = {}

    @around(handler_class, "parse_request")
    def _(original: Function, handler: Any) -> Any:
        is_valid = original(handler)
        if is_valid:
            request = requests[id(handler)] = begin(handler.command, handler.path)
            current.set(Work(request, is_worker=False))
        return is_valid

    def ending(original: Function, handler: Any) -> Any:
        try:
            return original(handler)
        finally:
            if request := requests.pop(id(handler), None):
                request.end()
                current.set(Work(None, is_worker=True))

    around(handler_class, "handle_one_request")(ending)
    around(handler_class, "finish")(ending)


def _patch_aiohttp(app_class: type) -> None:
    @around_async(app_class, "_handle")
    async def _(original: Function, app: Any, request: Any) -> Any:
        with handling(request.method, request.path):
            return await original(app, request)


_PATCHES = {
    "http.server": ("BaseHTTPRequestHandler", _patch_http_server),
    "uvicorn.config": ("Config", _patch_uvicorn),
    "aiohttp.web_app": ("Application", _patch_aiohttp),
    "starlette.applications": ("Starlette", _patch_asgi_app),
    "django.core.handlers.asgi": ("ASGIHandler", _patch_asgi_app),
    "django.core.handlers.wsgi": ("WSGIHandler", _patch_wsgi_app),
    "flask.app": ("Flask", _patch_wsgi_app),
}


def patch(module: Any) -> None:
    name, patch_class = _PATCHES[module.__name__]
    patch_class(getattr(module, name))
