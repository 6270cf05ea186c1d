"""The strategy that fits continuous ranges: it samples each evenly, and refines the best samples."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.core.errors import ExpressionError, notice
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.options import SearchOptions
from biasengine.evaluation.people.goodness import goodness
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.ratings import Ratings, null_ratings
from biasengine.language.print import show
from biasengine.plan.plan import Plan
from biasengine.plan.weigh import Weigher
from biasengine.plugin.scores import standardised
from biasengine.searching.parameters import MOST_PARAMETERS, sample_points
from biasengine.searching.ranges import bias_shares, range_names
from biasengine.searching.rating_search import FittedParameter, FittedPlan, PersonFit, RatingSearch
from biasengine.searching.response_fit import ResponseFit
from biasengine.searching.space import Space
from biasengine.searching.strategies import Budget, Round, SearchRun

_FINALISTS = 5
"""For how many of the space's points the ranges are fitted beyond their samples."""
_MOST_FEATURES_SHOWN = 8


def check_ranges(space: Space) -> None:
    """Refuse at once too many ranges, or one with an end that its parameter cannot take."""
    for point in space.grid.covering():
        if len(ranges := space.ranges(point)) > MOST_PARAMETERS:
            message = f"a plan can be fitted to people in at most {MOST_PARAMETERS} continuous ranges"
            raise ExpressionError(
                message, "Give the others a fixed value.", span=ranges[MOST_PARAMETERS].span
            )
        for end in 0.0, 1.0:
            space.compiled(point, [end] * len(ranges))


def sample_ranges(run: SearchRun) -> Iterator[Round]:
    """Score a few plans at each point of the space, in a random order, until the budget is spent."""
    space, scored = run.space, set[Plan]()

    def samples(point: int) -> list[Plan]:
        return [space.plan(point, shares) for shares in sample_points(len(space.ranges(point)))]

    if run.budget == Budget():  # all at once, so that workers can share them
        yield Round([plan for point in space.drawn(run.seed) for plan in samples(point)], run.folds)
    for point in itertools.takewhile(lambda _: len(scored) < run.budget.plans, space.drawn(run.seed)):
        yield Round(plans := samples(point), run.folds)
        # Another way to settle the choices may have come to the same plans.
        if run.unsuited.isdisjoint(plans) and not scored.issuperset(plans):
            run.sampled.append(point)
            scored.update(plans)


class Fit(NamedTuple):
    """A plan, with the point of the space and the shares of its ranges that give it."""

    plan: Plan
    point: int
    shares: Floats


class _Fitter:
    """Fits the ranges to the responses that one run sees; `closely`, where the parameters are to be shown."""

    def __init__(self, run: SearchRun, responses: Responses, *, closely: bool) -> None:
        self.run, self.responses, self.closely = run, responses, closely
        self.at = functools.cache(self._refined)
        """The best fit at a point of the space."""
        self._regression = functools.lru_cache(_FINALISTS)(self._new_regression)

    def _plan(self, point: int, shares: Floats) -> Plan:
        if error := self.run.cache.error(plan := self.run.space.plan(point, shares), self.run.trials):
            raise error
        return plan

    def scores(self, plan: Plan) -> Floats:
        """A plan's score for every item, whether or not this run sees its responses."""
        return self.run.outcomes(plan)[0].unpacked_marks()[:, 0].copy()

    def _new_regression(self, point: int) -> ResponseFit:
        return ResponseFit(
            lambda shares: self.scores(self._plan(point, shares)), self.responses, self.run.cache.objective
        )

    def _sampled(self, point: int) -> Fit:
        shares = min(sample_points(len(self.run.space.ranges(point))), key=self._regression(point).loss)
        return Fit(self._plan(point, shares), point, shares)

    def _refined(self, point: int) -> Fit:
        shares = self._regression(point).best_near(self._sampled(point).shares, closely=self.closely)
        return Fit(self._plan(point, shares), point, shares)

    @functools.cached_property
    def ranking(self) -> list[Fit]:
        """The best plan at each point that was sampled, the best first."""
        run, space = self.run, self.run.space
        # If time ran out before any point was sampled in full, the start's is finished now.
        points = run.sampled or [next(p for p in space.drawn(run.seed) if space.plan(p) == run.start)]
        found = sorted(map(self._sampled, points), key=lambda fit: run.rank_key(fit.plan))
        found[:_FINALISTS] = [self.at(fit.point) for fit in found[:_FINALISTS]]
        return sorted(found, key=lambda fit: run.rank_key(fit.plan))

    def parameters(self, fit: Fit) -> list[FittedParameter]:
        """The number in each range of a plan, with an interval that allows for items and people."""
        space, intervals = self.run.space, self._regression(fit.point).intervals(fit.shares)
        names, found = range_names(space.grid.tree(fit.point), space.registry), []
        for name, own, share, ends in zip(
            names, space.ranges(fit.point), fit.shares.tolist(), intervals, strict=True
        ):
            value, low, high = (own.at(each).value for each in (share, *ends))
            found.append(FittedParameter(name, value, (low, high), (own.low, own.high)))
        return found

    def of_person(self) -> PersonFit:
        """The best plan, where the run sees one person's responses."""
        best = self.ranking[0]
        predicted = self.responses.predicted(self.scores(best.plan))
        return PersonFit(
            str(best.plan), self.parameters(best), goodness(self.responses, predicted, len(best.shares))
        )


