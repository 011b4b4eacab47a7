"""The environment that the program sees, and the one that its children get."""

import os

from . import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

# For each variable that our proxy set: its value, and the user's own.
_PROXY: "dict[str, tuple[str, str | None]]" = settings.parse_json(settings.PROXY_TEXT or "{}")


def hide_proxy() -> None:
    """Shows Python code the user's own proxy variables, so that no call passes both the hook and our proxy.

    The process keeps ours, for native libraries and for `os.system`, which the hook cannot follow.
    """
    environ: Any = os.environ
    for name, (ours, original) in _PROXY.items():
        if environ.get(name) != ours:
            continue
        if original is None:
            del environ._data[environ.encodekey(name)]
        else:
            environ._data[environ.encodekey(name)] = environ.encodevalue(original)


def for_child(given: "Mapping[Any, Any]") -> "dict[str, str]":
    """Adds what makes a child recorded or replayed. A recorder that the program starts keeps its own settings."""
    env = {os.fsdecode(name): os.fsdecode(value) for name, value in given.items()}
    env.setdefault(settings.HOOK_VARIABLE, settings.HOOK_TEXT)
    python_path = env.get("PYTHONPATH", "")
    if settings.PYTHON_PATH not in python_path.split(os.pathsep):
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (settings.PYTHON_PATH, python_path)))
    preload = settings.NODE_PRELOAD.replace("\\", "\\\\").replace('"', '\\"')
    if preload not in env.get("NODE_OPTIONS", ""):
        env["NODE_OPTIONS"] = f'--require "{preload}" {env.get("NODE_OPTIONS", "")}'.rstrip()
    if _PROXY and env.setdefault(settings.PROXY_VARIABLE, settings.PROXY_TEXT) == settings.PROXY_TEXT:
        env.update({name: ours for name, (ours, original) in _PROXY.items() if env.get(name) in (original, None)})
    return env


def patch_exec() -> None:
    """The other `os.exec*` and `os.spawn*` functions that take an environment end in these."""
    for name in ("execve", "posix_spawn", "posix_spawnp"):
        if hasattr(os, name):
            setattr(os, name, _with_hook(getattr(os, name)))


def _with_hook(original: "Callable[..., Any]") -> "Callable[..., Any]":
    def start_program(path: "Any", argv: "Any", env: "Any", **options: "Any") -> "Any":
        return original(path, argv, env if env is None else for_child(env), **options)

    if original in os.supports_fd:
        os.supports_fd.add(start_program)
    return start_program
