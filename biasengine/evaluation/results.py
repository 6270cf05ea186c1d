"""What an evaluation found."""

import functools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.frames import FrameLibrary, to_frame
from biasengine.core.display import Displayed
from biasengine.core.errors import InputError, choices
from biasengine.evaluation import statistics
from biasengine.evaluation.judging import Judged, leads
from biasengine.evaluation.ladder import (
    Comparison,
    Entry,
    LadderRow,
    Ladders,
    Significance,
    as_columns,
    baseline_entries,
    count_correct,
    ladder_records,
    row_json,
)
from biasengine.evaluation.scores import ACCURACY, Score, estimates
from biasengine.evaluation.statistics import Estimate, Rightness
from biasengine.plan.plan import Plan

_LABELLED = re.compile(r"""\s*(?:"([^"]+)"|([^>="'(){}\[\]|]+))=(.*)""", re.DOTALL)


def split_label(text: str) -> tuple[str | None, str]:
    """The label of `near=r2l | recency` or `"k = 5"=base -> knn(k=5)`, if any; and the expression."""
    found = _LABELLED.fullmatch(text)
    label = found and (found[1] or found[2]).strip()
    return (label, found[3].strip()) if found and label else (None, text)


@dataclass(frozen=True, eq=False)
class Result:
    """One plan's answers to the scored cases, and its scores.

    Attributes
    ----------
    expression, plan
        The plan as it was written, and compiled.
    answers, right
        Each case's answer, and whether it is right. Of repeated runs, these are the first run's.
    kept
        For each feature, the number of folds in which some problem case gave it weight.
    again
        Which cases were right in each further run.
    label
        The name that was given as in `near=r2l | recency`, or None.
    """

    expression: str
    plan: Plan = field(repr=False)
    answers: Answers = field(repr=False)
    right: Bools = field(repr=False)
    kept: Counter[str] = field(default_factory=Counter, repr=False)
    again: Sequence[Bools] = field(default=(), repr=False)
    label: str | None = None
    _estimates: Mapping[str, Estimate] = field(default_factory=dict, repr=False)

    @property
    def runs(self) -> Bools:
        """Which cases were right, as runs × cases."""
        return np.stack([self.right, *self.again])

    @property
    def correct(self) -> float:
        """How many cases were right: a whole number, unless it is the mean of repeated runs."""
        return count_correct(self.runs)

    @property
    def accuracy(self) -> float:
        """The share of the cases that were right, from 0 to 1."""
        return float(self.runs.mean())

    @property
    def scores(self) -> dict[str, float]:
        """The value of each score that was asked for, by its key, such as `log_loss`."""
        return {key: estimate.value for key, estimate in self._estimates.items()}


def result_of(text: str, plan: Plan, judged: Judged, kept: Counter[str], scores: Sequence[Score]) -> Result:
    """The result of the plan that was written as `text`."""
    label, expression = split_label(text)
    return Result(expression, plan, judged.answers, judged.right, kept, (), label, estimates(scores, judged))


def renamed(result: Result, text: str) -> Result:
    """The same result under another way of writing its plan, which may have a label."""
    label, expression = split_label(text)
    return replace(result, expression=expression, label=label)


