"""TiMBL over this engine: the command `timbl`, its learners and instance bases, and python-timbl's class."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["ClassifyException", "LoadException", "TimblClassifier"]
biasengine_area = "TiMBL"

EPSILON = 2.0**-52
"""What TiMBL takes for no difference, and adds so as not to divide by 0."""

if TYPE_CHECKING:
    from biasengine_plugins.timbl._classifier import ClassifyException, LoadException, TimblClassifier


def __getattr__(name: str) -> object:
    """`--help` imports this package, and must not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}._classifier"), name)
