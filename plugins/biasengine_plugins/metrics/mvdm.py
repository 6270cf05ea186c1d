"""Values are alike if they go with the same classes.

A divergence makes more than `mvdm` does of a class that one value has and the other lacks.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from biasengine.plugin import Batch, Classes, Coordinates, Count, Floats, Ints, Metric, State, hookimpl
from biasengine_plugins.maths.association import Counts

_Term = Callable[[Floats, Floats], Floats]
_FEW_CLASSES, _FEW_CELLS = 128, 1_000_000
"""Beyond both, a table of values × classes is held sparse. That changes no cost of `mvdm`."""


class Mvdm(Metric):
    """The modified value difference: ½ Σ |P(class | a) - P(class | b)| (Cost and Salzberg 1993).

    A value that was stored fewer than `least` times, or never, costs 1 against any other.
    """

    uses_case_weights = True

    def __init__(self, least: Count = 1) -> None:
        self.least = least

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        tables = {}
        for feature in features:
            counts = Counts.of(rows.column(feature).codes, classes.codes, classes.weights)
            count = counts.count.astype(np.int32 if classes.weights is None else np.float64)
            tables[feature] = [counts.value.astype(np.int32), counts.label.astype(np.int32), count]
        values = max((np.count_nonzero(np.diff(table[0])) + 1 for table in tables.values()), default=0)
        sparse = len(classes.labels) > _FEW_CLASSES and values * len(classes.labels) > _FEW_CELLS
        return {
            "vocabulary": rows.vocabulary,
            "classes": len(classes.labels),
            "tables": tables,
            "sparse": bool(sparse),
        }

    def counts(self, state: State, feature: str, values: Sequence[str]) -> tuple[Ints, Ints, Floats]:
        """The cells of `values` × classes that are not 0: each one's value, class and count."""
        value, label, count = state["tables"][feature]
        codes = np.fromiter(map(state["vocabulary"].find, values), np.int32, len(values))
        ends = value.searchsorted(codes, "right")
        sizes = ends - value.searchsorted(codes)
        cells = np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        return np.arange(len(values)).repeat(sizes), label[cells], count[cells].astype(np.float64)

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        return self._places(state, len(values), *self.counts(state, feature, values))

    def left_out(self, state: State, feature: str, values: Sequence[str], labels: Ints) -> Coordinates:
        value, label, count = self.counts(state, feature, values)
        return self._places(state, len(values), value, label, count - (label == labels[value]))

    def _places(self, state: State, size: int, value: Ints, label: Ints, count: Floats) -> Coordinates:
        totals = np.bincount(value, count, size)
        rare = totals < self.least
        kept = ~rare[value] & (count > 0)
        cells = np.append(value[kept], rare.nonzero()), np.append(label[kept], np.zeros(rare.sum(), int))
        halves = np.append(count[kept] / totals[value[kept]] / 2, np.full(rare.sum(), np.nan))
        if state.get("sparse"):
            from scipy.sparse import csr_array

            return Coordinates(csr_array((halves, cells), (size, state["classes"])))
        points = np.zeros((size, state["classes"]))
        points[cells], points[rare] = halves, np.nan
        return Coordinates(points)


class Jeffrey(Mvdm):
    """Jeffrey's divergence between P(class | a) and P(class | b), as TiMBL 6.5 has it.

    That is ½ (Σ p log₂(p/q) + Σ q log₂(q/p)), where a class seen with only one of the values adds its plain
    probability. A value that was stored fewer than `least` times, or never, costs 1 against any other.
    """

    def term(self, p: Floats, q: Floats) -> Floats:
        """What a class adds one way, if the two values have it with these probabilities above 0."""
        terms: Floats = p * np.log2(p / q)
        return terms

    def between(self, problem: Floats, stored: Floats) -> Floats:
        if not isinstance(stored, np.ndarray):
            return np.maximum(_of_sparse(2 * problem, 2 * stored, self.term), 0)
        p, q = 2 * problem, 2 * stored
        return np.maximum((_one_way(p, q, self.term) + _one_way(q, p, self.term).T) / 2, 0)


class JensenShannon(Jeffrey):
    """The Jensen-Shannon divergence between P(class | a) and P(class | b), from 0 to 1 (Lin 1991).

    That is ½ (Σ p log₂(p/m) + Σ q log₂(q/m)), where m is the mean of p and q. A value that was stored fewer
    than `least` times, or never, costs 1 against any other.
    """

    def term(self, p: Floats, q: Floats) -> Floats:
        terms: Floats = p * np.log2(2 * p / (p + q))
        return terms


def _of_sparse(problem: Any, stored: Any, term: _Term) -> Floats:
    """Two values with no class in common have 1, so only the classes that they share need be visited."""
    total, by_class = np.ones((problem.shape[0], stored.shape[0])), stored.tocsc()
    for row, (first, end) in enumerate(itertools.pairwise(problem.indptr.tolist())):
        starts = by_class.indptr[problem.indices[first:end]]
        sizes = by_class.indptr[problem.indices[first:end] + 1] - starts
        cells = np.repeat(starts + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        p, q = problem.data[first:end].repeat(sizes), by_class.data[cells]
        total[row] += np.bincount(
            by_class.indices[cells], (term(p, q) + term(q, p) - p - q) / 2, len(total[row])
        )
    return total


def _one_way(left: Floats, right: Floats, term: _Term) -> Floats:
    total = np.zeros((len(left), len(right)))
    for all_p, q in zip(left.T, right.T, strict=True):
        rows, both = np.flatnonzero(all_p), np.flatnonzero(q)
        p = all_p[rows, None]
        terms = np.repeat(p, len(q), axis=1)
        terms[:, both] = term(p, q[both])
        total[rows] += terms
    return total


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Jeffrey, JensenShannon, Mvdm]
