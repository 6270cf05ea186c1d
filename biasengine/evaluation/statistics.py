"""Intervals and paired tests that allow for the cases of one document being alike."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints

Rightness: TypeAlias = Bools
"""Which cases were answered rightly; or runs × cases. More runs add no cases, so a case counts once."""

_Z = 1.959963984540054
_EXACT_WORK = 20_000_000


def _shares(right: Rightness) -> Floats:
    shares: Floats = np.atleast_2d(right).mean(axis=0)
    return shares


def _spread(values: Floats, mean: float, groups: Ints) -> float:
    """The sum of squares of the groups' deviations, whatever the order of the cases."""
    order = np.argsort(values)
    return math.fsum(np.bincount(groups[order], values[order] - mean) ** 2)


def interval(right: Rightness, groups: Ints) -> tuple[float, float]:
    """Wilson's 95% interval for the accuracy, with the sample shrunk by the groups' design effect."""
    count, accuracy = right.shape[-1], float(right.mean())
    independent = count * accuracy * (1 - accuracy)
    grouped = _spread(_shares(right), accuracy, groups)
    size = count / max(1.0, grouped / independent if independent else 1.0)
    centre = (accuracy + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    half = _Z * math.sqrt(accuracy * (1 - accuracy) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return round(max(0.0, centre - half), 12), round(min(1.0, centre + half), 12)


def paired_p(first: Rightness, second: Rightness, groups: Ints) -> float:
    """Two-sided p for "neither is better", by flipping the sign of each group's difference.

    With one case to a group, this is McNemar's exact test. Very large samples use the normal limit.
    """
    gains = np.atleast_2d(second).sum(axis=0) - np.atleast_2d(first).sum(axis=0)
    differences = np.bincount(groups, gains).astype(np.int64)
    sizes = np.sort(np.abs(differences[differences != 0]))
    observed, total = abs(int(differences.sum())), int(sizes.sum())
    if not observed:
        return 1.0
    if total * len(sizes) > _EXACT_WORK:
        return math.erfc(observed / math.sqrt(2 * float((sizes**2).sum())))
    chance = np.zeros(total + 1)  # of each sum of the differences that come out positive
    chance[0] = 1
    for size in sizes.tolist():
        chance[size:] += chance[:-size].copy()
        chance /= 2
    return min(1.0, 2 * math.fsum(chance[(total + observed) // 2 :]))


def difference_interval(first: Rightness, second: Rightness, groups: Ints) -> tuple[float, float]:
    """The 95% interval for the second accuracy less the first, by the variance between groups.

    Half a case is added to each side of the disagreement (after Agresti and Min 2005), so that two plans
    which agree on a small sample do not seem to be known to be equal.
    """
    from scipy.special import stdtrit

    gains = _shares(second) - _shares(first)
    count, gain = len(gains), math.fsum(gains) / len(gains)
    size = np.count_nonzero(np.bincount(groups))
    if size < 2:
        return -1.0, 1.0
    spread = _spread(gains, gain, groups) * size / (size - 1) + 1
    half = float(stdtrit(size - 1, 0.975)) * math.sqrt(spread) / count
    return round(max(-1.0, gain - half), 12), round(min(1.0, gain + half), 12)


def chi_square_p(first: Rightness, second: Rightness) -> float:
    """The paper's test: Pearson's chi-square on right and wrong, as if the two samples were independent."""
    count, a, b = first.shape[-1], math.fsum(_shares(first)), math.fsum(_shares(second))
    if a == b:
        return 1.0
    return math.erfc(math.sqrt(count * (a - b) ** 2 / ((a + b) * (2 * count - a - b))))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false finding among these stays below the level chosen."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[place] = floor = min(1.0, max(floor, p_values[place] * (len(p_values) - rank)))
    return corrected
