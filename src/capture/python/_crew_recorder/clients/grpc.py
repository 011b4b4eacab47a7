"""gRPC connects in native code, where we cannot follow it. A channel is named or refused as it is made."""

from __future__ import annotations

import os
from typing import Any

from ..patching import Function, around
from ..traffic import RefusedError, pass_unreadable

# A refused channel leads here, so that its calls fail as gRPC's own do.
_NOWHERE = f"unix:{os.devnull}/refused-by-crew-recorder-replay"


def patch(grpc: Any) -> None:
    for owner in (grpc, grpc.aio):
        for name in ("secure_channel", "insecure_channel"):
            around(owner, name)(_open_channel)


def _open_channel(original: Function, target: str, *args: Any, **kwargs: Any) -> Any:
    if not target.startswith(("unix:", "unix-abstract:")):
        host = target.rpartition("/")[2].removeprefix("dns:").removeprefix("ipv4:").removeprefix("ipv6:")
        try:
            pass_unreadable(f"https://{host}", "gRPC")
        except RefusedError:
            target = _NOWHERE
    return original(target, *args, **kwargs)
