"""Export a name without importing it until it is used, so that every command starts quickly."""

import importlib
from collections.abc import Callable
from typing import Any


def lazy_names(namespace: dict[str, Any], homes: dict[str, str]) -> Callable[[str], Any]:
    """Return a package's `__getattr__`. `homes` gives the module of each name."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace[name] = getattr(importlib.import_module(f"drawpoker.{homes[name]}"), name)
        return namespace[name]

    namespace["__dir__"] = lambda: sorted({*namespace, *homes})
    return find
