"""What happens before the program runs."""

import os
import sys

from . import channel, environment, settings
from .imports import PatchOnImport

# The module of ours that patches each of the program's. `*` is any package: httpx has forks, such as httpx2.
PATCHES = {
    "socket": "guard",
    "ssl": "guard",
    "uvloop": "guard",
    "subprocess": "children",
    "dotenv.main": "keys",
    "http.client": "clients.http_client",
    "urllib3.connectionpool": "clients.urllib3",
    "*._transports.default": "clients.httpx",
    "aiohttp.connector": "clients.aiohttp",
    "websockets.uri": "clients.websockets",
    "websocket._url": "clients.websockets",
    "grpc": "clients.grpc",
    "autogen_core.models._types": "frameworks.autogen",
    "llama_index.core.agent.workflow.workflow_events": "frameworks.llamaindex",
}

# These are patched too where each incoming request is a run of its own.
SERVERS = (
    "http.server",
    "uvicorn.config",
    "aiohttp.web_app",
    "starlette.applications",
    "django.core.handlers.asgi",
    "django.core.handlers.wsgi",
    "flask.app",
)
WORKERS = (
    "threading",
    "queue",
    "asyncio.queues",
    "gevent",
    "multiprocessing.pool",
    "concurrent.futures.thread",
    "concurrent.futures.process",
)
REQUEST_PATCHES = {**dict.fromkeys(SERVERS, "incoming.servers"), **dict.fromkeys(WORKERS, "incoming.workers")}


def start() -> None:
    environment.hide_proxy()
    environment.patch_exec()
    finder = PatchOnImport({**PATCHES, **REQUEST_PATCHES} if settings.FOLLOWS_REQUESTS else PATCHES)
    sys.meta_path.insert(0, finder)
    finder.patch_loaded()
    for address in settings.ADDRESSES:
        try:
            connection = channel.connect(address)
            channel.write(connection, channel.frame(b'{"type":"hello","runtime":"python","body":false}'))
            os.close(connection)
        except OSError:
            # This process has outlived the command line.
            continue
