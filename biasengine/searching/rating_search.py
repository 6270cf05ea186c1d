"""Finding the plan of a space, and the numbers in its ranges, that agree best with people's ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.core.display import Displayed
from biasengine.core.errors import InputError
from biasengine.core.progress import working
from biasengine.data.frames import Cases
from biasengine.data.reading import Reader, as_cases
from biasengine.evaluation.design import FOLDS, answers_in_sequence
from biasengine.evaluation.items import ItemsLike, items_of
from biasengine.evaluation.ratings import Ratings
from biasengine.language import spaces
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.model.fitted import Fitted
from biasengine.model.model import all_cores
from biasengine.plan.compile import named_by
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task
from biasengine.searching.strategies import Budget

_PLANS_LISTED = 10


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
        The best few ways to settle the space's other choices, each as a plan with its optimistic r.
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

    def to_json(self) -> dict[str, Any]:
        """What `biasengine search --ratings --json` writes."""
        fitted = {key: value for key, value in self.fitted.to_json().items() if key != "expression"}
        return {
            "best": self.best,
            "parameters": [vars(parameter) for parameter in self.parameters],
            "held_out": self.held_out and self.held_out.overall.to_json(),
            **fitted,
            "results": [{"expression": plan, "pearson": r} for plan, r in self.ranking],
            "chosen": list(self.chosen),
            "evaluated": self.evaluated,
            "cases": self.training_cases,
            "space": self.space,
        }


def _distinct_problems(items: CaseBase, task: Task) -> tuple[CaseBase, Ints]:
    """The cases to answer, and each item's place among them: the forms of a lemma need one answer."""
    if items.batch.refers or answers_in_sequence(task):  # more than the features may count
        return items.unsolved(), np.arange(len(items))
    _, firsts, places = np.unique(items.batch.fingerprint, return_index=True, return_inverse=True)
    return items.take(firsts).unsolved(), places


def search_ratings(
    cases: Cases,
    items: ItemsLike,
    space: str | Node | None,
    *,
    by: str | None = None,
    budget: int | str | None = None,
    folds: int = FOLDS,
    nested: bool = True,
    seed: int = 0,
    jobs: int | None = None,
    registry: Registry | None = None,
) -> RatingSearch:
    """Fit a space to people's ratings by Pearson's r, as `biasengine search --ratings` does.

    Parameters
    ----------
    cases
        The cases that each plan is fitted on.
    items, by
        As for `rate`. The items need a column `rating`.
    space
        An expression with choices and continuous ranges.
    budget
        A number of plans, or a time such as "30s", after which no more of the space's choices are tried.
        The ranges of those that were tried are always fitted to the end.
    folds, nested
        Whether to repeat the search without each of so many folds of lemmas, for a held-out correlation.
    seed, jobs, registry
        As for `Model`.

    Returns
    -------
    RatingSearch
        With `best`, `parameters` and `held_out`.
    """
    registry, limit = registry or Registry.installed(), Budget.of(budget)
    cases = as_cases(cases, registry=registry)
    if space is None:
        hint = "Give one, such as: r2l | decay({0.1..3.0}) -> gcm(sensitivity={1.0..30.0})"
        raise InputError("a search by ratings needs a space", hint)
    task = Reader(registry, {}, cases.provenance.options, cases.provenance.task_state).task
    tree = parse(space, named_by(task, cases)) if isinstance(space, str) else space
    read = items_of(items, cases, registry, by)
    training = TrainingSet(cases, seed, task)
    (problems, places), remembered = _distinct_problems(read.cases, task), dict[Plan, Floats]()

    def score(plan: Plan) -> Floats:
        if plan not in remembered:
            fitted = Fitted.on(training, plan, task, jobs or all_cores())
            remembered[plan] = read.scores(fitted.predict(problems).take(places))
            advance(1)
        return remembered[plan]

    from biasengine.searching.rating_fit import RatingFitter, range_names  # SciPy is slow to import

    fitter = RatingFitter(read, score)
    with working("Searching") as advance:
        fitter.sample(tree, registry, limit, seed)
        family, point = fitter.best()
        diagnose(best := family.plan(point), training)
        ranking = fitter.ranking()[:_PLANS_LISTED]
        chosen, held_out = fitter.held_out(folds, seed) if nested else ([], None)
        ends = fitter.intervals(family, point)
    parameters = [
        FittedParameter(
            name, own.at(share).value, (own.at(low).value, own.at(high).value), (own.low, own.high)
        )
        for name, own, share, (low, high) in zip(
            range_names(family.tree), spaces.intervals(family.tree), point.tolist(), ends, strict=True
        )
    ]
    return RatingSearch(
        show(tree),
        Ratings(str(best), read, score(best), by),
        parameters,
        [(str(plan), r) for plan, r in ranking],
        None if held_out is None else Ratings("(held out)", read, held_out, by),
        [str(plan) for plan in chosen],
        len(remembered),
        len(cases),
    )
