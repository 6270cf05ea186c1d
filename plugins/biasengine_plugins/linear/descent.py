"""One pass of AdaGrad (Duchi et al. 2011) over the cases of a softmax model.

A case's outcomes are its classes, or else its candidate rows. The loops use only +, ×, ÷ and square roots, in
a fixed order, so that every machine finds the same numbers.
"""

from typing import Any

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine.retrieval import compiled

_NEGLIGIBLE = 0.003
"""An error in an outcome's probability that is not worth a step."""
_SETTLED = 1e-4
"""The same for a value's slope, summed over the candidates."""


@compiled
def descend(examples: Any, cases: Ints, strengths: Floats, settings: Any, progress: Any) -> None:
    """Visit the `cases` in order, each with its strength, and update the `progress`. See `Trainer.fit`."""
    (places, starts, targets), (rate, dropout, margin, penalties) = examples, settings
    coefficients, squares, resting, seed = progress
    width, outputs, most = places.shape[1], coefficients.shape[1], np.diff(starts).max()
    kept, errors = np.zeros(most * width, np.uint32), np.zeros(most * outputs)
    slopes, steps, sums = np.zeros(len(kept)), np.zeros(len(kept), np.float32), np.zeros(len(squares))
    ends, random = np.zeros(most + 1, np.uint64), seed[0]
    for visit, case in enumerate(cases):
        if resting[visit]:
            resting[visit] = False
            continue
        first, rows, count = starts[case], starts[case + 1] - starts[case], np.uint64(0)
        for row in range(rows):
            for column in range(width):
                random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's
                kept[count] = place = places[first + row, column]
                shown = random >> np.uint64(48) >= np.uint64(dropout * 2**16)
                count += np.uint64(shown & ((place > 0) | (rows > 1)))  # only a ranker learns row 0
            ends[row + 1] = count
            _add_up(coefficients, kept, ends[row], count, errors, row * outputs)
        wrong = _to_errors(errors, targets, first, rows, outputs, margin, 1 / (1 - dropout))
        if rows == 1 and wrong < _NEGLIGIBLE:
            resting[visit] = True  # most cases are soon learned, and sit out every other pass
            continue
        # A coefficient's gradient is its value's slope times its output's error.
        if rows > 1:
            count = _merge(kept, ends, errors, rows, sums, slopes)
            errors[0] = 1
        square = 0.0
        for output in range(outputs):
            square += errors[output] * errors[output]
        for i in range(count):
            slope = strengths[visit] * (slopes[i] if rows > 1 else 1.0)
            squares[kept[i]] += square * slope * slope
            steps[i] = np.float32(rate * slope) / np.sqrt(squares[kept[i]])
        for output in range(outputs):
            if abs(errors[output]) > _NEGLIGIBLE:
                for i in range(count):
                    coefficients[kept[i], output] -= steps[i] * np.float32(errors[output])
        for i in range(count if len(penalties) else np.uint64(0)):
            shrinking = 1 + rate / np.sqrt(squares[kept[i]]) * penalties[kept[i]]
            for output in range(outputs):
                coefficients[kept[i], output] /= shrinking
    seed[0] = random


@compiled
def _add_up(coefficients: Any, kept: Any, start: Any, end: Any, scores: Floats, at: int) -> None:
    """Put each output's sum over `kept[start:end]` in `scores`, from the place `at`."""
    last = coefficients.shape[1] - 1
    for first in range(0, last + 1, 4):
        # Four sums at once stay in registers and do not wait for each other.
        a, b = np.uint32(first), np.uint32(min(first + 1, last))
        c, d = np.uint32(min(first + 2, last)), np.uint32(min(first + 3, last))
        sum_a = sum_b = sum_c = sum_d = np.float32(0)
        for i in range(start, end):
            sum_a += coefficients[kept[i], a]
            sum_b += coefficients[kept[i], b]
            sum_c += coefficients[kept[i], c]
            sum_d += coefficients[kept[i], d]
        scores[at + a], scores[at + b], scores[at + c], scores[at + d] = sum_a, sum_b, sum_c, sum_d


@compiled
def _to_errors(
    scores: Floats, targets: Ints, first: int, rows: int, outputs: int, margin: float, scale: float
) -> float:
    """Turn a case's `scores` into the loss's slopes by them, and return the wrong outcomes' share."""
    most, total, of_right = -np.inf, 0.0, 0.0
    for row in range(rows):
        if targets[first + row] >= 0:
            scores[row * outputs + targets[first + row]] -= margin
    for outcome in range(rows * outputs):
        most = max(most, scores[outcome])
    # exp(x) as (1 + x/n)^n, since libraries differ in its last digit. A small n is quicker for many classes.
    squarings = 8 if rows == 1 else 24
    for outcome in range(rows * outputs):
        power = 1 + max((scores[outcome] - most) * scale, -20.0) / (1 << squarings)
        for _ in range(squarings):
            power *= power
        scores[outcome] = power
        total += power
    for outcome in range(rows * outputs):
        scores[outcome] *= 1 / total
    for row in range(rows):
        if targets[first + row] >= 0:
            of_right += scores[row * outputs + targets[first + row]]
    for row in range(rows):
        if targets[first + row] >= 0:
            right = row * outputs + targets[first + row]
            scores[right] -= scores[right] / of_right
    return 1 - of_right


@compiled
def _merge(kept: Any, ends: Any, errors: Floats, rows: int, sums: Floats, slopes: Floats) -> Any:
    """Sum each value's errors over the candidates, since one that they all share cancels out.

    The values that are worth a step move to the front of `kept` and get their `slopes`. It returns their
    number, and leaves the scratch array `sums` at 0.
    """
    for row in range(rows):
        if abs(errors[row]) >= _SETTLED:
            for i in range(ends[row], ends[row + 1]):
                sums[kept[i]] += errors[row]
    count = np.uint64(0)
    for i in range(ends[rows]):
        place = kept[i]
        kept[count], slopes[count], sums[place] = place, sums[place], 0.0
        count += np.uint64(abs(slopes[count]) >= _SETTLED)
    return count