@dataclass(frozen=True, eq=False)
class Evaluation(Displayed):
    """Several plans on the same cases and folds, beside the task's baseline rules.

    Attributes
    ----------
    cases, results
        The cases that were scored, and a `Result` for each plan.
    yardsticks
        For the default rule and any others, which cases each got right.
    groups
        For each case, the number of its group, by which intervals and tests go.
    method, folds, significance
        How the cases were divided, in words; into how many folds; and the test of accuracies.
    curve
        The same evaluation with fewer training cases, by their number.
    training_size
        How many cases a fold has to learn from, on average.
    fold_of
        For each case, the fold that held it out, from 0; of repeated runs, in the first.
    scores
        The scores that were asked for.
    """

    cases: CaseBase
    results: Sequence[Result]
    yardsticks: Mapping[str, Rightness] = field(repr=False)
    groups: Ints = field(repr=False)
    method: str
    folds: int
    significance: Significance = "paired"
    curve: Mapping[int, "Evaluation"] = field(default_factory=dict, repr=False)
    training_size: int = 0
    fold_of: Ints | None = field(default=None, repr=False)
    scores: Sequence[Score] = field(default=(ACCURACY,), repr=False)
    _baseline_estimates: Mapping[str, Mapping[str, Estimate]] = field(default_factory=dict, repr=False)

    @property
    def baselines(self) -> dict[str, float]:
        """The accuracy of the default rule, under the name `default`, and of the task's other rules."""
        return {name: float(right.mean()) for name, right in self.yardsticks.items()}

    def interval(self, right: Bools) -> tuple[float, float]:
        """The 95% interval for the accuracy of a plan that got these cases `right`."""
        return statistics.interval(right, self.groups)

    def p_value(self, right: Bools) -> float:
        """The p of a plan against the first, where `right` marks its right answers. It is not corrected."""
        same = (entry for entry in self._entries if np.array_equal(entry.right, np.atleast_2d(right)))
        first = self._entries[0] if right.ndim > 1 else self._entries[0]._replace(right=self.results[0].right)
        entry = next(same, Entry("", right, {}))._replace(right=right)
        return Comparison(ACCURACY, first, self.groups, "paired", self.folds).rows([entry])[0].p or 0.0

    @functools.cached_property
    def _entries(self) -> list[Entry]:
        def entry(result: Result) -> Entry:
            close = 0.0 if self.cases.classes.numeric else statistics.close_calls(leads(result.answers))
            return Entry(result.expression, result.runs, result._estimates, result.label, close_calls=close)

        return [*map(entry, self.results), *baseline_entries(self.yardsticks, self._baseline_estimates)]

    def ladder(self, score: str = "accuracy") -> list[LadderRow]:
        """Compare each plan with the first.

        Parameters
        ----------
        score
            `accuracy`, or another score that the evaluation was asked for.

        Returns
        -------
        list
            A row for each plan, whose `p` has Holm's correction; then one for each baseline rule. A row has
            a `name`, `value`, `interval`, `difference`, `difference_interval`, `p` and `p_uncorrected`.
        """
        known = {each.name: each for each in (ACCURACY, *self.scores)}
        if (name := score.replace("_", "-")) not in known:
            raise InputError(f"this evaluation has no score `{score}`", choices(name, known, "scores"))
        comparison = Comparison(known[name], self._entries[0], self.groups, self.significance, self.folds)
        return comparison.rows(self._entries, statistics.holm)

    def _ladders(self) -> Ladders:
        scores = dict.fromkeys([*[ACCURACY] * (not self.cases.classes.numeric), *self.scores])
        return {score: self.ladder(score.name) for score in scores}

    def to_json(self) -> dict[str, Any]:
        """What `biasengine eval --json` writes, as a dictionary."""
        ladders, numeric = self._ladders(), self.cases.classes.numeric
        results = [
            row_json(ladders, self.scores, place)
            | {"by_default": int(result.answers.by_default.sum())}
            | ({"runs": result.runs.mean(axis=1).tolist()} if result.again and not numeric else {})
            for place, result in enumerate(self.results)
        ]
        found = {"cases": len(self.cases), "method": self.method, "significance": self.significance}
        found |= {
            "results": results,
            "baselines": dict.fromkeys(self.baselines) if numeric else self.baselines,
        }
        found["baseline_scores"] = {
            name: {key: estimate.value for key, estimate in own.items()}
            for name, own in self._baseline_estimates.items()
        }
        if self.curve:
            points = {size: point.to_json() for size, point in self.curve.items()}
            found["curve"] = [
                {"size": size, **{key: point[key] for key in ("results", "baselines", "baseline_scores")}}
                for size, point in points.items()
            ]
        return found

    def to_frame(self, library: FrameLibrary = None) -> Any:
        """The plans' figures as a data frame, with the columns of `--report FILE.csv`.

        Parameters
        ----------
        library
            `pandas` or `polars`. By default pandas if it is installed, and else Polars.

        Returns
        -------
        A row for each plan; with a learning curve, for each plan and number of `training_cases`.
        """
        return to_frame(as_columns(evaluation_records(self, only_plans=True)), library)


def curve_points(evaluation: Evaluation) -> dict[int, Evaluation]:
    """The evaluation at each number of training cases, the full number last."""
    return {**evaluation.curve, evaluation.training_size: evaluation}


def evaluation_records(evaluation: Evaluation, *, only_plans: bool = False) -> list[dict[str, Any]]:
    """Every figure of each row of the ladders, at each point of the learning curve if there is one."""
    return [
        ({"training_cases": size} if evaluation.curve else {}) | record
        for size, point in curve_points(evaluation).items()
        for record in ladder_records(point._ladders(), only_plans=only_plans)
    ]


def _averaged(runs: Sequence[Mapping[str, Estimate]]) -> dict[str, Estimate]:
    return {key: Estimate.average([run[key] for run in runs]) for key in runs[0]}


def repeated(runs: Sequence[Evaluation], method: str) -> Evaluation:
    """Evaluations of the same plans and cases under different seeds, as one."""
    first = runs[0]
    if len(runs) == 1:
        return first
    results = [
        replace(
            same[0], again=[r.right for r in same[1:]], _estimates=_averaged([r._estimates for r in same])
        )
        for same in zip(*(run.results for run in runs), strict=True)
    ]
    right = {name: np.stack([run.yardsticks[name] for run in runs]) for name in first.yardsticks}
    rules = {name: _averaged([run._baseline_estimates[name] for run in runs]) for name in right}
    return replace(first, results=results, yardsticks=right, method=method, _baseline_estimates=rules)
