"""Public names that are imported on first use, so that `--help` need not wait for NumPy.

A package lists each name once, as an import under `if TYPE_CHECKING:`, where type checkers see it too.
`lazy_loader` does the same from a stub file, but only for names that are defined inside the package.
"""

import ast
import importlib
import inspect
import sys
from collections.abc import Callable


def lazy_exports(package: str) -> tuple[Callable[[str], object], list[str]]:
    """The `__getattr__` and the `__all__` of a package, from its imports of the form `name as name`."""
    module = sys.modules[package]
    home_of = {
        alias.name: str(node.module)
        for node in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.asname == alias.name
    }

    def find(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        setattr(module, name, getattr(importlib.import_module(home_of[name]), name))
        return getattr(module, name)

    return find, sorted(home_of)
