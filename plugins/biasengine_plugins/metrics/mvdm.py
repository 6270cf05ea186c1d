"""Values are alike if they go with the same classes."""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Batch, Classes, Coordinates, Count, Floats, Ints, Metric, State, hookimpl
from biasengine_plugins.maths.association import Counts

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


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Mvdm]
