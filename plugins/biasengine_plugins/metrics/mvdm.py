"""Values are alike if they go with the same classes."""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Batch, Classes, Coordinates, Count, Floats, Ints, Metric, State, hookimpl
from biasengine_plugins.maths.association import Counts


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
        return {"vocabulary": rows.vocabulary, "classes": len(classes.labels), "tables": tables}

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        return self._places(_counts(state, feature, values))

    def left_out(self, state: State, feature: str, values: Sequence[str], labels: Ints) -> Coordinates:
        counts = _counts(state, feature, values)
        counts[np.arange(len(values)), labels] -= 1
        return self._places(counts)

    def _places(self, counts: Floats) -> Coordinates:
        totals = counts.sum(axis=1, keepdims=True)
        return Coordinates(counts / np.where(totals >= self.least, totals, np.nan) / 2)


def _counts(state: State, feature: str, values: Sequence[str]) -> Floats:
    """Values × classes."""
    value, label, count = state["tables"][feature]
    codes = np.fromiter(map(state["vocabulary"].find, values), np.int32, len(values))
    ends = value.searchsorted(codes, "right")
    sizes = ends - value.searchsorted(codes)
    cells = np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())
    counts = np.zeros((len(values), state["classes"]))
    counts[np.repeat(np.arange(len(values)), sizes), label[cells]] = count[cells]
    return counts


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Mvdm]
