"""Applies the command line's traffic policy, as src/providers/traffic-policy.ts does."""

from __future__ import annotations

import json
import re
from urllib.parse import urlsplit

from .settings import POLICY


def _matches(pattern: str, text: str) -> bool:
    return re.search(POLICY[pattern], text, re.IGNORECASE | re.ASCII) is not None


def _split(url: str) -> tuple[str, int, str]:
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme in ("https", "wss") else 80)
    except ValueError:
        return "", 0, ""
    return (parts.hostname or "").removesuffix("."), port, parts.path.removesuffix("/")


def _is_listed(hosts: list[str], name: str, port: int) -> bool:
    return any(
        own.endswith(host[1:]) if host.startswith("*.") else own == host
        for host in hosts
        for own in (name, f"{name}:{port}")
    )


def is_stored_address(method: str, url: str) -> bool | None:
    """None for a POST whose body must tell."""
    host, port, path = _split(url)
    if _is_listed(POLICY["also"], host, port):
        return True
    if _matches("telemetry", host + path):
        return False
    if _matches("providerHosts", host) or _matches("apiPaths", path):
        return True
    return None if method == "POST" else False


def asks_model(body: bytes) -> bool:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return False
    if not (isinstance(value, dict) and isinstance(value.get("model"), str) and value["model"]):
        return False
    return any(value.get(key) or value.get(key) == {} for key in POLICY["promptKeys"])


def is_stored(method: str, url: str, body: bytes) -> bool:
    by_address = is_stored_address(method, url)
    return asks_model(body) if by_address is None else by_address


def is_loopback(url: str) -> bool:
    return _matches("loopback", _split(url)[0])


def may_pass(url: str) -> bool:
    """Whether a replay lets through a request or a connection that is not stored."""
    host, port, _ = _split(url)
    return POLICY["live"] or _matches("loopback", host) or _is_listed(POLICY["allow"], host, port)
