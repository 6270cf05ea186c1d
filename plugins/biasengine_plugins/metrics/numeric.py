"""Values that are numbers."""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import (
    Batch,
    Classes,
    Coordinates,
    Floats,
    Ints,
    Metric,
    Points,
    State,
    Symbols,
    hookimpl,
)
from biasengine_plugins.maths.numbers import GREATEST, numbers_of, percentile_knots, percentiles, report_words

_MANY_FEATURES = 8
_NEARLY_ALL = 0.9


class Numeric(Metric):
    """The difference of two numbers, over the range of the stored ones (Aha, Kibler and Albert 1991).

    A problem value outside that range may cost more than 1. Nil, and a value that is no number or is
    beyond ±1e100, costs 1 against any other; so do all, if the stored numbers are equal.
    """

    uses_case_weights = True  # a range does not depend on them
    reads_numbers = True

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        values = rows.with_columns(features).values
        numbers = numbers_of(values)
        # Among many numbers an index can skip nothing, and it is quicker to measure them as vectors.
        many = len(features) >= max(_MANY_FEATURES, _NEARLY_ALL * len(rows.names))
        state = {
            "ends": dict(zip(features, map(_ends, numbers.T), strict=True)),
            "together": many and type(self) is Numeric and not (np.isnan(numbers) & values.present).any(),
        }
        report_words(state, features, values, numbers)
        return state

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        low, _, _, high = state["ends"][feature]
        return _places(_numbers(state, feature, values), high - low)

    def left_out(self, state: State, feature: str, values: Sequence[str], labels: Ints) -> Coordinates:
        numbers = _numbers(state, feature, values)
        return _places(numbers, _spans_without(numbers, state["ends"][feature]))

    def points(self, state: State, features: Sequence[str], values: Symbols, left_out: bool) -> Points | None:
        if not state.get("together"):
            return None
        numbers, ends = numbers_of(values), np.array([state["ends"][name] for name in features]).T
        report_words(state, features, values, numbers)
        spans = _spans_without(numbers, ends) if left_out else ends[3] - ends[0]
        wide = spans > 1 / GREATEST
        unlike_all = np.isnan(numbers)
        if not wide.all():
            unlike_all |= ~wide & ((numbers != ends[0]) | (numbers != ends[3]))
        numbers[unlike_all & values.present] = np.inf
        return Points(numbers, "manhattan", np.where(wide, spans, 1.0))


class Percentile(Metric):
    """The share of the stored numbers that lies between two numbers.

    It suits frequencies, lengths and reaction times, whose few large values would squeeze all others
    together under `numeric`. Nil, and a value that is no number, costs 1 against any other.
    """

    uses_case_weights = True
    reads_numbers = True

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        weights = classes.weights_or_ones()
        return {
            "knots": {name: percentile_knots(numbers_of(rows.column(name)), weights) for name in features}
        }

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        numbers = _numbers(state, feature, values)[:, None]
        return Coordinates(percentiles(numbers, state["knots"][feature]))


def _numbers(state: State, feature: str, values: Sequence[str]) -> Floats:
    column = Symbols.of(values)[:, None]
    numbers = numbers_of(column)
    report_words(state, [feature], column, numbers)
    return numbers[:, 0]


def _ends(numbers: Floats) -> list[float]:
    """The two least and the two greatest."""
    known = np.sort(numbers[~np.isnan(numbers)])
    if not len(known):
        return [0.0] * 4
    return [float(end) for end in known.take([0, 1, len(known) - 2, len(known) - 1], mode="clip")]


def _spans_without(numbers: Floats, ends: Floats) -> Floats:
    """For each of some stored `numbers`, the range of the others."""
    low, next_low, next_high, high = ends
    return np.asarray(np.where(numbers == high, next_high, high) - np.where(numbers == low, next_low, low))


def _places(numbers: Floats, span: float | Floats) -> Coordinates:
    wide = np.greater(span, 1 / GREATEST)
    return Coordinates(np.where(wide, numbers, np.nan)[:, None], span=np.where(wide, span, 1.0))


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Numeric, Percentile]
