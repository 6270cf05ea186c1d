"""Public names that are imported on first use, so that `--help` need not wait for NumPy."""

import importlib
import sys
from collections.abc import Callable, Mapping


def exporter(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """A module `__getattr__`. `homes` maps a module of the engine to the names, space-separated, in it."""
    home_of = {name: module for module, names in homes.items() for name in names.split()}

    def find(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(importlib.import_module(f"biasengine.{home_of[name]}"), name)
        setattr(sys.modules[package], name, value)
        return value

    return find
