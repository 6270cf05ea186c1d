"""What an evaluation found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.core.display import Displayed
from biasengine.core.errors import InputError, choices
from biasengine.evaluation import statistics
from biasengine.evaluation.statistics import Rightness
from biasengine.plan.plan import Plan

Significance: TypeAlias = Literal["paired", "chi-square"]
SIGNIFICANCES: tuple[Significance, ...] = ("paired", "chi-square")


def checked_significance(name: Significance) -> Significance:
    if name not in SIGNIFICANCES:
        raise InputError(f"there is no test `{name}`", choices(name, SIGNIFICANCES, "tests"))
    return name


@dataclass(frozen=True)
class LadderRow:
    """One row of a ladder of scores, and how it differs from the row that all are compared with."""

    name: str
    correct: float
    accuracy: float
    interval: tuple[float, float]
    difference: float | None = None
    difference_interval: tuple[float, float] | None = None
    p: float | None = None
    p_uncorrected: float | None = None
    is_plan: bool = True

    @classmethod
    def of(
        cls, name: str, right: Rightness, first: Rightness | None, groups: Ints, significance: Significance
    ) -> "LadderRow":
        row = cls(name, _correct(right), float(right.mean()), statistics.interval(right, groups))
        if first is None:
            return row
        paired = significance == "paired"
        p = statistics.paired_p(first, right, groups) if paired else statistics.chi_square_p(first, right)
        return replace(
            row,
            difference=int(right.sum() - first.sum()) / right.size,
            difference_interval=statistics.difference_interval(first, right, groups),
            p=p,
            p_uncorrected=p,
        )

    def to_json(self) -> dict[str, Any]:
        figures = {key: value for key, value in vars(self).items() if key not in ("name", "is_plan")}
        return {"expression": self.name, **figures}


def _correct(right: Rightness) -> float:
    runs = right.size // right.shape[-1]
    return int(right.sum()) if runs == 1 else int(right.sum()) / runs


def baseline_rows(
    yardsticks: Mapping[str, Rightness], first: Rightness, groups: Ints, significance: Significance
) -> list[LadderRow]:
    names = {name: "(default rule)" if name == "default" else f"({name})" for name in yardsticks}
    rows = (
        LadderRow.of(names[name], right, first, groups, significance) for name, right in yardsticks.items()
    )
    return [replace(row, is_plan=False) for row in rows]


@dataclass(frozen=True, eq=False)
class Result:
    """One plan's answers to the scored cases. Of repeated runs, they are the first run's."""

    expression: str
    plan: Plan = field(repr=False)
    answers: Answers = field(repr=False)
    right: Bools = field(repr=False)
    kept: Counter[str] = field(default_factory=Counter, repr=False)
    """For each feature, the number of folds in which some problem case gave it weight."""
    again: Sequence[Bools] = field(default=(), repr=False)
    """Which cases were right in each further run."""

    @property
    def runs(self) -> Bools:
        """Runs × cases."""
        return np.stack([self.right, *self.again])

    @property
    def correct(self) -> float:
        """A whole number, unless it is the mean of repeated runs."""
        return _correct(self.runs)

    @property
    def accuracy(self) -> float:
        return float(self.runs.mean())


@dataclass(frozen=True, eq=False)
class Evaluation(Displayed):
    """Several plans on the same cases and folds, beside the task's baseline rules."""

    cases: CaseBase
    results: Sequence[Result]
    yardsticks: Mapping[str, Rightness] = field(repr=False)
    """For the default rule and any others, which cases each got right."""
    groups: Ints = field(repr=False)
    method: str
    folds: int
    significance: Significance = "paired"
    curve: Mapping[int, "Evaluation"] = field(default_factory=dict, repr=False)
    """The same evaluation with fewer training cases, by their number."""
    training_size: int = 0
    """How many cases a fold has to learn from, on average."""

    @property
    def baselines(self) -> dict[str, float]:
        return {name: float(right.mean()) for name, right in self.yardsticks.items()}

    def interval(self, right: Bools) -> tuple[float, float]:
        return statistics.interval(right, self.groups)

    def p_value(self, right: Bools) -> float:
        """The paired test against the first plan, not corrected for the number of plans."""
        first = self.results[0]
        return statistics.paired_p(first.right if right.ndim == 1 else first.runs, right, self.groups)

    def ladder(self) -> list[LadderRow]:
        """The plans, each compared with the first and with Holm's correction; then the baselines."""
        first, *others = self.results
        how = self.groups, self.significance
        rows = [LadderRow.of(result.expression, result.runs, first.runs, *how) for result in others]
        corrected = statistics.holm([row.p_uncorrected or 0.0 for row in rows])
        return [
            LadderRow.of(first.expression, first.runs, None, *how),
            *(replace(row, p=p) for row, p in zip(rows, corrected, strict=True)),
            *baseline_rows(self.yardsticks, first.runs, *how),
        ]

    def to_json(self) -> dict[str, Any]:
        results = [
            row.to_json() | ({"runs": result.runs.mean(axis=1).tolist()} if result.again else {})
            for row, result in zip(self.ladder(), self.results, strict=False)
        ]
        found = {"cases": len(self.cases), "method": self.method, "significance": self.significance}
        found |= {"results": results, "baselines": self.baselines}
        if self.curve:
            points = {size: point.to_json() for size, point in self.curve.items()}
            found["curve"] = [
                {"size": size, "results": point["results"], "baselines": point["baselines"]}
                for size, point in points.items()
            ]
        return found


def repeated(runs: Sequence[Evaluation], method: str) -> Evaluation:
    """Evaluations of the same plans and cases under different seeds, as one."""
    first, *others = runs
    if not others:
        return first
    results = [
        replace(result, again=[other.results[place].right for other in others])
        for place, result in enumerate(first.results)
    ]
    yardsticks = {name: np.stack([run.yardsticks[name] for run in runs]) for name in first.yardsticks}
    return replace(first, results=results, yardsticks=yardsticks, method=method)
