"""Multinomial logistic regression by stochastic gradient descent (AdaGrad), with dropout.

It uses only +, ×, ÷ and square roots, in a fixed order, so that every machine finds the same numbers.
"""

from typing import Any

import numpy as np

from biasengine.retrieval import compiled

_RATE = 0.2
_DROPOUT = 0.2
_NEGLIGIBLE = 0.003
"""An error in a class's probability that is not worth a step."""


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
            _predict(coefficients, kept, count, error)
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
def _predict(coefficients: Any, kept: Any, count: Any, shares: Any) -> None:
    last = len(shares) - 1
    for first in range(0, len(shares), 4):
        # Four sums at once stay in registers and do not wait for each other.
        a, b = np.uint32(first), np.uint32(min(first + 1, last))
        c, d = np.uint32(min(first + 2, last)), np.uint32(min(first + 3, last))
        sum_a = sum_b = sum_c = sum_d = np.float32(0)
        for i in range(count):
            sum_a += coefficients[kept[i], a]
            sum_b += coefficients[kept[i], b]
            sum_c += coefficients[kept[i], c]
            sum_d += coefficients[kept[i], d]
        shares[a], shares[b], shares[c], shares[d] = sum_a, sum_b, sum_c, sum_d
    most, total = shares[0], 0.0
    for label in range(len(shares)):
        most = max(most, shares[label])
    for label in range(len(shares)):
        # exp(x) as (1 + x/256)^256, since libraries differ in its last digit.
        power = 1 + max((shares[label] - most) * (1 / (1 - _DROPOUT)), -20.0) / 256
        for _ in range(8):
            power *= power
        shares[label] = power
        total += power
    for label in range(len(shares)):
        shares[label] *= 1 / total
