"""Intervals and paired tests that allow for the cases of one document being alike."""

import math

import numpy as np

from biasengine.cases.arrays import Bools, Ints

_Z = 1.959963984540054
_EXACT_WORK = 20_000_000


def interval(right: Bools, groups: Ints) -> tuple[float, float]:
    """Wilson's 95% interval for the accuracy, with the sample shrunk by the groups' design effect."""
    count, accuracy = len(right), float(right.mean())
    independent = count * accuracy * (1 - accuracy)
    grouped = math.fsum(np.bincount(groups, right - accuracy) ** 2)
    size = count / max(1.0, grouped / independent if independent else 1.0)
    centre = (accuracy + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    half = _Z * math.sqrt(accuracy * (1 - accuracy) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return round(max(0.0, centre - half), 12), round(min(1.0, centre + half), 12)


def paired_p(first: Bools, second: Bools, groups: Ints) -> float:
    """Two-sided p for "neither is better", by flipping the sign of each group's difference.

    With one case to a group, this is McNemar's exact test. Very large samples use the normal limit.
    """
    differences = np.bincount(groups, second.astype(np.float64) - first).astype(np.int64)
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
