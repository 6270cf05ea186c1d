"""What an evaluation found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.evaluation import statistics


@dataclass(frozen=True, eq=False)
class Result:
    """One plan's answers to the scored cases."""

    expression: str
    answers: Answers = field(repr=False)
    right: Bools = field(repr=False)
    kept: Counter[str] = field(default_factory=Counter, repr=False)
    """For each feature, the number of folds in which some problem case gave it weight."""

    @property
    def correct(self) -> int:
        return int(self.right.sum())

    @property
    def accuracy(self) -> float:
        return self.correct / len(self.right)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Several plans on the same cases and folds, beside the task's yardsticks."""

    cases: CaseBase
    results: Sequence[Result]
    yardsticks: Mapping[str, Bools] = field(repr=False)
    """For the default rule and any others, which cases each got right."""
    groups: Ints = field(repr=False)
    method: str
    folds: int

    @property
    def baselines(self) -> dict[str, float]:
        return {name: float(right.mean()) for name, right in self.yardsticks.items()}

    def interval(self, right: Bools) -> tuple[float, float]:
        return statistics.interval(right, self.groups)

    def p_value(self, right: Bools) -> float:
        """The paired test against the first plan."""
        return statistics.paired_p(self.results[0].right, right, self.groups)

    def to_json(self) -> dict[str, Any]:
        results = [
            {
                "expression": result.expression,
                "correct": result.correct,
                "accuracy": result.accuracy,
                "interval": self.interval(result.right),
                "p": self.p_value(result.right) if place else None,
            }
            for place, result in enumerate(self.results)
        ]
        return {
            "cases": len(self.cases),
            "method": self.method,
            "results": results,
            "baselines": self.baselines,
        }
