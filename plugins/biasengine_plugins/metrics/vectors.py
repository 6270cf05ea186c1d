"""Groups of columns that are one vector, such as an embedding."""

from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from biasengine.plugin import Batch, Classes, Metric, Points, State, Symbols, hookimpl
from biasengine_plugins.maths.numbers import numbers_of, report_words


class _VectorMetric(Metric):
    norm: ClassVar[Literal["euclidean", "cosine"]]
    uses_case_weights = True
    reads_numbers = True

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        return {}

    def points(self, state: State, features: Sequence[str], values: Symbols, left_out: bool) -> Points:
        numbers = numbers_of(values)
        if (unknown := np.isnan(numbers)).any():
            report_words(state, features, values, numbers, "counts as 0")
            numbers[unknown] = 0
        return Points(numbers, self.norm)


class Euclidean(_VectorMetric):
    """The straight-line distance between two cases' numbers, over all its features together.

    Each difference is multiplied by its feature's weight, and is not scaled otherwise, so the features should
    share a unit. Under `gcm`, the weight multiplies the squared difference.
    Nil, and a value that is no number, counts as 0.
    """

    norm = "euclidean"


class Cosine(_VectorMetric):
    """One minus the cosine of the angle between two cases' numbers, over all its features together.

    It runs from 0 to 2 and counts as one feature, with the greatest of their weights; each number is first
    multiplied by its own. Nil, and a value that is no number, counts as 0. All zeros are at 1 from any other.
    """

    norm = "cosine"


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Euclidean, Cosine]
