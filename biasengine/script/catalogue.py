"""All the statements, by their first word. Importing a module of statements registers them."""

from biasengine.script import (  # noqa: F401
    analysis,
    annotating,
    asking,
    control,
    data,
    information,
    rating,
    scoring,
    searching,
)
from biasengine.script.definitions import STATEMENTS

__all__ = ["STATEMENTS"]
