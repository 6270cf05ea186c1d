"""All the statements, by their first word. Importing a module of statements registers them."""

from biasengine.script import analysis, asking, control, data, information, rating, scoring, searching  # noqa: F401
from biasengine.script.definitions import STATEMENTS

__all__ = ["STATEMENTS"]
