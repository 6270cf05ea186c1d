"""How often the 95% intervals cover the truth, on simulated groups where two plans are equally good.

python benchmarks/intervals.py [RUNS]

The first table gives two plans' answers outright, so that it tests the intervals alone. The second runs
`evaluate` on tables with two equally useful columns, so that what the plans learn varies too.
"""

import functools
import logging
import sys

import numpy as np

from biasengine import Answers, CaseBase, evaluate
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.judging import Judged, without_votes
from biasengine.evaluation.ladder import Comparison, Entry
from biasengine.evaluation.scores import AvailableScores, estimates
from biasengine_plugins.tasks.table import Table

SCORES = "accuracy,balanced-accuracy,macro-f1,auc,log-loss,brier"
NAMES = Symbols.of(["no", "yes"])
DESIGNS = {
    "400 single cases": np.ones(400, int),
    "40 groups of 15": np.full(40, 15),
    "10 groups of 30": np.full(10, 30),
    "30 groups of 3 to 61": np.arange(3, 62, 2),
    "4 groups of 50": np.full(4, 50),
    "30 groups, one with half the cases": np.array([290, *[10] * 29]),
}


def latent(dice, groups):
    """A number for each case, and two noisy readings of it. Groups differ in it, and in each reading."""
    count = groups.max() + 1
    truth = dice.normal(0.3, 0.5, count)[groups] + dice.normal(size=len(groups))
    errors = (dice.normal(0, 0.5, count)[groups] + dice.normal(size=len(groups)) for _ in range(2))
    return truth, [truth + error for error in errors]


def judged_pair(dice, groups, numeric):
    truth, readings = latent(dice, groups)
    count = len(groups)
    batch = Batch.from_columns({"any": NAMES[np.zeros(count, int)]})
    if numeric:
        classes = Classes.plain(Symbols.of(truth.round(2)))
        cases = CaseBase(batch, Classes(classes.codes, classes.labels, numeric=True))
        return [Judged(Table(), cases, without_votes(Symbols.of((r / 2).round(2)))) for r in readings]
    cases, pair = CaseBase(batch, Classes.plain(NAMES[(truth > 0) * 1])), []
    for reading in readings:
        yes = 1 / (1 + np.exp(-reading))
        votes = np.arange(0, 2 * count + 1, 2), NAMES[np.tile([0, 1], count)], np.c_[1 - yes, yes].ravel()
        pair.append(Judged(Table(), cases, Answers(NAMES[(yes > 0.5) * 1], np.zeros(count, bool), *votes)))
    return pair


@functools.cache
def true_values(numeric):
    judged = judged_pair(np.random.default_rng(0), np.arange(1_000_000), numeric)[0]
    scores = AvailableScores(Table(), judged.cases, judged.cases).choose(None if numeric else SCORES)
    return {score: score.estimate(score.marks(judged)).value for score in scores}


def covers(interval, value):
    return interval[0] <= value <= interval[1]


def given_answers(dice, groups):
    """For each score: whether its interval covers the true value, and that of the difference 0."""
    found = []
    for numeric in False, True:
        truths = true_values(numeric)
        entries = [
            Entry("", each.right, estimates(truths, each)) for each in judged_pair(dice, groups, numeric)
        ]
        for score, truth in truths.items():
            first, second = Comparison(score, entries[0], groups, "paired").rows(entries)
            found.append([covers(first.interval, truth), covers(second.difference_interval, 0)])
    return found


def cross_validated(dice, groups):
    """For each score: whether the interval of the difference between two columns covers 0."""
    truth, readings = latent(dice, groups)
    columns = {name: Symbols.of(r.round().clip(-2, 2)) for name, r in zip("ab", readings, strict=True)}
    cases = CaseBase(Batch.from_columns(columns), Classes.plain(NAMES[(truth > 0) * 1]))
    result = evaluate(cases, "keep(a)", "keep(b)", groups=groups, folds=5, scores=SCORES, jobs=1)
    return [[covers(result.ladder(score.name)[1].difference_interval, 0)] for score in result.scores]


def table(run, designs, names, runs):
    print(f"| design | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for design in designs:
        dice, groups = np.random.default_rng(1), np.repeat(np.arange(len(DESIGNS[design])), DESIGNS[design])
        shares = 100 * np.mean([run(dice, groups) for _ in range(runs)], axis=0)
        print(
            f"| {design} | {' | '.join(', '.join(f'{s:.1f}' for s in pair) for pair in shares)} |", flush=True
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    print("Runs of 100 in which the interval of the score, and that of the difference, covers the truth:\n")
    table(given_answers, DESIGNS, [*SCORES.split(","), "rmse", "r2"], count)
    print("\nThe same for the difference, under cross-validation with five folds:\n")
    table(cross_validated, list(DESIGNS)[1:3], SCORES.split(","), count)
