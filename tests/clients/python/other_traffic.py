"""Makes one call to a model. With TRY set, it then prints what becomes of traffic that is not in the recording."""

import os
import socket
import sys
from urllib.parse import urlsplit

from transports import CLIENTS, chat

provider, proxy = sys.argv[1], urlsplit(os.environ["HTTPS_PROXY"])


def keep_to_loopback(event, args):
    """This lies beneath the hook, so nothing leaves the machine even where its guard fails."""
    host = args[0] if event == "socket.getaddrinfo" else args[1][0] if event == "socket.connect" else None
    if host and host not in ("127.0.0.1", b"127.0.0.1", "/"):
        raise SystemExit(f"The guard let {host} through.")


def attempt(name, action, *args):
    try:
        action(*args)
        print(name, "passed")
    except Exception as error:
        print(name, type(error).__name__)


def by_hand(port, request):
    with socket.create_connection(("127.0.0.1", port)) as sock:
        for piece in request:
            sock.sendall(piece)
        assert sock.recv(12) == b"HTTP/1.1 200"


def tools():
    for name, post in CLIENTS.items():
        attempt(name, post, "https://api.tool.test/weather", b"{}")
        attempt(f"{name} on loopback", post, f"{provider}/weather", b"{}")


def unknown_clients():
    port, body = urlsplit(provider).port, chat("By hand")
    head = b"POST %b HTTP/1.1\r\nHost: here\r\nContent-Length: %d\r\n\r\n"
    attempt("direct", socket.create_connection, ("direct.tool.test", 443))
    attempt("tunnel", by_hand, proxy.port, [b"CONNECT api.provider.test:443 HTTP/1.1\r\nHost: here\r\n\r\n"])
    attempt("known path", by_hand, port, [head % (b"/v1/chat/completions", len(body)), body])
    attempt("telling body", by_hand, port, [head % (b"/api/chat", len(body)), body])
    attempt("no model", by_hand, port, [head % (b"/weather", 2), b"{}"])


def websocket():
    from websockets.sync.client import connect

    def listen():
        with connect(f"{provider.replace('http', 'ws')}/v1/realtime") as connection:
            assert connection.recv() == "hello"

    attempt("websocket", listen)


def grpc():
    import grpc

    with grpc.insecure_channel("grpc.provider.test:80") as channel:
        attempt("grpc", channel.unary_unary("/Model/Generate"), b"", 30)


sys.addaudithook(keep_to_loopback)
CLIENTS["urllib"](f"{provider}/v1/chat/completions", chat("Hello"))
for name in os.environ.get("TRY", "").split():
    globals()[name]()
