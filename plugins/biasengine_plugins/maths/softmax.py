"""A softmax model with one coefficient per feature value, fitted by averaged AdaGrad (Duchi et al. 2011).

These are compiled loops in a fixed order rather than BLAS, so that no result depends on the threads.
"""

import numpy as np

from biasengine.plugin import Bools, Floats, Ints
from biasengine.retrieval import compiled

_PASSES = 6
_AVERAGED = 4
_STEP = 0.15
_SETTLED = 1e-4
"""A smaller gradient is skipped: most candidates, and most classes, are soon out of the question."""


@compiled
def _errors(values: Ints, right: Bools, weights: Floats, shares: Floats) -> None:
    """Each outcome's share, less its share among the right ones: the gradient of the loss by its score."""
    rows, outputs = right.shape
    top, total, of_right = -np.inf, 0.0, 0.0
    for row in range(rows):
        for output in range(outputs):
            score = 0.0
            for feature in range(values.shape[1]):
                score += weights[values[row, feature], output]
            shares[row, output], top = score, max(top, score)
    for row in range(rows):
        for output in range(outputs):
            shares[row, output] = np.exp(max(shares[row, output] - top, -500.0))
            total += shares[row, output]
            of_right += shares[row, output] * right[row, output]
    for row in range(rows):
        for output in range(outputs):
            shares[row, output] *= 1 / total - right[row, output] / of_right


@compiled
def _sweep(
    values: Ints,
    starts: Ints,
    right: Bools,
    cases: Ints,
    penalties: Floats,
    weights: Floats,
    squares: Floats,
    shares: Floats,
    gradient: Floats,
) -> None:
    for case in cases:
        first, last = starts[case], starts[case + 1]
        _errors(values[first:last], right[first:last], weights, shares)
        for output in range(right.shape[1]):
            # A value that all candidates share cancels out, so sum over the case before stepping.
            for stepping in (False, True):
                for row in range(first, last):
                    error = shares[row - first, output]
                    if abs(error) < _SETTLED:
                        continue
                    for feature in range(values.shape[1]):
                        value = values[row, feature]
                        if not stepping:
                            gradient[value] += error
                            continue
                        slope, gradient[value] = gradient[value], 0.0
                        if abs(slope) >= _SETTLED:
                            squares[value, output] += slope * slope
                            step = _STEP / np.sqrt(squares[value, output])
                            moved = weights[value, output] - step * slope
                            weights[value, output] = moved / (1 + step * penalties[value])


def fit(values: Ints, starts: Ints, right: Bools, cases: Ints, size: int, penalty: float) -> Floats:
    """Coefficients, `size` × outputs, that give each case's right outcomes the largest softmax share.

    `values` is rows × features, as places in the result. Case `c` has the rows from `starts[c]` up to
    `starts[c + 1]`, and an outcome for each row and output, which `right` marks. `cases` are those to learn
    from, in order. The L2 `penalty` of a value is spread over the rows that have it.
    """
    shape, lengths = (size, right.shape[1]), np.diff(starts)
    taken = np.zeros(len(lengths), bool)
    taken[cases] = True
    penalties = penalty / np.maximum(np.bincount(values[taken.repeat(lengths)].ravel(), minlength=size), 1)
    weights, total, squares = np.zeros(shape), np.zeros(shape), np.full(shape, 0.25)
    scratch = np.empty((lengths.max(initial=1), shape[1])), np.zeros(size)
    for left in range(_PASSES, 0, -1):
        _sweep(values, starts, right, cases, penalties, weights, squares, *scratch)
        if left <= _AVERAGED:
            total += weights
    return total / _AVERAGED
