"""Numbers that are skewed or have outliers."""

from collections.abc import Sequence

from biasengine.plugin import Batch, Classes, Coordinates, Metric, State, Symbols, hookimpl
from biasengine_plugins.maths.numbers import numbers_of, percentile_knots, percentiles, report_words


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
        column = Symbols.of(values)[:, None]
        numbers = numbers_of(column)
        report_words(state, [feature], column, numbers)
        return Coordinates(percentiles(numbers, state["knots"][feature]))


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Percentile]
