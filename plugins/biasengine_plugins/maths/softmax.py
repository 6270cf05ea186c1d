"""Two ways to fit a softmax model with one coefficient per feature value, by AdaGrad (Duchi et al. 2011).

`descend` is for many plain classes and uses dropout. `fit` ranks a case's candidates and uses an L2 penalty.
Both are compiled loops in a fixed order rather than BLAS, so that no result depends on the threads.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.plugin import Bools, Floats, Ints
from biasengine.retrieval import compiled

_PASSES = 6
_AVERAGED = 4
_STEP = 0.15
_SETTLED = 1e-4
"""A smaller gradient is skipped: most candidates, and most classes, are soon out of the question."""
_RATE = 0.2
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
    strengths: Floats,
    penalties: Floats,
    weights: Floats,
    squares: Floats,
    shares: Floats,
    gradient: Floats,
) -> None:
    for visit, case in enumerate(cases):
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
                            gradient[value] += error * strengths[visit]
                            continue
                        slope, gradient[value] = gradient[value], 0.0
                        if abs(slope) >= _SETTLED:
                            squares[value, output] += slope * slope
                            step = _STEP / np.sqrt(squares[value, output])
                            moved = weights[value, output] - step * slope
                            weights[value, output] = moved / (1 + step * penalties[value])


def fit(
    values: Ints,
    starts: Ints,
    right: Bools,
    cases: Ints,
    size: int,
    penalty: float,
    strengths: Floats | None = None,
) -> Floats:
    """Fit coefficients that give each case's right outcomes the largest softmax share.

    Parameters
    ----------
    values
        Rows × features, as rows of the result.
    starts
        Case `c` has the rows from `starts[c]` up to `starts[c + 1]`.
    right
        Rows × outputs. A case has an outcome for each of its rows and each output; this marks the right ones.
    cases
        The cases to learn from, in order.
    size
        The number of values.
    penalty
        The L2 penalty. That of a value is spread over the rows that have it.
    strengths
        How much each entry of `cases` counts, by default 1.

    Returns
    -------
    array
        The coefficients, values × outputs.
    """
    shape, lengths = (size, right.shape[1]), np.diff(starts)
    strengths = np.ones(len(cases)) if strengths is None else strengths
    of_rows = np.bincount(cases, strengths, len(lengths)).repeat(lengths)
    counts = sum((np.bincount(column, of_rows, size) for column in values.T), np.zeros(size))
    penalties = penalty / np.maximum(counts, 1)
    weights, total, squares = np.zeros(shape), np.zeros(shape), np.full(shape, 0.25)
    scratch = np.empty((lengths.max(initial=1), shape[1])), np.zeros(size)
    for left in range(_PASSES, 0, -1):
        _sweep(values, starts, right, cases, strengths, penalties, weights, squares, *scratch)
        if left <= _AVERAGED:
            total += weights
    return total / _AVERAGED


def descend(
    values: Ints,
    classes: Ints,
    rows: Ints,
    strengths: Floats,
    shape: tuple[int, int],
    *,
    passes: int,
    averaged: int,
    dropout: float,
    margin: float,
) -> NDArray[np.float32]:
    """Fit a multinomial logistic regression with dropout.

    It uses only +, ×, ÷ and square roots, in a fixed order, so that every machine finds the same numbers.

    Parameters
    ----------
    values
        Cases × features, as rows of the result. Value 0 is no value.
    classes
        Each case's class.
    rows, strengths
        The cases to learn from, in order, and how much each of these visits counts.
    shape
        The numbers of values and of classes.
    passes, averaged
        How often to go through `rows`, and after how many of the last passes to take the mean.
    dropout
        The share of the values that is hidden at each visit.
    margin
        The score by which the right class should lead.

    Returns
    -------
    array
        The coefficients, values × classes.
    """
    coefficients, total = np.zeros((2, *shape), np.float32)
    progress = np.ones(shape[0], np.float32), np.zeros(len(rows), bool), np.ones(1, np.uint64)
    for left in range(passes, 0, -1):
        _pass(values, classes, rows, strengths, dropout, margin, coefficients, *progress)
        if left <= averaged:
            total += coefficients
    return total / np.float32(min(averaged, passes))


@compiled
def _pass(
    values: Ints,
    classes: Ints,
    rows: Ints,
    strengths: Floats,
    dropout: float,
    margin: float,
    coefficients: Any,
    squares: Any,
    resting: Bools,
    seed: Any,
) -> None:
    error, steps = np.zeros(coefficients.shape[1]), np.zeros(values.shape[1], np.float32)
    kept, random = np.zeros(values.shape[1], np.uint32), seed[0]
    for place, row in enumerate(rows):
        if resting[place]:
            resting[place] = False
            continue
        count, right = np.uint64(0), classes[row]
        for column in range(values.shape[1]):
            random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's
            kept[count] = value = values[row, column]
            count += np.uint64((value > 0) & (random >> np.uint64(48) >= np.uint64(dropout * 2**16)))
        _add_up(coefficients, kept, count, error)
        error[right] -= margin
        _to_shares(error, 1 / (1 - dropout))
        error[right] -= 1
        if error[right] > -_NEGLIGIBLE:
            resting[place] = True  # most rows are soon learned, and sit out every other pass
            continue
        square, strength = 0.0, strengths[place]
        for label in range(len(error)):
            square += error[label] * error[label]
        for i in range(count):
            squares[kept[i]] += square * strength * strength
            steps[i] = np.float32(_RATE * strength) / np.sqrt(squares[kept[i]])
        for label in range(len(error)):
            if abs(error[label]) > _NEGLIGIBLE:
                for i in range(count):
                    coefficients[kept[i], label] -= steps[i] * np.float32(error[label])
    seed[0] = random


@compiled
def _to_shares(scores: Floats, scale: float) -> None:
    """Softmax in place, with exp(x) as (1 + x/256)^256, since libraries differ in its last digit."""
    most, total = scores[0], 0.0
    for label in range(len(scores)):
        most = max(most, scores[label])
    for label in range(len(scores)):
        power = 1 + max((scores[label] - most) * scale, -20.0) / 256
        for _ in range(8):
            power *= power
        scores[label] = power
        total += power
    for label in range(len(scores)):
        scores[label] *= 1 / total
