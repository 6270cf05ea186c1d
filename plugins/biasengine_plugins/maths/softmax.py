"""Two ways to fit a softmax model with one coefficient per feature value, by AdaGrad (Duchi et al. 2011).

`descend` is for many plain classes and uses dropout. `fit` ranks a case's candidates and uses an L2 penalty.
Both are compiled loops in a fixed order rather than BLAS, so that no result depends on the threads.
"""

from typing import Any

import numpy as np

from biasengine.plugin import Bools, Floats, Ints
from biasengine.retrieval import compiled

_PASSES = 6
_AVERAGED = 4
_STEP = 0.15
_SETTLED = 1e-4
"""A smaller gradient is skipped: most candidates, and most classes, are soon out of the question."""
_RATE = 0.2
_DROPOUT = 0.2
_NEGLIGIBLE = 0.003
"""An error in a class's probability that is not worth a step."""


@compiled
def _add_up(coefficients: Any, values: Any, count: Any, scores: Floats) -> float:
    """Put the sums over the first `count` of `values` in `scores`, and return the largest."""
    last, most = len(scores) - 1, -np.inf
    for first in range(0, len(scores), 4):
        # Four sums at once stay in registers and do not wait for each other.
        a, b = np.uint32(first), np.uint32(min(first + 1, last))
        c, d = np.uint32(min(first + 2, last)), np.uint32(min(first + 3, last))
        sum_a = sum_b = sum_c = sum_d = coefficients.dtype.type(0)
        for i in range(count):
            sum_a += coefficients[values[i], a]
            sum_b += coefficients[values[i], b]
            sum_c += coefficients[values[i], c]
            sum_d += coefficients[values[i], d]
        scores[a], scores[b], scores[c], scores[d] = sum_a, sum_b, sum_c, sum_d
        most = max(most, sum_a, sum_b, sum_c, sum_d)
    return most


@compiled
def _errors(values: Ints, right: Bools, weights: Floats, shares: Floats) -> None:
    """Each outcome's share, less its share among the right ones: the gradient of the loss by its score."""
    rows, outputs = right.shape
    top, total, of_right = -np.inf, 0.0, 0.0
    for row in range(rows):
        top = max(top, _add_up(weights, values[row], values.shape[1], shares[row]))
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


@compiled
def descend(values: Any, classes: Any, rows: Any, passes: int, coefficients: Any) -> None:
    """Fit `coefficients` (values × classes, zero at first) to `rows` of `values`. Value 0 is no value."""
    squares = np.ones(len(coefficients), np.float32)
    error, steps = np.zeros(coefficients.shape[1]), np.zeros(values.shape[1], np.float32)
    kept = np.zeros(values.shape[1], np.uint32)
    resting = np.zeros(len(rows), np.bool_)
    random = np.uint64(1)
    for _ in range(passes):
        for place, row in enumerate(rows):
            if resting[place]:
                resting[place] = False
                continue
            count = np.uint64(0)
            for column in range(values.shape[1]):
                random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's
                kept[count] = value = values[row, column]
                count += np.uint64((value > 0) & (random >> np.uint64(48) >= np.uint64(_DROPOUT * 2**16)))
            _to_shares(error, _add_up(coefficients, kept, count, error))
            error[classes[row]] -= 1
            if error[classes[row]] > -_NEGLIGIBLE:
                resting[place] = True  # most rows are soon learned, and sit out every other pass
                continue
            square = 0.0
            for label in range(len(error)):
                square += error[label] * error[label]
            for i in range(count):
                squares[kept[i]] += square
                steps[i] = np.float32(_RATE) / np.sqrt(squares[kept[i]])
            for label in range(len(error)):
                if abs(error[label]) > _NEGLIGIBLE:
                    for i in range(count):
                        coefficients[kept[i], label] -= steps[i] * np.float32(error[label])


@compiled
def _to_shares(scores: Floats, most: float) -> None:
    """Softmax in place, with exp(x) as (1 + x/256)^256, since libraries differ in its last digit."""
    total = 0.0
    for label in range(len(scores)):
        power = 1 + max((scores[label] - most) * (1 / (1 - _DROPOUT)), -20.0) / 256
        for _ in range(8):
            power *= power
        scores[label] = power
        total += power
    for label in range(len(scores)):
        scores[label] *= 1 / total
