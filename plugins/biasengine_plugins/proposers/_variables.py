"""What a hypothesis can be about: the columns of some cases, their arithmetic and their agreements."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Floats, Ints, Symbols, show_value

MOST_WORDS = 60
"""A column's rarer words are taken together, with nil."""
_FEW_NUMBERS = 12
_COARSE_BINS = 8
_RATIO_BITS = 3
"""What a ratio costs beyond a difference, so that `a - b > 0` wins over `a / b > 1`."""


@dataclass(frozen=True, eq=False)
class Variable:
    """A formula, and each case's level of it. It has `numbers` or else `words`."""

    text: str
    columns: tuple[str, ...]
    levels: Ints
    bits: float
    """What it costs to name it."""
    numbers: Floats | None = None
    """The number of each level, rising. Nil is minus infinity, since no comparison holds for it."""
    words: Sequence[str] = ()
    """The word of each level. The empty one stands for nil and all rare words."""
    kind: str = "column"

    @property
    def size(self) -> int:
        """How many levels it has."""
        return len(self.words if self.numbers is None else self.numbers)

    @functools.cached_property
    def coarse(self) -> Ints:
        """The levels, with numbers in a few bins of about equal size."""
        if self.numbers is None or self.size <= _COARSE_BINS:
            return self.levels
        return quantile_bins(self.levels, _COARSE_BINS)


def quantile_bins(values: Ints | Floats, count: int) -> Ints:
    """Each value's bin, of at most `count` that are about equally full."""
    edges = np.unique(np.sort(values)[np.arange(1, count) * len(values) // count])
    return np.unique(edges.searchsorted(values, "right"), return_inverse=True)[1]


def commonest(values: Symbols, most: int) -> tuple[list[str], Ints]:
    """The `most` common words, sorted, with the empty one for all others; and each value's place there."""
    words, places = values.distinct()
    kept = np.isin(places, np.argsort(-np.bincount(places), kind="stable")[:most])
    return (words, places) if kept.all() else values.where(kept).distinct()


def column_variables(name: str, values: Symbols, bits: float) -> Iterator[Variable]:
    """A column as numbers, as words, or, if it has a few different numbers, as both."""
    is_bare = show_value(name) == name and name not in ("nil", "and", "or", "in")
    text, numbers = name if is_bare else f"`{name}`", values.numbers()
    count = len(np.unique(numbers[values.present]))
    is_numeric = count > 1 and bool((np.abs(numbers[values.present]) < 1e100).all())
    if not is_numeric or count <= _FEW_NUMBERS:
        words, levels = commonest(values, MOST_WORDS)
        if len(words) > 1:
            yield Variable(text, (name,), levels, bits, words=words)
    if is_numeric and count > 2:
        yield _of_numbers(text, (name,), numbers, bits, "column")


def _of_numbers(text: str, columns: tuple[str, ...], numbers: Floats, bits: float, kind: str) -> Variable:
    found, levels = np.unique(np.where(np.isfinite(numbers), numbers, -math.inf), return_inverse=True)
    return Variable(text, columns, levels, bits, found, kind=kind)


def arithmetic(variables: Sequence[Variable]) -> Iterator[Variable]:
    """The difference and sum of each two variables of numbers, and their ratio if one is always positive."""
    numbers = {v: v.numbers[v.levels] for v in variables if v.numbers is not None}
    numbers = {variable: np.where(own > -math.inf, own, np.nan) for variable, own in numbers.items()}
    for a, b in itertools.combinations(numbers, 2):
        columns, bits = a.columns + b.columns, a.bits + b.bits
        yield _of_numbers(f"{a.text} - {b.text}", columns, numbers[a] - numbers[b], bits, "difference")
        yield _of_numbers(f"{a.text} + {b.text}", columns, numbers[a] + numbers[b], bits, "sum")
        for above, below in (a, b), (b, a):
            if not (numbers[below] <= 1e-100).any():
                text, ratio = f"{above.text} / {below.text}", numbers[above] / numbers[below]
                yield _of_numbers(text, columns, ratio, bits + _RATIO_BITS, "ratio")
                break


def agreements(variables: Sequence[Variable], columns: Mapping[str, Symbols]) -> Iterator[Variable]:
    """Whether two columns of words have the same value, where they sometimes do and sometimes do not."""
    for a, b in itertools.combinations([each for each in variables if len(each.words) > 2], 2):
        first, second = columns[a.columns[0]], columns[b.columns[0]]
        if (same := (first.hashes() == second.hashes()) & first.present).any() and not same.all():
            text, levels = f"{a.text} == {b.text}", same.astype(np.int64)
            yield Variable(
                text, a.columns + b.columns, levels, a.bits + b.bits, None, ("false", "true"), "agreement"
            )
