"""What a search by ratings found, and the folds of lemmas that give its held-out figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats
from biasengine.core.display import Displayed
from biasengine.core.errors import InputError, notice
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.folds import deal
from biasengine.evaluation.items import Items
from biasengine.evaluation.ratings import Ratings
from biasengine.language.print import show
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import standardised
from biasengine.searching.strategies import SearchRun

if TYPE_CHECKING:
    from biasengine.searching.fitting import FittedParameter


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
    parameters: Sequence["FittedParameter"]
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


def fit_ratings(runs: list[SearchRun], experiment: Experiment, items: Items, by: str | None) -> RatingSearch:
    """Fit the ranges that the `runs` have sampled, and gather the result."""
    from biasengine.searching.fitting import fits, parameters

    (whole, *inner), known = runs, items.known_ratings()[0]
    space, cache = whole.space, whole.cache
    measures = experiment.scores.reported([cache.objective])
    tried = {plan for plan, _ in (*cache.scores, *cache.errors)}
    if any(space.plan(point) not in tried for point in space.drawn(whole.seed)):
        notice("the budget ran out before every choice was tried")
    if error := next(iter(cache.errors.values()), None):
        notice(f"some plans are passed over: {error.message}")

    def scores(plan: Plan) -> Floats:
        return whole.outcomes(plan)[0].unpacked_marks()[:, 0].copy()

    ranking = fits(whole)
    experiment.diagnose([best := ranking[0].plan])
    chosen, held_out = [fits(run)[0].plan for run in inner], np.zeros(len(items))
    for run, plan in zip(inner, chosen, strict=True):
        # Plans give scores of different spread, so each plan's are standardised, which uses no rating.
        held_out = np.where(known != run.among, standardised(scores(plan)), held_out)
    return RatingSearch(
        show(space.tree),
        Ratings(str(best), items, scores(best), measures, by),
        parameters(ranking[0], space, items.groups[known]),
        [(str(fit.plan), float(np.nan_to_num(whole.value(fit.plan)))) for fit in ranking],
        cache.objective.key,
        Ratings("(held out)", items, held_out, measures, by) if inner else None,
        [str(plan) for plan in chosen],
        len(cache.scores),
        len(experiment.training),
    )
