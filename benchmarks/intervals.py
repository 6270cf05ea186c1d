"""How often the 95% intervals cover the truth, on simulated groups where two plans are equally good.

python benchmarks/intervals.py [RUNS [TABLE…]]

The first table gives two plans' answers outright, so that it tests the intervals alone. The second runs
`evaluate` on tables with two equally useful columns, so that what the plans learn varies too. The third runs
it on noise, where no plan is better than another or than the default rule.
"""

import functools
import logging
import sys
from dataclasses import replace

import numpy as np

from biasengine import Answers, CaseBase, Registry, evaluate
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.baselines import without_votes
from biasengine.evaluation.ladder import Comparison, Entry
from biasengine.evaluation.scores import AvailableScores, marks_of, value_of
from biasengine.plugin import Judged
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
LETTERS = Symbols.of(list("abcdefgh"))
NOISE = {
    f"{name}, {values} values to a column": (values, how)
    for name, how, sizes in [
        ("ten folds", {}, [2, 4]),
        ("ten folds of 20 groups", {"groups": np.arange(200) // 10}, [3]),
        ("leave one of 20 groups out", {"groups": np.arange(200) // 10, "leave_one_out": True}, [3]),
        ("leave-one-out", {"leave_one_out": True}, [2, 4, 8]),
    ]
    for values in sizes
}
PAIRS = ["base, keep(b)", "base, default rule", "keep(a), keep(b)", "keep(a), default rule"]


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
    scores = AvailableScores(Registry.installed(), Table(), judged.cases, judged.cases).choose(
        None if numeric else SCORES
    )
    return {score: value_of(score, marks_of(score, judged)) for score in scores}


def covers(interval, value):
    return interval[0] <= value <= interval[1]


def given_answers(dice, groups):
    """For each score: whether its interval covers the true value, and that of the difference 0."""
    found = []
    for numeric in False, True:
        truths = true_values(numeric)
        entries = [
            Entry(expression="", estimates={s.key: s.estimate(*s.marks(each)) for s in truths})
            for each in judged_pair(dice, groups, numeric)
        ]
        for score, truth in truths.items():
            first, second = Comparison(entries, entries[0], groups).ladder(score)
            found.append([covers(first.interval, truth), covers(second.difference_interval, 0)])
    return found


def cross_validated(dice, groups):
    """For each score: whether the interval of the difference between two columns covers 0."""
    truth, readings = latent(dice, groups)
    columns = {name: Symbols.of(r.round().clip(-2, 2)) for name, r in zip("ab", readings, strict=True)}
    cases = CaseBase(Batch.from_columns(columns), Classes.plain(NAMES[(truth > 0) * 1]))
    result = evaluate(cases, "keep(a)", "keep(b)", groups=groups, folds=5, scores=SCORES, jobs=1)
    return [[covers(result.ladder(score.name)[1].difference_interval, 0)] for score in result.scores]


def on_noise(dice, values, how):
    """For each pair: whether p is below 0.05, and whether the interval of the difference covers 0."""
    columns = {name: LETTERS[dice.integers(0, values, 200)] for name in "abcde"}
    cases = CaseBase(Batch.from_columns(columns), Classes.plain(NAMES[dice.integers(0, 2, 200)]))
    result = evaluate(cases, "base", "keep(a)", "keep(b)", jobs=1, **how)
    rows = [*result.ladder()[2:], *replace(result, results=result.results[1:]).ladder()[1:]]
    return [[row.p_uncorrected < 0.05, covers(row.difference_interval, 0)] for row in rows]


def table(run, designs, names, runs):
    print(f"| design | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for design, arguments in designs.items():
        dice = np.random.default_rng(1)
        shares = 100 * np.mean([run(dice, *arguments) for _ in range(runs)], axis=0)
        print(
            f"| {design} | {' | '.join(', '.join(f'{s:.1f}' for s in pair) for pair in shares)} |", flush=True
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    wanted = sys.argv[2:] or "123"
    grouped = {name: [np.repeat(np.arange(len(sizes)), sizes)] for name, sizes in DESIGNS.items()}
    if "1" in wanted:
        print("\nRuns of 100 in which the intervals of the score and of the difference cover the truth:\n")
        table(given_answers, grouped, [*SCORES.split(","), "rmse", "r2"], count)
    if "2" in wanted:
        print("\nRuns of 100 in which that of the difference does, under five folds:\n")
        table(cross_validated, dict([*grouped.items()][:3]), SCORES.split(","), count)
    if "3" in wanted:
        print("\nOn 200 rows of noise, runs of 100 with p < 0.05, and with an interval that covers 0:\n")
        table(on_noise, NOISE, PAIRS, count)
