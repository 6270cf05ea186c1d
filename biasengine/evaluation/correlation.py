"""Correlations of scores with ratings, with intervals and tests that treat the lemma as the unit.

The forms of one lemma are not independent, so the variance comes from leaving out one lemma at a time
(the jackknife), on Fisher's z scale.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from biasengine.cases.arrays import Floats, Ints

_MOST_BLOCKS = 200
"""More lemmas than this are left out several at a time, which bounds the work."""
_FEWEST_LEMMAS = 4
_NEARLY_ONE = 1 - 1e-12

Measure = Callable[[Floats, Floats], float]


def standardised(values: Floats) -> Floats:
    """`values` with mean 0 and variance 1; all zeros if they differ by no more than rounding error."""
    largest = np.abs(values).max(initial=0)
    if not largest or np.ptp(values / largest) < 1e-12:
        return np.zeros(len(values))
    centred = values / largest - np.mean(values / largest)
    scaled: Floats = centred / centred.std()
    return scaled


def pearson(scores: Floats, ratings: Floats) -> float:
    """Pearson's r; NaN if either side does not vary."""
    first, second = standardised(scores), standardised(ratings)
    return float(np.clip(np.mean(first * second), -1, 1)) if first.any() and second.any() else math.nan


def spearman(scores: Floats, ratings: Floats) -> float:
    """Spearman's rho: Pearson's r of the ranks, with tied values at their mean rank."""
    return pearson(_ranks(scores), _ranks(ratings))


def _ranks(values: Floats) -> Floats:
    # `scipy.stats.rankdata` gives the same, but takes longer to import than a whole wug test does to run.
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


@dataclass(frozen=True)
class Estimate:
    """A correlation, or a difference of two. A figure that the items cannot give is None."""

    value: float | None
    interval: tuple[float, float] | None = None
    """The 95% interval."""
    p: float | None = None
    """For a difference: the two-sided p of "there is none"."""


def correlation(measure: Measure, scores: Floats, ratings: Floats, lemmas: Ints) -> Estimate:
    """The correlation that `measure` gives, with its interval. `lemmas` numbers each item's lemma."""
    value = measure(scores, ratings)
    if math.isnan(value):
        return Estimate(None)
    centre = _fisher_z(value)

    def shift(kept: Ints) -> float:
        # On Fisher's scale a perfect correlation is infinitely far, so a step towards it follows the tangent.
        without = measure(scores[kept], ratings[kept])
        return min(_fisher_z(without) - centre, (without - value) / (1 - value**2), key=abs)

    spread = _jackknife(shift, lemmas) if abs(value) < _NEARLY_ONE else None
    if spread is None:
        return Estimate(value)
    half = _half_width(*spread)
    return Estimate(value, (min(value, math.tanh(centre - half)), max(value, math.tanh(centre + half))))


def difference(measure: Measure, first: Floats, second: Floats, ratings: Floats, lemmas: Ints) -> Estimate:
    """How much better the `second` scores correlate with the ratings than the `first`, with a paired test."""
    from scipy.special import stdtr

    def gain(kept: Ints | slice) -> float:
        return measure(second[kept], ratings[kept]) - measure(first[kept], ratings[kept])

    value = round(gain(slice(None)), 12)
    if math.isnan(value):
        return Estimate(None)
    if (spread := _jackknife(gain, lemmas)) is None:
        return Estimate(value)
    (error, freedom), half = spread, _half_width(*spread)
    p = 2 * float(stdtr(freedom, -abs(value) / max(error, 1e-12)))
    return Estimate(value, (value - half, value + half), p)


def _fisher_z(r: float) -> float:
    return float(np.arctanh(np.clip(r, -_NEARLY_ONE, _NEARLY_ONE)))


def _half_width(error: float, freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975)) * error


def _jackknife(statistic: Callable[[Ints], float], lemmas: Ints) -> tuple[float, int] | None:
    """A statistic's standard error and its degrees of freedom; None if there are too few lemmas to tell."""
    blocks = np.unique(lemmas, return_inverse=True)[1] % _MOST_BLOCKS
    count = int(blocks.max()) + 1
    if count < _FEWEST_LEMMAS:
        return None
    variance = (count - 1) * np.var([statistic(np.flatnonzero(blocks != block)) for block in range(count)])
    return None if math.isnan(variance) else (math.sqrt(variance), count - 1)
