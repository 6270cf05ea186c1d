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
    State,
    Symbols,
    hookimpl,
    notice,
)

_GREATEST = 1e100


class Numeric(Metric):
    """The difference of two numbers, over the range of the stored ones (Aha, Kibler and Albert 1991).

    A problem value outside that range may cost more than 1. Nil, and a value that is no number or is
    beyond ±1e100, costs 1 against any other; so do all, if the stored numbers are equal.
    """

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        ends = {}
        for feature in features:
            values = rows.column(feature)
            numbers = _numbers(values)
            if odd := values[values.present & np.isnan(numbers)].tolist():
                notice(
                    f"`{feature}` holds `{min(odd)[:40]}`, which is no number and so differs from all others;"
                    " correct it, or name it with --missing"
                )
            ends[feature] = _ends(numbers)
        return {"ends": ends}

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        low, _, _, high = state["ends"][feature]
        return _places(_numbers(Symbols.of(values)), high - low)

    def left_out(self, state: State, feature: str, values: Sequence[str], labels: Ints) -> Coordinates:
        (low, next_low, next_high, high), numbers = state["ends"][feature], _numbers(Symbols.of(values))
        spans = np.where(numbers == high, next_high, high) - np.where(numbers == low, next_low, low)
        return _places(numbers, spans)


def _numbers(values: Symbols) -> Floats:
    numbers = values.numbers()
    return np.where(np.abs(numbers) <= _GREATEST, numbers, np.nan)


def _ends(numbers: Floats) -> list[float]:
    """The two least and the two greatest."""
    known = np.sort(numbers[~np.isnan(numbers)])
    return (
        [float(end) for end in known.take([0, 1, len(known) - 2, len(known) - 1], mode="clip")]
        if len(known)
        else [0.0] * 4
    )


def _places(numbers: Floats, span: float | Floats) -> Coordinates:
    wide = np.greater(span, 1 / _GREATEST)
    return Coordinates(np.where(wide, numbers, np.nan)[:, None], span=np.where(wide, span, 1.0))


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Numeric]
