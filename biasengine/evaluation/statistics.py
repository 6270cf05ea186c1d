"""Intervals and paired tests that allow for the cases of one group being alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats, Ints
from biasengine.plugin.scores import Estimate, Score, total

Interval: TypeAlias = tuple[float, float]
SubsetGain: TypeAlias = tuple[Estimate, Ints, float]
"""A difference on some cases, their groups, and by how much cross-validation multiplies its variance."""

_Z = 1.959963984540054
_EXACT_WORK = 20_000_000
_FEWEST_LEFT_OUT = 4
_NEARLY_ONE = 1 - 1e-12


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
    if not len(estimate.importance):  # the groups were really left out, and count as equal
        count, variance = len(estimate.influence), float(np.var(estimate.influence))
        known = count >= _FEWEST_LEFT_OUT and math.isfinite(variance)
        return _Spread((count - 1) * variance, count - 1, count) if known else _Spread(0.0, 0.0, 1.0)
    sizes, sums = _group_sums(estimate.importance, groups), _group_sums(estimate.influence, groups)
    shares, sums = sizes[sizes > 0] / (total(sizes) or 1), sums[sizes > 0]
    if len(shares) < 2 or shares.max() >= 1:
        return _Spread(0.0, 0.0, 1.0)
    variance = total((sums / (1 - shares)) ** 2) * (len(shares) - 1) / len(shares)
    squares, raised = total(shares**2), shares**2 / (1 - shares)
    freedom = 1 / (squares + total(raised) ** 2 - total(raised**2))
    return _Spread(variance, freedom, 1 / squares)


def closeness(answers: Answers) -> Floats:
    """For each answer, the largest m for which it won by 1/m or less of the first two answers' votes."""
    count, amounts = len(answers), answers.amounts
    case, (first, second) = np.repeat(np.arange(count), np.diff(answers.starts)), np.zeros((2, count))
    np.maximum.at(first, case, amounts)
    wins = amounts == first[case]
    np.maximum.at(second, case, amounts * (~wins | (np.bincount(case, wins, count) > 1)[case]))
    leads = np.divide(first - second, first + second, out=np.ones(count), where=first > 0).round(9)
    found: Floats = np.floor(np.divide(1 + 1e-6, leads, out=np.full(count, np.inf), where=leads > 0))
    return found


def close_calls(closeness: Floats) -> Floats:
    """For each answer, about how many others would turn with it; 0 where the vote was clear.

    Where m cases vote on each other and a single vote decides, all m have a `closeness` of m or more. So m
    is the largest number for which that holds. Exact ties do not count towards it, since two voters make
    one as easily as many.
    """
    decided = np.sort(closeness[np.isfinite(closeness)])[::-1]
    count = np.count_nonzero(decided >= np.arange(1, len(decided) + 1))
    return np.where(closeness >= count, float(count), 0.0)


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


def interval(score: Score, estimate: Estimate, groups: Ints) -> Interval | None:
    """A score's 95% interval, which stays within its scale; None if the groups are too few."""
    match score.scale:
        case "percent" | "share":
            return _share_interval(estimate, groups, len(groups) if score.counts else math.inf)
        case "from zero up":
            return clipped(_loss_interval(estimate, groups), score.span)
        case "up to one":
            shortfall = _loss_interval(estimate._replace(value=1 - estimate.value), groups)
            return shortfall and (1 - shortfall[1], 1 - shortfall[0])
        case "correlation":
            return _correlation_interval(estimate, groups)
    return t_test(estimate, groups)[0]


def clipped(interval: Interval | None, span: float) -> Interval | None:
    """The interval of a loss or a difference, without the part that is more than `span` from 0."""
    return interval and (max(interval[0], -span), min(interval[1], span))


def _share_interval(estimate: Estimate, groups: Ints, most: float) -> Interval:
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


def _loss_interval(estimate: Estimate, groups: Ints) -> Interval | None:
    """Student's 95% interval for a score from 0 up, made on its logarithm. One group gives none."""
    spread = _spread(estimate, groups)
    if not spread.freedom:
        return None
    factor = math.exp(min(spread.t * math.sqrt(spread.variance) / (estimate.value or 1), 100))
    return _rounded(estimate.value / factor, estimate.value * factor)


