"""Patches a module as the program imports it, so that a program pays only for the clients that it uses."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


class _Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, loader: "Any", after: "Callable[[ModuleType], None]") -> None:
        self._loader = loader
        self._after = after

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: "ModuleType") -> None:
        if module.__spec__ and module.__spec__.loader is self:  # type: ignore[comparison-overlap]
            module.__spec__.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        self._after(module)


class PatchOnImport:
    """A finder for `sys.meta_path`, which leaves the finding to the others."""

    def __init__(self, patches: "dict[str, str]") -> None:
        self._patches = patches
        self._finding: set[str] = set()

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        # Tracing libraries have finders like this one, which ask us in turn.
        if not self._patch_for(name) or name in self._finding:
            return None
        self._finding.add(name)
        try:
            specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if hasattr(finder, "find_spec"))
            spec = next(filter(None, specs), None)
        finally:
            self._finding.discard(name)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader, lambda module: self._patch(name, module))  # type: ignore[assignment]
        return spec

    def patch_loaded(self) -> None:
        """A .pth file runs before us, and may have imported a client."""
        for name, module in list(sys.modules.items()):
            if self._patch_for(name):
                self._patch(name, module)

    def _patch_for(self, name: str) -> "str | None":
        return self._patches.get(name) or self._patches.get("*." + name.partition(".")[2])

    def _patch(self, name: str, module: "ModuleType") -> None:
        # An alias, such as httpx for httpx2, is a module that was patched under its own name.
        if module.__name__ != name:
            return
        try:
            __import__(f"{__package__}.{self._patch_for(name)}", fromlist=["patch"]).patch(module)
        except (AttributeError, ImportError) as error:
            sys.stderr.write(f"Warning: Crew Recorder cannot follow this version of {name}: {error}\n")
