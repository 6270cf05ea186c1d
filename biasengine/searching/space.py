"""The plans of a search space."""

import functools
import itertools
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from biasengine.cases.arrays import Floats
from biasengine.core import limits
from biasengine.language.nodes import Interval, Node
from biasengine.language.spaces import Grid, intervals, refuse_outsize, settle_intervals
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan
from biasengine.plugin.hooks import PHASES
from biasengine.plugin.parameters import REQUIRED
from biasengine.plugin.registry import Registry

_LOOKED_THROUGH = 5000


def grid_of(tree: Node, registry: Registry, keep_ranges: bool = False) -> Grid:
    """The ways to settle the choices of `tree`. A bias is left out with the last argument that it needs."""
    offers = [o for o in registry.offers(*PHASES) if any(p.default is REQUIRED for p in o.parameters)]
    return Grid(tree, {name for o in offers for name in (o.name, o.qualified)}, keep_ranges)


class Space:
    """Plans are compiled when they are asked for, and known by their keys.

    A point settles every choice. If the space is to `keep_ranges`, it leaves the continuous ones open, and
    a plan then takes a share from 0 to 1 for each.
    """

    def __init__(self, tree: Node, registry: Registry, *, keep_ranges: bool = False) -> None:
        self.grid = grid_of(tree, registry, keep_ranges)
        self.tree, self.registry, self.keeps_ranges = tree, registry, keep_ranges
        refuse_outsize(tree, self.grid.breadth)
        self.by_key: dict[str, Plan] = {}
        self.by_point: defaultdict[int, dict[tuple[float, ...], Plan]] = defaultdict(dict)
        """The plans that were asked for, by their point and their shares."""
        self.nearest = functools.cache(self._nearest)
        self.covering = [self.plan(point) for point in self.grid.covering()]
        """Plans that between them use every option, so that a mistake in any is found at once."""

    def ranges(self, point: int) -> list[Interval]:
        """The continuous ranges that a point leaves open."""
        return list(intervals(self.grid.tree(point))) if self.keeps_ranges else []

    def plan(self, point: int, shares: Floats | None = None) -> Plan:
        """The plan at a point; by default, in the middle of any ranges."""
        key = (0.5,) * len(self.ranges(point)) if shares is None else tuple(shares.tolist())
        if key not in self.by_point[point]:
            self.by_point[point][key] = self.admit(self.compiled(point, key))
        return self.by_point[point][key]

    def compiled(self, point: int, shares: Sequence[float]) -> Plan:
        """The same, compiled afresh and not remembered."""
        tree = self.grid.tree(point)
        return compile_plan(settle_intervals(tree, shares) if shares else tree, self.registry, quiet=True)

    def admit(self, plan: Plan) -> Plan:
        return self.by_key.setdefault(plan.key, plan)

    def drawn(self, seed: int) -> Iterator[int]:
        """The points in a random order; of a grid past the limit, as many as the limit."""
        generator, size = random.Random(f"plans {seed}"), self.grid.size
        if size <= limits.PLANS_IN_A_SPACE:
            return iter(generator.sample(range(size), size))
        return (generator.randrange(size) for _ in range(limits.PLANS_IN_A_SPACE))

    def _nearest(self, plan: Plan) -> int:
        """The point of `plan`; or, if the space lacks it, a point whose plan is written much like it."""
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
    written = [stage.key for stage in (*plan.relabel, *plan.discard, plan.learner, *plan.answer_stages)]
    written += (term.show(qualified=True) for term in plan.weight)
    words: Counter[str] = Counter()
    for text in written:
        name, *rest = re.split(r"[(),*\s]+", text)
        words.update([name, name, *(f"{name} {word}" for word in rest if word)])
    return words
