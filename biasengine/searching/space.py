"""The plans of a search space."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Iterator

from biasengine.core import limits
from biasengine.language.nodes import Node
from biasengine.language.spaces import Grid, refuse_outsize
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan
from biasengine.plugin.hooks import PHASES
from biasengine.plugin.parameters import REQUIRED
from biasengine.plugin.registry import Registry

_LOOKED_THROUGH = 5000


def grid_of(tree: Node, registry: Registry, *, keep_intervals: bool = False) -> Grid:
    """The grid of a space, in which a bias is left out with the last argument that it needs."""
    offers = [o for o in registry.offers(*PHASES) if any(p.default is REQUIRED for p in o.parameters)]
    return Grid(tree, {name for offer in offers for name in (offer.name, offer.qualified)}, keep_intervals)


def drawn_points(grid: Grid, seed: int) -> Iterator[int]:
    """A grid's points in a random order; of a grid past the limit, as many as the limit."""
    generator = random.Random(f"plans {seed}")
    if grid.size <= limits.PLANS_IN_A_SPACE:
        return iter(generator.sample(range(grid.size), grid.size))
    return (generator.randrange(grid.size) for _ in range(limits.PLANS_IN_A_SPACE))


class Space:
    """Plans are compiled when they are asked for, and known by their keys."""

    def __init__(self, tree: Node, registry: Registry) -> None:
        self.grid = grid_of(tree, registry)
        self.tree, self.registry = tree, registry
        refuse_outsize(tree, self.grid.breadth)
        self.by_key: dict[str, Plan] = {}
        self._by_point: dict[int, Plan] = {}
        self._nearest: dict[Plan, int] = {}
        self.covering = [self.plan(point) for point in self.grid.covering()]
        """Plans that between them use every option, so that a mistake in any is found at once."""

    def plan(self, point: int) -> Plan:
        if point not in self._by_point:
            self._by_point[point] = self.admit(compile_plan(self.grid.tree(point), self.registry, quiet=True))
        return self._by_point[point]

    def admit(self, plan: Plan) -> Plan:
        return self.by_key.setdefault(plan.key, plan)

    def drawn(self, seed: int) -> Iterator[int]:
        """The points in a random order."""
        return drawn_points(self.grid, seed)

    def nearest(self, plan: Plan) -> int:
        """The point of `plan`; or, if the space lacks it, a point whose plan is written much like it."""
        if plan not in self._nearest:
            self._nearest[plan] = self._find(plan)
        return self._nearest[plan]

    def _find(self, plan: Plan) -> int:
        wanted = _words(plan)

        def gap(point: int) -> int:
            words = _words(self.plan(point))
            return (words - wanted).total() + (wanted - words).total()

        point = min([0, *self.grid.covering()], key=gap)
        while (nearer := min([point, *itertools.chain(*self.grid.lines(point))], key=gap)) != point:
            point = nearer
        if self.plan(point) != plan and self.grid.size <= _LOOKED_THROUGH:
            return next((other for other in range(self.grid.size) if self.plan(other) == plan), point)
        return point


def _words(plan: Plan) -> Counter[str]:
    """A plan's stages, and each of their arguments and factors under the stage's name."""
    written = [stage.key for stage in (*plan.relabel, *plan.discard, plan.learner)]
    written += (term.show(qualified=True) for term in plan.weight)
    words: Counter[str] = Counter()
    for text in written:
        name, *rest = re.split(r"[(),*\s]+", text)
        words.update([name, name, *(f"{name} {word}" for word in rest if word)])
    return words
