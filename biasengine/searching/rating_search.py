"""What a fit to people's responses found, and the folds of items that give its held-out figures."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from biasengine.core.display import Plotted
from biasengine.core.errors import InputError
from biasengine.evaluation.folds import deal
from biasengine.evaluation.options import SearchOptions
from biasengine.evaluation.people.goodness import Goodness
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.ratings import Figure, RatingComparison, Ratings


@dataclass(frozen=True)
class FittedParameter:
    """The best number in one range, with its own 95% interval."""

    name: str
    value: float
    interval: tuple[float, float]
    range: tuple[float, float]

    @property
    def remark(self) -> str:
        """Why the value is in doubt, if it is."""
        if self.interval == self.range:
            return "not determined"
        if self.value in self.range:
            return "at the end of its range"
        return "reaches the end of its range" if set(self.interval) & set(self.range) else ""

    def to_json(self) -> dict[str, Any]:
        """Its fields, and the remark."""
        return {**vars(self), "remark": self.remark}


class FittedPlan(NamedTuple):
    """One way to settle a space's choices: fitted to all the items, and in turn without each fold."""

    fitted: Ratings
    held_out: Ratings | None


class PersonFit(NamedTuple):
    """The plan that fits one participant best."""

    best: str
    parameters: Sequence[FittedParameter]
    fit: Goodness

    def to_json(self) -> dict[str, Any]:
        """The plan, its parameters and its figures."""
        return {
            "best": self.best,
            "parameters": [p.to_json() for p in self.parameters],
            "fit": vars(self.fit),
        }


@dataclass(frozen=True, eq=False, repr=False)
class RatingSearch(Plotted):
    """The plan that agrees best with people, and what to expect of it on other items.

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
    plans
        The five best ways to settle the choices, each with its `fitted` and its `held_out` scores.
    null
        The null model's predictions, likewise.
    attention, biases
        The best plan's share of the weight for each of a few features; and of `bias=fit`, for each answer.
    participants
        Under `each`, everyone's own `best` plan, `parameters` and `fit`.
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
    plans: Sequence[FittedPlan]
    null: FittedPlan
    attention: Mapping[str, float] = field(default_factory=dict)
    biases: Mapping[str, float] = field(default_factory=dict)
    participants: Mapping[str, PersonFit] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<RatingSearch {self.best!r} of {self.evaluated} plans>"

    @property
    def best(self) -> str:
        """The best plan, as an expression."""
        return self.fitted.expression

    @functools.cached_property
    def differences(self) -> list[Figure]:
        """The held-out score of each of `plans`, and last of the null model, less the first plan's."""
        results = [each.held_out for each in (*self.plans, self.null) if each.held_out]
        if not results:
            return [Figure()] * (len(self.plans) + 1)
        score = next(score for score in self.fitted.measures if score.key == self.objective)
        comparison = RatingComparison(results[:-1], self.training_cases, score, results[-1])
        return [*comparison.differences, comparison.null_difference]

    def to_json(self, most: int | None = 10) -> dict[str, Any]:
        """What `biasengine search --responses --json` writes, with the `most` best plans."""
        fitted = {key: value for key, value in self.fitted.to_json().items() if key != "expression"}
        null = self.null.held_out and vars(self.null.held_out.fit)
        held_out = self.held_out and {**vars(self.held_out.fit), "null": null}
        plans = [
            {
                "expression": own.expression,
                "fit": vars(own.fit),
                "held_out": held and vars(held.fit),
                **gain.as_difference(),
            }
            for (own, held), gain in zip(self.plans, self.differences, strict=False)
        ]
        return {
            "best": self.best,
            "parameters": [parameter.to_json() for parameter in self.parameters],
            "held_out": self.held_out and {**self.held_out.overall.to_json(), "fit": held_out},
            **fitted,
            "results": [{"expression": plan, self.objective: value} for plan, value in self.ranking[:most]],
            "plans": plans,
            "attention": dict(self.attention),
            "biases": dict(self.biases),
            "participants": {name: person.to_json() for name, person in self.participants.items()},
            "chosen": list(self.chosen),
            "evaluated": self.evaluated,
            "cases": self.training_cases,
            "space": self.space,
        }


def responses_seen(responses: Responses, options: SearchOptions) -> list[Responses]:
    """The responses that each run of a search may see: all; and then each person's, or all but a fold's."""
    rows, known = responses.rows, responses.known_ratings()[0]
    if options.each:
        if len(responses.people) < 2:
            hint = "Add a column `participant`, with two people or more."
            raise InputError("--each needs the responses of several people", hint, file=responses.file)
        return [responses, *(responses.only(rows.person == person) for person in np.unique(rows.person))]
    if not options.nested:
        return [responses]
    groups, fold_of = np.unique(responses.groups[known], return_inverse=True)[1], np.full(len(responses), -1)
    if groups.max() < 2:
        hint = "Give more of them, or --no-nested."
        raise InputError(f"a held-out figure needs three {responses.unit}s at least", hint)
    fold_of[known] = deal(responses.cases.take(known), groups, options.folds, options.seed)
    return [responses, *(responses.only(fold_of[rows.item] != fold) for fold in range(fold_of.max() + 1))]
