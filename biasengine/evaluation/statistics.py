"""Intervals and paired tests that allow for the cases of one group being alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints

Rightness: TypeAlias = Bools
"""Which cases were answered rightly; or runs × cases. More runs add no cases, so a case counts once."""
Interval: TypeAlias = tuple[float, float]

_Z = 1.959963984540054
_EXACT_WORK = 20_000_000


def total(values: Floats) -> float:
    """The exact sum, which is the same in any order and on any machine."""
    return math.fsum(values.tolist())


class Estimate(NamedTuple):
    """A score's value on some cases, with what its standard error is worked out from."""

    value: float
    influence: Floats
    """How far each case moves the value, to first order. These add up to 0."""
    importance: Floats
    """How much each case counts in the score, on any scale: in some scores, a rare class's count more."""

    @classmethod
    def of_ratio(cls, parts: Floats, wholes: Floats) -> "Estimate":
        """The sum of `parts` over the sum of `wholes`; 0 where that is 0."""
        whole = total(wholes) or math.inf
        value = total(parts) / whole
        return cls(value, (parts - value * wholes) / whole, wholes)

    @classmethod
    def of_mean(cls, values: Floats) -> "Estimate":
        """The mean of a number for each case."""
        return cls.of_ratio(values, np.ones(len(values)))

    @classmethod
    def average(cls, estimates: Sequence["Estimate"]) -> "Estimate":
        """The mean of several estimates from the same cases."""
        values, influences, importances = zip(*estimates, strict=True)
        return cls(math.fsum(values) / len(values), np.mean(influences, axis=0), np.mean(importances, axis=0))

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference from another estimate on the same cases."""
        importance = self.importance + other.importance
        return Estimate(self.value - other.value, self.influence - other.influence, importance)


class _Spread(NamedTuple):
    variance: float
    freedom: float
    """The degrees of freedom of the variance; 0 if there is only one group."""
    groups: float
    """How many groups of one size would tell as much as these (Kish's effective number)."""

    @property
    def t(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 0.975)) if self.freedom else math.inf


def _group_sums(values: Floats, groups: Ints) -> Floats:
    order = np.argsort(values)  # so that the order of the cases does not change the rounding
    return np.bincount(groups[order], values[order]).astype(np.float64)


def _spread(estimate: Estimate, groups: Ints) -> _Spread:
    """The variance by leaving out one group at a time, with Bell and McCaffrey's degrees of freedom."""
    sizes, sums = _group_sums(estimate.importance, groups), _group_sums(estimate.influence, groups)
    shares, sums = sizes[sizes > 0] / (total(sizes) or 1), sums[sizes > 0]
    if len(shares) < 2 or shares.max() >= 1:
        return _Spread(0.0, 0.0, 1.0)
    variance = total((sums / (1 - shares)) ** 2) * (len(shares) - 1) / len(shares)
    squares, raised = total(shares**2), shares**2 / (1 - shares)
    freedom = 1 / (squares + total(raised) ** 2 - total(raised**2))
    return _Spread(variance, freedom, 1 / squares)


def close_calls(leads: Floats) -> Floats:
    """For each answer, about how many others would turn with it; 0 where the vote was clear.

    `leads` are the winners' leads, as shares of the first two answers' votes. Where m cases vote on each
    other and a single vote decides, all m are won by 1/m or less. So m is the largest number for which
    that holds. Exact ties do not count towards it, since two voters make one as easily as many.
    """
    leads = leads.round(9)
    decided = np.sort(leads[leads > 0])
    count = np.count_nonzero(decided * np.arange(1, len(decided) + 1) <= 1 + 1e-6)
    return np.where(leads * count <= 1 + 1e-6, float(count), 0.0)


def fold_dependence(difference: Floats, close: Floats, folds: int) -> float:
    """By how much cross-validation multiplies the variance of a `difference`, which is given for each case.

    Two cases meet twice, as each is learned from while the other is scored, which doubles the variance
    at most (compare Nadeau and Bengio 2003). The m answers of a `close` call turn together, a fold at a
    time, which adds a quarter of m or of the `folds`, whichever are fewer.
    """
    if folds < 2:
        return 1
    return 2 + Estimate.of_ratio(np.minimum(close, folds) * difference**2, difference**2).value / 4


def _rounded(low: float, high: float) -> Interval:
    return round(low, 12), round(high, 12)