def fit_responses(runs: list[SearchRun], experiment: Experiment, options: SearchOptions) -> RatingSearch:
    """Fit the ranges that the `runs` have sampled, and gather the result."""
    whole, *others = (
        _Fitter(run, run.responses, closely=run is runs[0] or bool(options.each))
        for run in runs
        if run.responses
    )
    space, cache, responses = whole.run.space, whole.run.cache, whole.responses
    folds, people = ([], others) if options.each else (others, [])
    measures = experiment.scores.reported([cache.objective])
    tried = {plan for plan, _ in (*cache.scores, *cache.errors)}
    if any(space.plan(point) not in tried for point in space.drawn(options.seed)):
        notice("the budget ran out before every choice was tried")
    if error := next(iter(cache.errors.values()), None):
        notice(f"some plans are passed over: {error.message}")

    def both_ways(fit: Fit) -> FittedPlan:
        fitted = Ratings(
            str(fit.plan), responses, whole.scores(fit.plan), measures, options.by, len(fit.shares)
        )
        fitted.tell_of_impossible_answers()
        return FittedPlan(fitted, _held_out(fitted, folds, [fold.at(fit.point) for fold in folds]))

    experiment.diagnose([(best := whole.ranking[0]).plan])
    plans, chosen = [*map(both_ways, whole.ranking[:_FINALISTS])], [fold.ranking[0] for fold in folds]
    null, parameters = null_ratings(responses, measures), whole.parameters(best)
    guessed = _by_fold(folds, [fold.responses.null() for fold in folds])
    participants = {responses.people[each.responses.rows.person[0]]: each.of_person() for each in people}
    return RatingSearch(
        show(space.tree),
        plans[0].fitted,
        parameters,
        [(str(fit.plan), float(np.nan_to_num(whole.run.value(fit.plan)))) for fit in whole.ranking],
        cache.objective.key,
        _held_out(replace(plans[0].fitted, expression="(held out)"), folds, chosen),
        [str(fit.plan) for fit in chosen],
        len(cache.scores),
        len(experiment.training),
        plans,
        FittedPlan(null, replace(null, scores=guessed, predictions=guessed, free=None) if folds else None),
        _attention(best.plan, experiment),
        bias_shares(best.plan),
        participants,
    )


def _by_fold(folds: Sequence[_Fitter], values: Sequence[Floats]) -> Floats:
    """For each item, its value from the fold that saw none of its responses."""
    unseen = np.argmax([fold.responses.sizes == 0 for fold in folds], axis=0) if folds else None
    return np.zeros(0) if unseen is None else np.asarray(np.array(values)[unseen, np.arange(len(unseen))])


def _held_out(fitted: Ratings, folds: Sequence[_Fitter], fits: Sequence[Fit]) -> Ratings | None:
    """Each item as it is scored by the one of `fits` that was made without it."""
    if not folds:
        return None
    scores = [fold.scores(fit.plan) for fold, fit in zip(folds, fits, strict=True)]
    predicted = [fold.responses.predicted(own) for fold, own in zip(folds, scores, strict=True)]
    if fitted.items.kind == "ratings":  # plans give scores of different spread; evening it uses no rating
        scores = [standardised(own) for own in scores]
    return replace(fitted, scores=_by_fold(folds, scores), predictions=_by_fold(folds, predicted), free=None)


def _attention(plan: Plan, experiment: Experiment) -> dict[str, float]:
    """Each feature's share of the weight, where a few features have unequal weights that all cases share."""
    stored = experiment.whole.stored(plan := experiment.whole.settled(plan))
    if len(stored.rows.names) > _MOST_FEATURES_SHOWN:
        return {}
    weights = Weigher.fit(plan, stored)(stored.rows)
    if (weights != weights[0]).any() or not np.ptp(weights[0]):
        return {}
    return dict(zip(stored.rows.names, (weights[0] / weights[0].sum()).tolist(), strict=True))
