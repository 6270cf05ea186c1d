"""How much a feature says about the class: four statistics of their table of counts."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.plugin import Floats, Ints, Symbols

_EPSILON = 2.0**-52
_MOST_CELLS_VISITED = 2_000_000


def first_seen(codes: Ints) -> Ints:
    """For each code up to the greatest, its place in the order of first appearance."""
    first = np.full(int(codes.max(initial=0)) + 1, len(codes), np.int64)
    for start in range(0, len(codes), 1 << 16):
        some = codes[start : start + (1 << 16)]
        new = np.flatnonzero(first[some] == len(codes))
        np.minimum.at(first, some[new], new + start)
    places = np.empty(len(first), np.int32)
    places[first.argsort(kind="stable")] = np.arange(len(first))
    return places


def _sum(terms: Floats) -> float:
    return float(terms.cumsum()[-1]) if len(terms) else 0.0


def _plogp(shares: Floats) -> Floats:
    # NumPy's own log2 rounds otherwise on some processors.
    logs = map(math.log2, np.where(shares > 0, shares, 1).tolist())
    terms: Floats = shares * np.fromiter(logs, float, len(shares))
    return terms


@dataclass(frozen=True, eq=False)
class Counts:
    """The cells of a values × classes table that occur, by rising value and class. Sums follow that order."""

    value: Ints
    label: Ints
    count: Ints | Floats

    @classmethod
    def of(cls, values: Ints, labels: Ints, counts: Ints | Floats | None = None) -> "Counts":
        """The table of some rows' `values` and `labels`. `counts` are the rows' weights."""
        kind: np.dtype[Any] = np.dtype(np.int64) if counts is None else counts.dtype
        size = int(labels.max(initial=0)) + 1
        keys = values.astype(np.int64) * size + labels
        if keys.max(initial=0) < 4096 + 8 * len(keys):
            totals = np.bincount(keys, counts)
            cells = np.flatnonzero(totals)
            return cls(cells // size, cells % size, totals[cells].astype(kind))
        if counts is None:  # sorting the keys themselves is many times quicker than finding their order
            cells, totals = np.unique(keys, return_counts=True)
        else:
            cells, places = np.unique(keys, return_inverse=True)
            totals = np.bincount(places, counts)
        return cls(cells // size, cells % size, totals.astype(kind))

    @functools.cached_property
    def by_value(self) -> Floats:
        return np.bincount(self.value, self.count).astype(float)

    @functools.cached_property
    def by_label(self) -> Floats:
        return np.bincount(self.label, self.count).astype(float)

    @property
    def total(self) -> float:
        return float(self.by_label.sum()) or 1.0

    def without(self, cell: int) -> "Counts":
        count = self.count.copy()
        count[cell] -= 1
        return Counts(self.value[count > 0], self.label[count > 0], count[count > 0])

    def binned(self, bins: int) -> "Counts":
        """Values in `bins` runs of equally many, the first runs taking the remainder."""
        rank = (np.diff(self.value, prepend=-1) > 0).cumsum() - 1
        size, longer = divmod(int(rank.max(initial=-1)) + 1, bins)
        runs = np.maximum(rank // (size + 1), (rank - longer) // size) if size else rank
        return Counts.of(runs, self.label, self.count)

    def entropy(self) -> float:
        return -_sum(_plogp(self.by_label / self.total))

    def info_gain(self) -> float:
        within = np.bincount(self.value, _plogp(self.count / self.by_value[self.value]))
        return max(0.0, self.entropy() - _sum(-within * self.by_value / self.total))

    def gain_ratio(self) -> float:
        split = -_sum(_plogp(self.by_value / self.total))
        return self.info_gain() / split if split >= _EPSILON else 0.0

    def chi_square(self) -> float:
        values, labels = np.flatnonzero(self.by_value), np.flatnonzero(self.by_label)
        if len(values) < 2 or len(labels) < 2:
            return 0.0
        if len(values) * len(labels) > _MOST_CELLS_VISITED:  # the empty cells need not be visited
            shares = self.count / self.by_value[self.value] * self.count / self.by_label[self.label]
            return max(0.0, self.total * (_sum(shares) - 1))
        expected = np.outer(self.by_value[values], self.by_label[labels]) / self.total
        excess = expected.copy()
        excess[values.searchsorted(self.value), labels.searchsorted(self.label)] -= self.count
        return _sum((excess * excess / expected).ravel())

    def shared_variance(self) -> float:
        freedom = min(np.count_nonzero(self.by_value), np.count_nonzero(self.by_label)) - 1
        return self.chi_square() / (self.total * freedom) if freedom > 0 else 0.0

    def each_left_out(self, statistic: str) -> Floats:
        """For each cell, a statistic without one of its rows, from running sums."""
        cell, value, label = self.count.astype(float), self.by_value[self.value], self.by_label[self.label]
        rest = self.total - 1
        if statistic in ("info_gain", "gain_ratio"):

            def entropy(counts: Floats, own: Floats) -> Floats:
                return np.log2(rest) - (_plogp(counts).sum() - _plogp(own) + _plogp(own - 1)) / rest  # type: ignore[no-any-return]

            split = entropy(self.by_value, value)
            gain = entropy(self.by_label, label) + split - entropy(cell, cell)
            gain = np.where(gain > 1e-13, gain, 0)
            return gain if statistic == "info_gain" else gain / np.maximum(split, 1e-13)
        # χ² is N (Σ O² / (row × column) - 1), and the row and column of the cell are all that change.
        share = cell * cell / (value * label)
        row = np.bincount(self.value, share)[self.value] - share
        column = np.bincount(self.label, share)[self.label] - share
        fewer_values, fewer_labels = np.maximum(value - 1, 1), np.maximum(label - 1, 1)
        shares = share.sum() - share + row / fewer_values + column / fewer_labels
        shares += (cell - 1) ** 2 / (fewer_values * fewer_labels)
        values = np.count_nonzero(self.by_value) - (value == 1)
        labels = np.count_nonzero(self.by_label) - (label == 1)
        freedom = np.minimum(values, labels) - 1
        variance = np.where((shares > 1 + 1e-13) & (freedom > 0), shares - 1, 0)
        return variance * rest if statistic == "chi_square" else variance / np.maximum(freedom, 1)


def ranks(column: Symbols, numeric: bool, as_seen: bool) -> Ints:
    """Each value's place among the column's: by number, by first appearance, or else by text."""
    if as_seen and not numeric:
        codes = np.ascontiguousarray(column.codes)
        return first_seen(codes)[codes]
    texts, places = column.distinct()
    if not numeric:
        return places
    ties = first_seen(places) if as_seen else np.arange(len(texts))
    return np.lexsort((ties, Symbols.of(texts).numbers())).argsort()[places]
