"""The work of a search by ratings: scoring a space's plans, and choosing among them on some of the items."""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from biasengine.cases.arrays import Bools, Floats
from biasengine.core.errors import ExpressionError, InputError, notice
from biasengine.evaluation.correlation import standardised
from biasengine.evaluation.folds import deal
from biasengine.evaluation.items import Items
from biasengine.language import nodes, spaces
from biasengine.language.nodes import Node
from biasengine.plan.compile import compile_plan
from biasengine.plan.needs import UnmetNeedError
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry
from biasengine.searching.parameters import Regression, sample_points
from biasengine.searching.space import drawn_points, grid_of
from biasengine.searching.strategies import Budget

_FINALISTS = 3
"""For how many families the ranges are fitted closely."""
_MOST_RANGES = 12


@dataclass(eq=False)
class Family:
    """The plans that are left when a space's choices are settled. They differ only in their ranges."""

    tree: Node
    registry: Registry
    tried: dict[tuple[float, ...], Plan] = field(default_factory=dict)

    def plan(self, point: Floats) -> Plan:
        """The plan at a point, which has a share from 0 to 1 for each range."""
        if (shares := tuple(point.tolist())) not in self.tried:
            settled = spaces.settle_intervals(self.tree, shares)
            self.tried[shares] = compile_plan(settled, self.registry, quiet=True)
        return self.tried[shares]

    def samples(self) -> Floats:
        """The points that are scored first, whatever the ratings."""
        return sample_points(len(spaces.intervals(self.tree)))


class RatingFitter:
    """Chooses plans by the ratings of `items`. `score` gives a plan's scores, and remembers them."""

    def __init__(self, items: Items, score: Callable[[Plan], Floats]) -> None:
        self.items, self.score = items, score
        self.known, self.ratings = items.known_ratings()
        self.families: list[Family] = []

    def sample(self, space: Node, registry: Registry, budget: Budget, seed: int) -> None:
        """Score a few plans of each family of `space`, in a random order, until the budget is spent."""
        grid = grid_of(space, registry, keep_intervals=True)
        deadline = time.monotonic() + (budget.seconds or np.inf)
        scored: set[Plan] = set()
        unmet: list[UnmetNeedError] = []
        spaces.refuse_outsize(space, grid.size if budget == Budget() else grid.breadth, "Give a --budget.")
        for point in grid.covering():
            _check_ranges(Family(grid.tree(point), registry))
        for point in drawn_points(grid, seed):
            if self.families and (len(scored) >= budget.plans or time.monotonic() > deadline):
                notice("the budget ran out before every choice was tried")
                break
            family = Family(grid.tree(point), registry)
            plans = set(map(family.plan, family.samples()))
            try:
                for plan in plans:
                    self.score(plan)
            except UnmetNeedError as error:
                unmet.append(error)
            else:
                if not plans <= scored:  # or another way to settle the choices came to the same
                    self.families.append(family)
                scored |= plans
        if not self.families:
            raise unmet[0]
        if unmet:
            notice(f"some plans are passed over: {unmet[0].message}")

    def _regression(self, family: Family, chosen: Bools) -> Regression:
        """`chosen` picks among the rated items."""
        rows = np.flatnonzero(self.known)[chosen]
        return Regression(lambda point: self.score(family.plan(point))[rows], self.ratings[chosen])

    def best(self, chosen: Bools | None = None) -> tuple[Family, Floats]:
        """The best family and point by the `chosen` of the rated items. A tie goes to the shortest plan."""
        chosen = np.ones(len(self.ratings), bool) if chosen is None else chosen
        regressions = {family: self._regression(family, chosen) for family in self.families}

        def rank(entry: tuple[Family, Floats]) -> tuple[float, int, str]:
            family, point = entry
            key = family.plan(point).key
            return -round(regressions[family].correlation(point), 9), len(key), key

        starts = [
            (family, max(family.samples(), key=regressions[family].correlation)) for family in regressions
        ]
        finalists = sorted(starts, key=rank)[:_FINALISTS]
        return min(((family, regressions[family].best_near(start)) for family, start in finalists), key=rank)

    def ranking(self) -> list[tuple[Plan, float]]:
        """Each family's best plan so far, with its correlation over all the items; the best first."""
        bests = []
        for family in self.families:
            regression = self._regression(family, np.ones(len(self.ratings), bool))
            point = max(map(np.array, list(family.tried)), key=regression.correlation)
            bests.append((family.plan(point), regression.correlation(point)))
        return sorted(bests, key=lambda best: (-round(best[1], 9), len(best[0].key), best[0].key))

    def intervals(self, family: Family, best: Floats) -> list[tuple[float, float]]:
        """The 95% interval of each of a family's ranges, as shares of the range."""
        regression = self._regression(family, np.ones(len(self.ratings), bool))
        return regression.intervals(best, self.items.groups[self.known], np.array(list(family.tried)))

    def held_out(self, folds: int, seed: int) -> tuple[list[Plan], Floats]:
        """The plan chosen without each fold of lemmas, and each item's score under its own fold's plan.

        Plans give scores of different spread, so each plan's are standardised, which uses no rating.
        """
        groups = np.unique(self.items.groups[self.known], return_inverse=True)[1]
        if groups.max() < 2:
            hint = "Give more of them, or --no-nested."
            raise InputError(f"a held-out correlation needs three {self.items.unit}s at least", hint)
        fold_of = deal(self.items.cases.take(self.known), groups, folds, seed)
        plans, scores = [], np.zeros(len(self.items))
        for fold in range(int(fold_of.max()) + 1):
            family, point = self.best(fold_of != fold)
            plans.append(family.plan(point))
            rows = np.flatnonzero(self.known)[fold_of == fold]
            scores[rows] = standardised(self.score(plans[-1]))[rows]
        return plans, scores


def _check_ranges(family: Family) -> None:
    """Refuse at once too many ranges, or one with an end that its parameter cannot take."""
    ranges = spaces.intervals(family.tree)
    if len(ranges) > _MOST_RANGES:
        message = f"a plan can be fitted to ratings in at most {_MOST_RANGES} continuous ranges"
        raise ExpressionError(message, "Give the others a fixed value.", span=ranges[_MOST_RANGES].span)
    for end in (0.0, 1.0):
        family.plan(np.full(len(ranges), end))


def range_names(node: Node, name: str = "") -> Iterator[str]:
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
    yield from itertools.chain.from_iterable(range_names(part, name) for part in node.parts)
