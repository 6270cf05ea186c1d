"""What a search by ratings found, and the folds of lemmas that give its held-out figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools
from biasengine.core.display import Displayed
from biasengine.core.errors import InputError
from biasengine.evaluation.folds import deal
from biasengine.evaluation.items import Items
from biasengine.evaluation.ratings import Ratings


@dataclass(frozen=True)
class FittedParameter:
    """The best number in one range, with its interval. A plan's intervals have 95% confidence together."""

    name: str
    value: float
    interval: tuple[float, float]
    range: tuple[float, float]


@dataclass(frozen=True, eq=False, repr=False)
class RatingSearch(Displayed):
    """The plan that agrees best with the ratings, and what to expect of it on other lemmas.

    Attributes
    ----------
    space
        What was searched.
    fitted
        The best plan's scores. Their correlation is optimistic, since the same ratings chose the plan.
    parameters
        The `value` and the `interval` of each of its continuous ranges.
    ranking
        The ways to settle the space's other choices, each as a plan with its optimistic score.
    objective
        The key of the score that the search went by.
    held_out
        Each item scored by the plan that a search without its lemma chose; None if that was skipped.
    chosen
        Those plans, one for each fold.
    evaluated
        How many plans were scored.
    training_cases
        How many cases each was fitted on.
    """

    space: str
    fitted: Ratings
    parameters: Sequence[FittedParameter]
    ranking: Sequence[tuple[str, float]]
    objective: str
    held_out: Ratings | None
    chosen: Sequence[str]
    evaluated: int
    training_cases: int

    def __repr__(self) -> str:
        return f"<RatingSearch {self.best!r} of {self.evaluated} plans>"

    @property
    def best(self) -> str:
        """The best plan, as an expression."""
        return self.fitted.expression

    def to_json(self, most: int | None = 10) -> dict[str, Any]:
        """What `biasengine search --ratings --json` writes, with the `most` best plans."""
        fitted = {key: value for key, value in self.fitted.to_json().items() if key != "expression"}
        return {
            "best": self.best,
            "parameters": [vars(parameter) for parameter in self.parameters],
            "held_out": self.held_out and self.held_out.overall.to_json(),
            **fitted,
            "results": [{"expression": plan, self.objective: value} for plan, value in self.ranking[:most]],
            "chosen": list(self.chosen),
            "evaluated": self.evaluated,
            "cases": self.training_cases,
            "space": self.space,
        }


def items_seen(items: Items, folds: int, seed: int, *, nested: bool) -> list[Bools]:
    """The items whose ratings each run of a search may see: all, and then all but each fold of lemmas."""
    known = items.known_ratings()[0]
    if not nested:
        return [known]
    groups, fold_of = np.unique(items.groups[known], return_inverse=True)[1], np.full(len(items), -1)
    if groups.max() < 2:
        hint = "Give more of them, or --no-nested."
        raise InputError(f"a held-out correlation needs three {items.unit}s at least", hint)
    fold_of[known] = deal(items.cases.take(known), groups, folds, seed)
    return [known, *(known & (fold_of != fold) for fold in range(fold_of.max() + 1))]
