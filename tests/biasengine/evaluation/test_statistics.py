import itertools

import numpy as np
import pytest
from scipy import stats

from biasengine.evaluation import statistics
from biasengine.evaluation.ladder import Comparison, Entry
from biasengine.plugin import Estimate
from biasengine_plugins.scores.classes import Accuracy


def bools(*runs):
    return np.concatenate([np.full(count, value, bool) for count, value in runs])


FIRST, SECOND = bools((60, 1), (5, 1), (15, 0), (20, 0)), bools((60, 1), (5, 0), (15, 1), (20, 0))
ALONE = np.arange(100)


def row(first, second, groups, significance="paired"):
    """The second plan's row of accuracy, where each plan's right answers are given as runs × cases."""
    entries = [
        Entry(
            expression="",
            estimates={"accuracy": Estimate.average([Estimate.of_mean(1.0 * run) for run in runs])},
            runs=runs.mean(axis=1).tolist(),
        )
        for runs in map(np.atleast_2d, (first, second))
    ]
    (score := Accuracy()).name = "accuracy"
    return Comparison(entries, entries[0], groups, significance=significance).ladder(score)[1]


def interval(right, groups):
    return row(right, right, groups).interval


def paired_p(*compared):
    return row(*compared).p


def difference_interval(*compared):
    return row(*compared).difference_interval


def test_independent_cases_get_wilsons_interval():
    expected = stats.binomtest(65, 100).proportion_ci(method="wilson")
    assert interval(FIRST, ALONE) == pytest.approx((expected.low, expected.high))


def test_copies_within_a_document_add_no_certainty():
    first, second, groups = (np.repeat(array, 5) for array in (FIRST, SECOND, ALONE))
    assert interval(first, groups) == pytest.approx(interval(FIRST, ALONE))
    assert paired_p(first, second, groups) == paired_p(FIRST, SECOND, ALONE)
    assert difference_interval(first, second, groups) == pytest.approx(
        difference_interval(FIRST, SECOND, ALONE), abs=0.003
    )


def test_repeated_runs_add_no_certainty():
    first, second = np.stack([FIRST] * 3), np.stack([SECOND] * 3)
    for figure in paired_p, difference_interval:
        assert figure(first, second, ALONE) == pytest.approx(figure(FIRST, SECOND, ALONE))
    assert interval(first, ALONE) == interval(FIRST, ALONE)


def test_with_a_case_to_a_group_the_paired_test_is_mcnemars():
    assert paired_p(FIRST, SECOND, ALONE) == pytest.approx(stats.binomtest(5, 20).pvalue)
    assert paired_p(FIRST, FIRST, ALONE) == 1


def test_the_paired_test_equals_flipping_every_documents_sign():
    dice = np.random.default_rng(3)
    first, second, groups = dice.random(80) < 0.5, dice.random(80) < 0.7, dice.integers(0, 9, 80)
    gains = np.bincount(groups, second * 1 - first)
    sums = np.abs(np.array(list(itertools.product([-1, 1], repeat=9))) @ gains)
    assert paired_p(first, second, groups) == pytest.approx((sums >= abs(gains.sum())).mean())


def test_the_interval_of_a_difference_covers_the_truth_when_documents_differ():
    dice, groups = np.random.default_rng(0), np.repeat(np.arange(20), 15)
    covered = {"by document": 0, "by case": 0}
    for _ in range(300):
        lean = dice.uniform(-0.25, 0.25, 20)[groups]
        first, second = dice.random(300) < 0.6 - lean, dice.random(300) < 0.65 + lean
        for name, units in ("by document", groups), ("by case", np.arange(300)):
            low, high = difference_interval(first, second, units)
            covered[name] += low <= 0.05 <= high
    assert 0.92 < covered["by document"] / 300 < 0.98
    assert covered["by case"] / 300 < 0.8


def test_plans_that_agree_on_a_small_sample_may_still_differ():
    low, high = difference_interval(FIRST, FIRST, ALONE)
    assert low < -0.01 < 0.01 < high


def test_chi_square_is_pearsons():
    expected = stats.chi2_contingency([[65, 35], [75, 25]], correction=False).pvalue
    assert row(FIRST, SECOND, ALONE, "chi-square").p == pytest.approx(expected)
    assert statistics.chi_square_p(1, 1, 9) == 1


def test_holm():
    assert statistics.holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
