"""What a search found."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from biasengine.cases.arrays import Bools
from biasengine.core.display import Displayed
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.folds import Partition
from biasengine.evaluation.results import LadderRow, Significance, baseline_rows
from biasengine.evaluation.scoring import unpack_right
from biasengine.plan.plan import Plan

NESTED = "(nested estimate)"


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Displayed):
    """The best plan, its own optimistic score, and the nested estimate of the search as a whole."""

    space: str
    strategy: str
    start: Plan
    """The plan that the others are compared with."""
    verdicts: Mapping[Plan, Sequence[int]]
    """The packed scores of the plans that were scored on every fold, the best first."""
    evaluated: int
    """How many plans the search of all cases tried."""
    work: int
    """How many times it scored a plan on a fold."""
    passed_over: int
    out_of_time: bool
    chosen: Sequence[Plan]
    """For each outer fold, the plan that a search of the other cases chose."""
    nested: Bools | None
    partition: Partition
    experiment: Experiment
    significance: Significance = field(default="paired")

    def __repr__(self) -> str:
        return f"<SearchResult {self.best!r} of {self.evaluated} plans>"

    @property
    def plan(self) -> Plan:
        return next(iter(self.verdicts))

    @property
    def best(self) -> str:
        return str(self.plan)

    @functools.cached_property
    def accuracies(self) -> dict[Plan, float]:
        count = len(self.experiment.cases)
        return {plan: sum(s.bit_count() for s in scores) / count for plan, scores in self.verdicts.items()}

    @property
    def ranking(self) -> list[tuple[str, float]]:
        """Each plan that was scored on every fold, with its accuracy, the best first."""
        return [(str(plan), accuracy) for plan, accuracy in self.accuracies.items()]

    @property
    def best_accuracy(self) -> float:
        return self.accuracies[self.plan]

    @property
    def nested_accuracy(self) -> float | None:
        return None if self.nested is None else float(self.nested.mean())

    @property
    def choices(self) -> list[tuple[str, int]]:
        """In how many outer folds each plan was chosen."""
        return sorted(Counter(map(str, self.chosen)).items(), key=lambda pair: (-pair[1], pair[0]))

    def ladder(self, most: int | None = 10) -> list[LadderRow]:
        """The nested estimate, the best plans, the start and the baselines, each compared with the start.

        The plans were picked for their scores, so their p is multiplied by the number of others tried.
        """
        first, how = self._right(self.start), (self.experiment.groups, self.significance)
        rows = []
        if self.nested is not None:
            rows.append(replace(LadderRow.of(NESTED, self.nested, first, *how), is_plan=False))
        for plan in dict.fromkeys([*list(self.verdicts)[:most], self.start]):
            row = LadderRow.of(str(plan), self._right(plan), None if plan == self.start else first, *how)
            rows.append(replace(row, p=row.p and min(1.0, row.p * max(1, self.evaluated - 1))))
        return [*rows, *baseline_rows(self.experiment.baselines, first, *how)]

    def _right(self, plan: Plan) -> Bools:
        return unpack_right(self.partition, self.verdicts[plan])

    def to_json(self, most: int | None = 10) -> dict[str, Any]:
        rows = self.ladder(most)
        return {
            "nested_accuracy": self.nested_accuracy,
            "best": self.best,
            "best_accuracy": self.best_accuracy,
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
            "nested": None if self.nested is None else rows[0].to_json(),
            "chosen": [str(plan) for plan in self.chosen],
            "results": [row.to_json() for row in rows if row.is_plan],
            "baselines": {name: float(right.mean()) for name, right in self.experiment.baselines.items()},
        }
