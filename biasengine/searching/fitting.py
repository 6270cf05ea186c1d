"""The strategy that fits continuous ranges: it samples each evenly, and refines the best samples."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.core.errors import ExpressionError, notice
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.items import Items
from biasengine.evaluation.ratings import Ratings
from biasengine.evaluation.scores import loss_of
from biasengine.language import nodes
from biasengine.language.nodes import Node
from biasengine.language.print import show
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import standardised
from biasengine.searching.parameters import Regression, sample_points
from biasengine.searching.rating_search import FittedParameter, RatingSearch
from biasengine.searching.space import Space
from biasengine.searching.strategies import Budget, Round, SearchRun

_FINALISTS = 3
"""For how many of the space's points the ranges are fitted closely."""
_MOST_RANGES = 12


def check_ranges(space: Space) -> None:
    """Refuse at once too many ranges, or one with an end that its parameter cannot take."""
    for point in space.grid.covering():
        if len(ranges := space.ranges(point)) > _MOST_RANGES:
            message = f"a plan can be fitted to ratings in at most {_MOST_RANGES} continuous ranges"
            raise ExpressionError(message, "Give the others a fixed value.", span=ranges[_MOST_RANGES].span)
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
    """A plan; the point of the space and the shares of its ranges that give it; and how they were fitted."""

    plan: Plan
    point: int
    shares: Floats
    regression: Regression


def _fits(run: SearchRun) -> list[Fit]:
    """The best plan at each point that was sampled, the best first."""
    space, objective = run.space, run.cache.objective

    def best_sample(point: int) -> Fit:
        def scored(shares: Floats) -> Plan:
            if error := run.cache.error(plan := space.plan(point, shares), run.trials):
                raise error
            return plan

        def residuals(shares: Floats) -> Floats:
            marks = run.marks(scored(shares))
            with objective.offer.guard():
                found = objective.residuals(*marks.T)
            return np.zeros(0) if found is None else found

        regression = Regression(lambda shares: loss_of(objective, run.value(scored(shares))), residuals)
        shares = min(sample_points(len(space.ranges(point))), key=regression.loss)
        return Fit(scored(shares), point, shares, regression)

    # If time ran out before any point was sampled in full, the start's is finished now.
    points = run.sampled or [next(p for p in space.drawn(run.seed) if space.plan(p) == run.start)]
    found = sorted(map(best_sample, points), key=lambda fit: run.rank_key(fit.plan))
    for place, fit in enumerate(found[:_FINALISTS]):
        shares = fit.regression.best_near(fit.shares)
        found[place] = fit._replace(plan=space.plan(fit.point, shares), shares=shares)
    return sorted(found, key=lambda fit: run.rank_key(fit.plan))


def fit_ratings(runs: list[SearchRun], experiment: Experiment, items: Items, by: str | None) -> RatingSearch:
    """Fit the ranges that the `runs` have sampled, and gather the result."""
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

    ranking = _fits(whole)
    experiment.diagnose([best := ranking[0].plan])
    chosen, held_out = [_fits(run)[0].plan for run in inner], np.zeros(len(items))
    for run, plan in zip(inner, chosen, strict=True):
        # Plans give scores of different spread, so each plan's are standardised, which uses no rating.
        held_out = np.where(known != run.among, standardised(scores(plan)), held_out)
    return RatingSearch(
        show(space.tree),
        Ratings(str(best), items, scores(best), measures, by),
        _parameters(ranking[0], space, items.groups[known]),
        [(str(fit.plan), float(np.nan_to_num(whole.value(fit.plan)))) for fit in ranking],
        cache.objective.key,
        Ratings("(held out)", items, held_out, measures, by) if inner else None,
        [str(plan) for plan in chosen],
        len(cache.scores),
        len(experiment.training),
    )


def _parameters(fit: Fit, space: Space, groups: Ints) -> list[FittedParameter]:
    """The number in each range of a plan, with an interval that allows for the cases' `groups`."""
    ends = fit.regression.intervals(fit.shares, groups, np.array(list(space.by_point[fit.point])))
    names, ranges = _range_names(space.grid.tree(fit.point)), space.ranges(fit.point)
    found = []
    for name, own, share, (low, high) in zip(names, ranges, fit.shares.tolist(), ends, strict=True):
        interval = own.at(low).value, own.at(high).value
        found.append(FittedParameter(name, own.at(share).value, interval, (own.low, own.high)))
    return found


def _range_names(node: Node, name: str = "") -> Iterator[str]:
    """A name for each continuous range under `node`: `decay`, `gcm.sensitivity`, or `subject.factor`."""
    match node:
        case nodes.Interval():
            yield name
        case nodes.Call():
            name = node.name
        case nodes.Keyword():
            name = f"{name}.{node.name}"
        case nodes.Product():
            scaled = (part.name for part, _ in node.walk() if isinstance(part, nodes.Call))
            name = f"{next(scaled, '')}.factor"
    yield from itertools.chain.from_iterable(_range_names(part, name) for part in node.parts)
