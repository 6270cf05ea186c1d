"""What a search found."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from biasengine.cases.arrays import Bools
from biasengine.cases.frames import FrameLibrary, to_frame
from biasengine.core.display import Displayed
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.folds import Partition
from biasengine.evaluation.ladder import (
    Comparison,
    Entry,
    LadderRow,
    Ladders,
    Significance,
    as_columns,
    baseline_entries,
    ladder_records,
    row_json,
)
from biasengine.evaluation.scores import ACCURACY, Score, estimates
from biasengine.plan.plan import Plan
from biasengine.searching.scoring import Objective, Outcome, unpack_marks, unpack_right

NESTED = "(nested estimate)"


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Displayed):
    """The best plan, its own optimistic score, and the nested estimate of the search as a whole.

    Attributes
    ----------
    space, strategy, significance
        How the search was run.
    start
        The plan that the others are compared with.
    verdicts
        For each plan that was scored on every fold, the best first: a number for each fold, with a bit set
        for each case that it got right.
    evaluated, work, passed_over
        How many plans the search of all cases tried; how many times it scored one on a fold; and how many
        did not suit the cases.
    out_of_time
        Whether a budget of time ended it.
    chosen
        For each outer fold, the plan that a search of the other cases chose.
    nested
        Which cases those plans got right; None if no nested estimate was made.
    partition, experiment
        The folds, and what ran the plans on them.
    """

    space: str
    strategy: str
    start: Plan
    verdicts: Mapping[Plan, Sequence[int]]
    evaluated: int
    work: int
    passed_over: int
    out_of_time: bool
    chosen: Sequence[Plan]
    nested: Bools | None
    partition: Partition
    experiment: Experiment
    significance: Significance = "paired"
    _objective: Score = ACCURACY
    _outcomes: Mapping[Plan, Sequence[Outcome]] = field(default_factory=dict)
    _nested_outcomes: Sequence[Outcome] = ()

    def __repr__(self) -> str:
        return f"<SearchResult {self.best!r} of {self.evaluated} plans>"

    @property
    def objective(self) -> str:
        """The key of the score that the search went by, such as `log_loss`."""
        return self._objective.key

    @property
    def plan(self) -> Plan:
        """The best plan."""
        return next(iter(self.verdicts))

    @property
    def best(self) -> str:
        """The best plan's expression."""
        return str(self.plan)

    @functools.cached_property
    def accuracies(self) -> dict[Plan, float]:
        """The accuracy of each plan that was scored on every fold, the best plan first."""
        count = len(self.experiment.cases)
        return {plan: sum(s.bit_count() for s in scores) / count for plan, scores in self.verdicts.items()}

    def _value(self, outcomes: Sequence[Outcome]) -> float:
        return Objective(self._objective, self.partition).value(self.partition.trials(), outcomes)

    @functools.cached_property
    def _values(self) -> dict[Plan, float]:
        if self._objective == ACCURACY:
            return self.accuracies
        return {plan: self._value(outcomes) for plan, outcomes in self._outcomes.items()}

    @property
    def ranking(self) -> list[tuple[str, float]]:
        """Each plan that was scored on every fold, with its value of the objective, the best first."""
        return [(str(plan), value) for plan, value in self._values.items()]

    @property
    def best_accuracy(self) -> float:
        """The best plan's own accuracy, which is optimistic."""
        return self.accuracies[self.plan]

    @property
    def best_score(self) -> float:
        """The best plan's own value of the objective, which is optimistic."""
        return self._values[self.plan]

    @property
    def nested_accuracy(self) -> float | None:
        """The nested estimate of the accuracy, if one was made."""
        return None if self.nested is None else float(self.nested.mean())

    @property
    def nested_score(self) -> float | None:
        """The nested estimate of the objective, if one was made."""
        return (
            self.nested_accuracy
            if self._objective == ACCURACY or self.nested is None
            else self._value(self._nested_outcomes)
        )

    @property
    def choices(self) -> list[tuple[str, int]]:
        """In how many outer folds each plan was chosen."""
        return sorted(Counter(map(str, self.chosen)).items(), key=lambda pair: (-pair[1], pair[0]))

    def ladder(self, most: int | None = 10) -> list[LadderRow]:
        """Compare the nested estimate, the best plans and the baselines with the start, by the objective.

        Parameters
        ----------
        most
            How many of the best plans to list; None for all.

        Returns
        -------
        Rows as `Evaluation.ladder` gives them. The plans were picked for their scores, so their `p` is
        multiplied by the number of others tried.
        """
        return list(self._ladders(most)[self._objective])

    def _entry(self, expression: str, right: Bools, outcomes: Sequence[Outcome], is_plan: bool) -> Entry:
        score, found = self._objective, {}
        if score != ACCURACY:
            found[score.key] = score.estimate(unpack_marks(self.partition, outcomes))
        return Entry(expression, right, found, is_plan=is_plan)

    def _ladders(self, most: int | None) -> Ladders:
        plans = {
            plan: self._entry(
                str(plan),
                unpack_right(self.partition, self.verdicts[plan]),
                self._outcomes.get(plan, ()),
                True,
            )
            for plan in dict.fromkeys([*list(self.verdicts)[:most], self.start])
        }
        nested = (
            [] if self.nested is None else [self._entry(NESTED, self.nested, self._nested_outcomes, False)]
        )
        rules = self.experiment.baselines
        baselines = baseline_entries(
            {name: rule.right for name, rule in rules.items()},
            {name: estimates([self._objective], rule, is_rule=True) for name, rule in rules.items()},
        )

        def bonferroni(p_values: list[float]) -> list[float]:
            return [min(1.0, p * max(1, self.evaluated - 1)) for p in p_values]

        how = plans[self.start], self.experiment.groups, self.significance, self.experiment.folds
        scores = dict.fromkeys([*[ACCURACY] * (not self.experiment.cases.classes.numeric), self._objective])
        return {
            s: Comparison(s, *how).rows([*nested, *plans.values(), *baselines], bonferroni) for s in scores
        }

    def to_json(self, most: int | None = 10) -> dict[str, Any]:
        """What `biasengine search --json` writes, with the `most` best plans and the start."""
        ladders, rules = self._ladders(most), self.experiment.baselines
        rows, counts_right = ladders[self._objective], ACCURACY in ladders
        records = [row_json(ladders, [self._objective], place) for place in range(len(rows))]
        return {
            "nested_accuracy": self.nested_accuracy if counts_right else None,
            "best": self.best,
            "best_accuracy": self.best_accuracy if counts_right else None,
            "objective": self.objective,
            "nested_score": self.nested_score,
            "best_score": self.best_score,
            "evaluated": self.evaluated,
            "work": self.work,
            "passed_over": self.passed_over,
            "out_of_time": self.out_of_time,
            "cases": len(self.experiment.cases),
            "method": self.experiment.method,
            "space": self.space,
            "strategy": self.strategy,
            "start": str(self.start),
            "significance": self.significance,
            "nested": None if self.nested is None else records[0],
            "chosen": [str(plan) for plan in self.chosen],
            "results": [record for record, row in zip(records, rows, strict=True) if row.is_plan],
            "baselines": {n: float(rule.right.mean()) if counts_right else None for n, rule in rules.items()},
        }

    def to_frame(self, library: FrameLibrary = None) -> Any:
        """The plans' figures as a data frame, with the columns of `--report FILE.csv`.

        Parameters
        ----------
        library
            `pandas` or `polars`. By default pandas if it is installed, and else Polars.

        Returns
        -------
        A row for each plan that was scored on every fold, the best first. These figures are optimistic.
        """
        return to_frame(as_columns(ladder_records(self._ladders(None), only_plans=True)), library)