def _correlation_interval(estimate: Estimate, groups: Ints) -> Interval | None:
    """Student's 95% interval on Fisher's z scale. A perfect or unvarying correlation has none."""
    if not abs(r := estimate.value) < _NEARLY_ONE:
        return None
    centre = math.atanh(r)
    # On Fisher's scale a perfect correlation is infinitely far, so a step towards it follows the tangent.
    curved = np.arctanh((r + estimate.influence).clip(-_NEARLY_ONE, _NEARLY_ONE)) - centre
    straight = estimate.influence / (1 - r**2)
    shifts = np.where(abs(curved) <= abs(straight), curved, straight)
    spread = _spread(estimate._replace(influence=shifts), groups)
    if not spread.freedom or math.isclose(spread.variance, 0, abs_tol=1e-24):
        return None
    half = spread.t * math.sqrt(spread.variance)
    return min(r, math.tanh(centre - half)), max(r, math.tanh(centre + half))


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


def interaction_p(gains: Sequence[SubsetGain]) -> float | None:
    """The p for "these gains on different cases are all equal"; None unless two of them have a variance.

    It is Welch's test, with the covariance that comes of a group having cases in several subsets. A gain is
    taken to vary at least as much for each case as all do together, or a few cases on which two plans
    happen to agree would seem to settle their gain.
    """
    from scipy.special import fdtrc

    spreads = [(gain, _spread(*gain[:2])) for gain in gains]
    if (count := len(spreads := [pair for pair in spreads if pair[1].freedom])) < 2:
        return None
    values = np.array([gain.value for (gain, _, _), _ in spreads])
    sizes = np.array([len(groups) for (_, groups, _), _ in spreads])
    variances = np.array([spread.variance * dependence for (_, _, dependence), spread in spreads])
    variances = np.maximum(variances, total(variances * sizes**2) / sizes.sum() / sizes).clip(1e-24)
    sums = np.zeros((count, max(int(groups.max()) for (_, groups, _), _ in spreads) + 1))
    for row, ((gain, groups, _), spread) in enumerate(spreads):
        if len(gain.importance) and spread.variance > 1e-24:
            own = _group_sums(gain.influence, groups)
            sums[row, : len(own)] = own / math.sqrt(total(own**2))
    # With more subsets than groups, the correlations found are mostly chance, so they are shrunk.
    freedom = np.array([spread.freedom for _, spread in spreads])
    correlations = sums @ sums.T * (freedom.min() / (freedom.min() + count))
    np.fill_diagonal(correlations, 1)
    precision = np.linalg.inv(correlations * np.sqrt(np.outer(variances, variances)))
    gaps = values - precision.sum(axis=0) @ values / precision.sum()
    doubt = total((1 - 1 / variances / total(1 / variances)) ** 2 / freedom) / (count**2 - 1)
    ratio = float(gaps @ precision @ gaps) / (count - 1) / (1 + 2 * (count - 2) * doubt)
    return float(f"{fdtrc(count - 1, 1 / (3 * doubt), max(ratio, 0)):.8g}")


def paired_p(gains: Floats, groups: Ints, dependence: float = 1) -> float:
    """Two-sided p for "neither is better", by flipping the sign of each group's sum of whole `gains`.

    With independent cases, this is McNemar's exact test. Very large samples use the normal limit.
    """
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


def difference_interval(gain: Estimate, groups: Ints, dependence: float = 1) -> Interval:
    """The 95% interval for a difference of two accuracies, by the variance between groups.

    Half a case is added to each side of the disagreement (after Agresti and Min 2005), so that two plans
    which agree on a small sample do not seem to be known to be equal.
    """
    spread = _spread(gain, groups)
    half = spread.t * math.sqrt(spread.variance * dependence + 1 / len(groups) ** 2)
    return _rounded(max(-1.0, gain.value - half), min(1.0, gain.value + half))


def chi_square_p(first: float, second: float, count: int) -> float:
    """The paper's test: Pearson's chi-square on two accuracies, as if of independent `count` cases each."""
    a, b = round(first * count, 9), round(second * count, 9)
    if a == b:
        return 1.0
    return math.erfc(math.sqrt(count * (a - b) ** 2 / ((a + b) * (2 * count - a - b))))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false finding among these stays below the level chosen."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[place] = floor = min(1.0, max(floor, p_values[place] * (len(p_values) - rank)))
    return corrected
