"""The settings that the command line hands to every process through the environment."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOK_VARIABLE = "CREW_RECORDER_HOOK"
PROXY_VARIABLE = "CREW_RECORDER_PROXY"


class _ScannerOptions:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def parse_json(text: str) -> "Any":
    if sys.implementation.name != "cpython":
        return __import__("json").loads(text)
    # This is the parser behind `json`. Importing `json` itself would add half to Python's start.
    return __import__("_json").make_scanner(_ScannerOptions)(text, 0)[0]


HOOK_TEXT = os.environ[HOOK_VARIABLE]
PROXY_TEXT = os.environ.get(PROXY_VARIABLE, "")

_hook = parse_json(HOOK_TEXT)
RECORD: "str | None" = _hook.get("record")
REPLAY: "str | None" = _hook.get("replay")
ADDRESSES = {address for address in (RECORD, REPLAY) if address}
POLICY: "dict[str, Any]" = _hook["policy"]
FOLLOWS_REQUESTS: bool = _hook.get("followsRequests", False)
NODE_PRELOAD: str = _hook["nodePreload"]
PYTHON_PATH: str = _hook["pythonPath"]
