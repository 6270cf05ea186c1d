"""Weights by how widely a feature's numbers are spread."""

import math

import numpy as np

from biasengine.plugin import Batch, Classes, Floats, Proposal, State, hookimpl
from biasengine_plugins.maths.association import first_seen

_GREATEST = 1e100


class StandardDeviation:
    """Weigh each feature by the standard deviation of its numbers; one with no numbers gets 0.

    With `timbl=true` it is what TiMBL's -w5 computes under that name: the root mean square of each different
    value's distance from the *sum* of the different values.
    """

    uses_case_weights = True

    def __init__(self, timbl: bool = False) -> None:
        self.timbl = timbl

    def fit(self, cases: Batch, classes: Classes) -> State:
        weights = {}
        for name in cases.names:
            values = cases.column(name)
            numbers, counts = values.numbers(), classes.weights_or_ones()
            known = np.abs(numbers) <= _GREATEST
            if not known.any():
                weights[name] = 0.0
            elif self.timbl:
                firsts = np.unique(first_seen(values.codes)[values.codes[known]], return_index=True)[1]
                weights[name] = timbl_deviation(numbers[known][firsts])
            else:
                numbers, places = np.unique(numbers[known], return_inverse=True)
                totals = np.bincount(places, counts[known])
                squares = (numbers - np.average(numbers, weights=totals)) ** 2
                weights[name] = math.sqrt(np.average(squares, weights=totals))
        return {"weights": weights}

    def apply(self, state: State, cases: Batch) -> Proposal:
        return Proposal([state["weights"].get(name, 0.0) for name in cases.names])


def timbl_deviation(numbers: Floats) -> float:
    """TiMBL's -w5 for a feature whose different values are these, added in their order."""
    gaps = numbers.cumsum()[-1] - numbers
    return math.sqrt((gaps * gaps).cumsum()[-1] / len(numbers))


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [StandardDeviation]
