"""Functions of numbers."""

import functools
import itertools
from typing import Annotated

import numpy as np

from biasengine.plugin import Between, Floats, InputError, Symbols, hookimpl, show_value


def log(x: Floats) -> Floats:
    """The natural logarithm."""
    return np.log(x)


def exp(x: Floats) -> Floats:
    """The number e to this power."""
    return np.exp(x)


def sqrt(x: Floats) -> Floats:
    """The square root."""
    return np.sqrt(x)


def abs(x: Floats) -> Floats:
    """The number without its sign."""
    return np.abs(x)


def min(x: Floats, *others: Floats) -> Floats:
    """The least of some numbers; nil if any is nil."""
    return functools.reduce(np.minimum, others, x)


def max(x: Floats, *others: Floats) -> Floats:
    """The greatest of some numbers; nil if any is nil."""
    return functools.reduce(np.maximum, others, x)


def round(x: Floats, digits: Annotated[int, Between(-15, 15)] = 0) -> Floats:
    """The nearest number with so many `digits` after the point. A half goes to the even one, as in R."""
    return np.round(x, digits)


def bin(x: Floats, edges: tuple[float, ...]) -> Symbols:
    """A word for the range that a number lies in: `bin(x, [2, 5])` gives `<=2`, `2..5` (with 5) or `>5`."""
    if not edges or any(low >= high for low, high in itertools.pairwise(edges)):
        raise InputError("the edges of bins must rise", "Write them as in bin(x, [2, 5]).")
    ends = [show_value(edge) for edge in edges]
    words = [f"<={ends[0]}", *map("..".join, itertools.pairwise(ends)), f">{ends[-1]}"]
    return Symbols.of(words)[np.searchsorted(edges, x)].where(~np.isnan(x))


@hookimpl
def biasengine_functions() -> list[object]:
    return [log, exp, sqrt, abs, min, max, round, bin]
