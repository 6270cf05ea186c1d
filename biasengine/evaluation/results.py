"""What an evaluation found."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from biasengine.cases.answers import Answers
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, choices
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.ladder import Comparison, Entry, LadderRow, Ladders, Tabulated
from biasengine.evaluation.subsets import Breakdown, Subsets
from biasengine.language.parse import split_label
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import Estimate, Judged, Score

_Entry = TypeVar("_Entry", bound=Entry)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Entry):
    """One plan's answers to the scored cases, and its scores.

    Attributes
    ----------
    expression, plan
        The plan as it was written, and compiled.
    label
        The name that was given as in `near=r2l | recency`, or None.
    scores
        The value of each score that was asked for, by its key, such as `log_loss`.
    answers, right
        Each case's answer, and whether it is right. Of repeated runs, these are the first run's.
    kept
        For each feature, the number of folds in which some problem case gave it weight.
    """

    plan: Plan = field(repr=False)
    scores: dict[str, float]
    answers: Answers = field(repr=False)
    kept: Counter[str] = field(repr=False)


def result_of(
    text: str, plan: Plan, judged: Judged, kept: Counter[str], experiment: Experiment, scores: Sequence[Score]
) -> Result:
    """The result of the plan that was written as `text`."""
    label, expression = split_label(text)
    entry = experiment.entry(expression, experiment.scores.reported(scores), judged)
    return Result(
        expression=expression,
        label=label,
        plan=plan,
        answers=judged.answers,
        right=judged.right,
        estimates=entry.estimates,
        marks=entry.marks,
        scores={score.key: entry.estimates[score.key].value for score in scores},
        closeness=experiment.closeness(judged.answers),
        kept=kept,
    )


@dataclass(frozen=True, eq=False)
class Evaluation(Tabulated):
    """Several plans on the same cases and folds, beside the task's baseline rules.

    Attributes
    ----------
    results
        A `Result` for each plan.
    rules
        The default rule, under the name `default`, and the task's others. Each has `right` and `accuracy`.
    scores
        The scores that were asked for.
    experiment
        What ran the plans. Its `fold_of` has each case's fold, from 0; of repeated runs, in the first.
    method, significance
        How the cases were divided, in words; and the test of accuracies.
    curve
        The same evaluation with fewer training cases, by their number.
    subsets
        The cases that have each value of the column `by`, if one was named.
    """

    results: Sequence[Result]
    rules: Mapping[str, Entry] = field(repr=False)
    scores: Sequence[Score] = field(repr=False)
    experiment: Experiment = field(repr=False)
    method: str
    significance: str
    curve: Mapping[int, "Evaluation"] = field(default_factory=dict, repr=False)
    subsets: Subsets | None = field(default=None, repr=False)

    @property
    def cases(self) -> CaseBase:
        """The cases that were scored."""
        return self.experiment.cases

    @property
    def folds(self) -> int:
        """Into how many folds they were divided."""
        return self.experiment.folds

    @property
    def baselines(self) -> dict[str, float]:
        """The accuracy of each of the `rules`."""
        return {name: rule.accuracy for name, rule in self.rules.items()}

    @functools.cached_property
    def ladders(self) -> Ladders:
        """The rows of `ladder` for each score."""
        scores = self.experiment.scores.reported(self.scores)
        return Ladders({score: self._comparison.ladder(score) for score in scores})

    @property
    def _comparison(self) -> Comparison:
        entries, experiment = [*self.results, *self.rules.values()], self.experiment
        return Comparison(entries, entries[0], experiment.groups, experiment.folds, self.significance)

    @functools.cached_property
    def breakdown(self) -> Breakdown | None:
        """With `by`: for each score and plan, `rows` for the values and the `interaction_p` between them."""
        if self.subsets is None:
            return None
        return self.subsets.breakdown(self._comparison, self.ladders, self.experiment.blocks)

    def ladder(self, score: str | None = None) -> list[LadderRow]:
        """Compare each plan with the first.

        Parameters
        ----------
        score
            A score that the evaluation was asked for. By default the accuracy; for numbers, the first score.

        Returns
        -------
        list
            A row for each plan, whose `p` has Holm's correction; then one for each baseline rule. A row has
            a `name`, `value`, `interval`, `difference`, `difference_interval`, `p` and `p_uncorrected`.
        """
        known = {each.name: rows for each, rows in self.ladders.items()}
        if (name := (score or next(iter(known))).replace("_", "-")) not in known:
            raise InputError(f"this evaluation has no score `{score}`", choices(name, known, "scores"))
        return list(known[name])

    def to_json(self) -> dict[str, Any]:
        """What `biasengine eval --json` writes, as a dictionary."""
        found = {"cases": len(self.cases), "method": self.method, "significance": self.significance}
        curve = [{"size": size, **point._figures()} for size, point in self.curve.items()]
        return found | self._figures() | ({"curve": curve} if curve else {})

    def _figures(self) -> dict[str, Any]:
        numeric, keys = self.cases.classes.numeric, [score.key for score in self.scores]
        results = [
            self.ladders.row_json(self.scores, place)
            | {"by_default": int(result.answers.by_default.sum())}
            | ({"runs": list(result.runs)} if result.runs and not numeric else {})
            | (self.breakdown.row_json(self.scores, place) if self.breakdown else {})
            for place, result in enumerate(self.results)
        ]
        scores = {
            name: {key: rule.estimates[key].value for key in keys if key in rule.estimates}
            for name, rule in self.rules.items()
        }
        baselines = dict.fromkeys(self.rules) if numeric else self.baselines
        return {"results": results, "baselines": baselines, "baseline_scores": scores}

    def records(self, only_plans: bool = False) -> list[dict[str, Any]]:
        """Every figure of each row of the ladders, at each point of the learning curve if there is one."""
        return [
            ({"training_cases": size} if self.curve else {}) | record
            for size, point in curve_points(self).items()
            for record in (point.breakdown or point.ladders).records(only_plans)
        ]


def curve_points(evaluation: Evaluation) -> dict[int, Evaluation]:
    """The evaluation at each number of training cases, the full number last."""
    return {**evaluation.curve, round(float(evaluation.experiment.training_sizes.mean())): evaluation}


def _averaged(runs: Sequence[_Entry]) -> _Entry:
    estimates = {key: Estimate.average([run.estimates[key] for run in runs]) for key in runs[0].estimates}
    marks = {key: [own for run in runs for own in run.marks[key]] for key in estimates}
    return replace(runs[0], estimates=estimates, marks=marks, runs=[run.accuracy for run in runs])


def repeated(runs: Sequence[Evaluation]) -> Evaluation:
    """Evaluations of the same plans and cases under different seeds, as one."""
    if len(runs) == 1:
        return runs[0]
    seed = runs[0].experiment.seed
    seeds = f", mean of seeds {seed} to {seed + len(runs) - 1}"
    results = map(_averaged, zip(*(run.results for run in runs), strict=True))
    return replace(
        runs[0],
        results=[replace(each, scores={k: each.estimates[k].value for k in each.scores}) for each in results],
        rules={name: _averaged([run.rules[name] for run in runs]) for name in runs[0].rules},
        method=runs[0].method.removesuffix(f", seed {seed}") + seeds,
    )