def share_interval(estimate: Estimate, groups: Ints, most: float = math.inf) -> Interval:
    """Wilson's 95% interval for a score from 0 to 1.

    Its sample size is that of as many independent cases as would give the variance found (after Korn and
    Graubard 1998): at `most` so many, and at least one for each group.
    """
    share, spread = estimate.value, _spread(estimate, groups)
    size = spread.groups
    if spread.variance > 1e-20:
        size = max(size, share * (1 - share) / spread.variance * (_Z / spread.t) ** 2)
    elif spread.freedom and 0 < share < 1:  # the groups score just the same
        size = len(groups)
    size = min(size, most)
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    half = _Z * math.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return _rounded(max(0.0, centre - half), min(1.0, centre + half))


def loss_interval(estimate: Estimate, groups: Ints) -> Interval | None:
    """Student's 95% interval for a score from 0 up, made on its logarithm. One group gives none."""
    spread = _spread(estimate, groups)
    if not spread.freedom:
        return None
    factor = math.exp(min(spread.t * math.sqrt(spread.variance) / (estimate.value or 1), 100))
    return _rounded(estimate.value / factor, estimate.value * factor)


def t_test(difference: Estimate, groups: Ints, dependence: float = 1) -> tuple[Interval | None, float]:
    """Student's 95% interval for a difference, and the two-sided p for "there is none".

    Here and below, `dependence` multiplies the variance.
    """
    from scipy.special import stdtr

    spread = _spread(difference, groups)
    if not spread.freedom:
        return None, 1.0
    value, error = round(difference.value, 12), math.sqrt(spread.variance * dependence)
    if error > 1e-12:
        p = 2 * float(stdtr(spread.freedom, -abs(value) / error))
    else:  # every group shows the same difference, so only a sign test is left
        p = min(1.0, 2 * 0.5**spread.groups) if value else 1.0
    return _rounded(value - spread.t * error, value + spread.t * error), float(f"{p:.10g}")


def _shares(right: Rightness) -> Floats:
    shares: Floats = np.atleast_2d(right).mean(axis=0)
    return shares


def interval(right: Rightness, groups: Ints) -> Interval:
    """The 95% interval for the accuracy. With one case to a group, it is Wilson's."""
    return share_interval(Estimate.of_mean(_shares(right)), groups, right.shape[-1])


def paired_p(first: Rightness, second: Rightness, groups: Ints, dependence: float = 1) -> float:
    """Two-sided p for "neither is better", by flipping the sign of each group's difference.

    With independent cases, this is McNemar's exact test. Very large samples use the normal limit.
    """
    gains = np.atleast_2d(second).sum(axis=0) - np.atleast_2d(first).sum(axis=0)
    differences = np.bincount(groups, gains).astype(np.int64)
    sizes = np.sort(np.abs(differences[differences != 0]))
    observed, largest = abs(int(differences.sum())) / math.sqrt(dependence), int(sizes.sum())
    if not observed:
        return 1.0
    if largest * len(sizes) > _EXACT_WORK:
        return math.erfc(observed / math.sqrt(2 * float((sizes**2).sum())))
    chance = np.zeros(largest + 1)  # of each sum of the differences that come out positive
    chance[0] = 1
    for size in sizes.tolist():
        chance[size:] += chance[:-size].copy()
        chance /= 2
    return min(1.0, 2 * total(chance[math.ceil((largest + observed) / 2) :]))


def difference_interval(first: Rightness, second: Rightness, groups: Ints, dependence: float = 1) -> Interval:
    """The 95% interval for the second accuracy less the first, by the variance between groups.

    Half a case is added to each side of the disagreement (after Agresti and Min 2005), so that two plans
    which agree on a small sample do not seem to be known to be equal.
    """
    gain = Estimate.of_mean(_shares(second) - _shares(first))
    spread = _spread(gain, groups)
    half = spread.t * math.sqrt(spread.variance * dependence + 1 / len(groups) ** 2)
    return _rounded(max(-1.0, gain.value - half), min(1.0, gain.value + half))


def chi_square_p(first: Rightness, second: Rightness) -> float:
    """The paper's test: Pearson's chi-square on right and wrong, as if the two samples were independent."""
    count, a, b = first.shape[-1], total(_shares(first)), total(_shares(second))
    if a == b:
        return 1.0
    return math.erfc(math.sqrt(count * (a - b) ** 2 / ((a + b) * (2 * count - a - b))))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false finding among these stays below the level chosen."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[place] = floor = min(1.0, max(floor, p_values[place] * (len(p_values) - rank)))
    return corrected
