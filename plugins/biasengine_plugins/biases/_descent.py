"""Multinomial logistic regression by stochastic gradient descent (AdaGrad), with dropout.

It uses only +, ×, ÷ and square roots, in a fixed order, so that every machine finds the same numbers.
"""

from typing import Any

import numba
import numpy as np

_RATE = 0.2
_DROPOUT = 0.2
_SURE = 0.003
"""A row whose class lacks less probability than this teaches nothing, and is passed over."""


@numba.njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def descend(values: Any, classes: Any, rows: Any, passes: int, coefficients: Any) -> None:
    """Fit `coefficients` (values × classes, zero at first) to `rows` of `values`. Value 0 is no value."""
    size = coefficients.shape[1]
    squares = np.ones(len(coefficients))
    error, kept = np.zeros(size, np.float32), np.zeros(values.shape[1], np.int32)
    random = np.uint64(1)
    for _ in range(passes):
        for row in rows:
            count = 0
            for value in values[row]:
                random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's
                kept[count] = value
                count += (value > 0) & (random >> np.uint64(48) >= _DROPOUT * 2**16)
            for label in range(size):
                error[label] = 0
            for i in range(count):
                for label in range(size):
                    error[label] += coefficients[kept[i], label]
            most, total, square = error[0], 0.0, 0.0
            for label in range(size):
                most = max(most, error[label])
            for label in range(size):
                # exp(x) as (1 + x/256)^256, since libraries differ in its last digit.
                power = 1 + max((error[label] - most) / (1 - _DROPOUT), -20.0) / 256
                for _ in range(8):
                    power *= power
                error[label] = power
                total += power
            if error[classes[row]] > (1 - _SURE) * total:
                continue
            for label in range(size):
                error[label] = error[label] / total - (label == classes[row])
                square += error[label] * error[label]
            for i in range(count):
                squares[kept[i]] += square
                step = np.float32(_RATE / np.sqrt(squares[kept[i]]))
                for label in range(size):
                    coefficients[kept[i], label] -= step * error[label]
