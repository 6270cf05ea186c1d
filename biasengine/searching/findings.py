"""What a search found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.ladder import Comparison, Entry, Ladders, Tabulated
from biasengine.evaluation.scores import value_of
from biasengine.evaluation.subsets import Breakdown, Subsets
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import Estimate, Score
from biasengine.searching.hypotheses import TestedHypothesis
from biasengine.searching.scoring import Outcome

NESTED = "(nested estimate)"
_PLAIN_KEYS = "objective", "nested_score", "best_score", "evaluated", "work", "passed_over", "out_of_time"


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Tabulated):
    """The best plan, its own optimistic score, and the nested estimate of the search as a whole.

    Attributes
    ----------
    space, strategy, significance
        How the search was run.
    start
        The plan that the others are compared with.
    score, values
        The score that it went by; and that of each plan that was scored on every fold, the best first.
    evaluated, work, passed_over
        How many plans the search of all cases tried; how many times it scored one on a fold; and how many
        did not suit the cases.
    out_of_time
        Whether a budget of time ended it.
    chosen
        For each outer fold, the plan that a search of the other cases chose.
    experiment
        What ran the plans.
    subsets
        The cases that have each value of the column `by`, if one was named.
    hypotheses
        The formulas that the cases suggested, each with what it `adds`; None if none were looked for.
    """

    space: str
    strategy: str
    significance: str
    start: Plan
    score: Score
    values: Mapping[Plan, float]
    evaluated: int
    work: int
    passed_over: int
    out_of_time: bool
    chosen: Sequence[Plan]
    experiment: Experiment
    subsets: Subsets | None
    hypotheses: Sequence[TestedHypothesis] | None
    _outcomes: Mapping[Plan, Sequence[Outcome]]
    _nested: Sequence[Outcome]

    def __repr__(self) -> str:
        return f"<SearchResult {self.best!r} of {self.evaluated} plans>"

    @property
    def objective(self) -> str:
        """The key of the score that the search went by, such as `log_loss`."""
        return self.score.key

    @property
    def plan(self) -> Plan:
        """The best plan."""
        return next(iter(self.values))

    @property
    def best(self) -> str:
        """The best plan's expression."""
        return str(self.plan)

    @property
    def ranking(self) -> list[tuple[str, float]]:
        """The `values`, each with its plan's expression."""
        return [(str(plan), value) for plan, value in self.values.items()]

    @property
    def best_score(self) -> float:
        """The best plan's own value of the objective, which is optimistic."""
        return self.values[self.plan]

    @property
    def best_accuracy(self) -> float:
        """The best plan's own accuracy, which is optimistic."""
        return _accuracy(self._outcomes[self.plan])

    @property
    def nested_score(self) -> float | None:
        """The nested estimate of the objective, if one was made."""
        marks = [outcome.unpacked_marks() for outcome in self._nested]
        return value_of(self.score, np.concatenate(marks)) if marks else None

    @property
    def nested_accuracy(self) -> float | None:
        """The nested estimate of the accuracy, if one was made."""
        return _accuracy(self._nested) if self._nested else None

    @property
    def choices(self) -> list[tuple[str, int]]:
        """In how many outer folds each plan was chosen."""
        return sorted(Counter(map(str, self.chosen)).items(), key=lambda pair: (-pair[1], pair[0]))

    def _entry(self, name: str, outcomes: Sequence[Outcome]) -> Entry:
        places = np.argsort(np.argsort(self.experiment.fold_of, kind="stable"))
        right, marks, closeness = (
            np.concatenate(list(map(unpacked, outcomes)))[places]
            for unpacked in (Outcome.unpacked_right, Outcome.unpacked_marks, Outcome.unpacked_closeness)
        )
        estimates = {"accuracy": Estimate.of_mean(right.astype(np.float64))}
        estimates[self.objective] = self.experiment.estimate(self.score, marks)
        kept = {"accuracy": [right[:, None].astype(np.float64)], self.objective: [marks]}
        return Entry(name, estimates, right, is_plan=name != NESTED, closeness=closeness, marks=kept)

    def ladders(self, most: int | None = 10) -> Ladders:
        """Compare the nested estimate, the `most` best plans (None for all) and the baselines with the start.

        There is a ladder for the objective, and one for the accuracy. The plans were picked for their
        scores, so their `p` is multiplied by the number of others tried.
        """
        comparison, scores = self._comparison(most), self.experiment.scores.reported([self.score])
        return Ladders({each: comparison.ladder(each) for each in scores})

    def breakdown(self, most: int | None = 10) -> Breakdown | None:
        """The same `ladders` for each value of the column `by`, if one was named."""
        if self.subsets is None:
            return None
        return self.subsets.breakdown(self._comparison(most), self.ladders(most), self.experiment.blocks)

    def _comparison(self, most: int | None) -> Comparison:
        experiment, listed = self.experiment, dict.fromkeys([*list(self.values)[:most], self.start])
        plans = {plan: self._entry(str(plan), self._outcomes[plan]) for plan in listed}
        nested = [self._entry(NESTED, self._nested)] if self._nested else []
        return Comparison(
            [*nested, *plans.values(), *experiment.rules([self.score]).values()],
            plans[self.start],
            experiment.groups,
            experiment.folds,
            self.significance,
            lambda p_values: [min(1.0, p * max(1, self.evaluated - 1)) for p in p_values],
        )

    def to_json(self, most: int | None = 10) -> dict[str, Any]:
        """What `biasengine search --json` writes, with the `most` best plans and the start."""
        ladders, rules = self.ladders(most), self.experiment.rules([])
        rows, counts_right = ladders[self.score], not self.experiment.cases.classes.numeric
        records = [ladders.row_json([self.score], place) for place in range(len(rows))]
        if breakdown := self.breakdown(most):
            records = [own | breakdown.row_json([self.score], place) for place, own in enumerate(records)]
        return {
            "nested_accuracy": self.nested_accuracy if counts_right else None,
            "best": self.best,
            "best_accuracy": self.best_accuracy if counts_right else None,
            **{key: getattr(self, key) for key in _PLAIN_KEYS},
            "cases": len(self.experiment.cases),
            "method": self.experiment.method,
            "space": self.space,
            "strategy": self.strategy,
            "start": str(self.start),
            "significance": self.significance,
            "nested": records[0] if self._nested else None,
            "chosen": [str(plan) for plan in self.chosen],
            "hypotheses": self.hypotheses and [each._asdict() for each in self.hypotheses],
            "results": [record for record, row in zip(records, rows, strict=True) if row.is_plan],
            "baselines": {n: rule.accuracy if counts_right else None for n, rule in rules.items()},
        }

    def records(self, only_plans: bool = False) -> list[dict[str, Any]]:
        """Every figure of each row of the ladders."""
        return (self.breakdown(None) or self.ladders(None)).records(only_plans)


def _accuracy(outcomes: Sequence[Outcome]) -> float:
    return sum(outcome.right.bit_count() for outcome in outcomes) / sum(each.cases for each in outcomes)
