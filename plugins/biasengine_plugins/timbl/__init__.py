"""TiMBL over this engine: the command `timbl`, its instance bases, and python-timbl's class."""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = ["ClassifyException", "LoadException", "TimblClassifier", "read_instance_base"]

if TYPE_CHECKING:
    from biasengine_plugins.timbl._base_cases import read_instance_base
    from biasengine_plugins.timbl._classifier import ClassifyException, LoadException, TimblClassifier
else:
    _MODULES = {**dict.fromkeys(__all__, "_classifier"), "read_instance_base": "_base_cases"}

    def __getattr__(name: str) -> Any:
        """`--help` imports this package, and must not wait for NumPy."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
