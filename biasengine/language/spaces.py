"""Search spaces: the plans that an expression with choices stands for."""

import bisect
import itertools
import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from biasengine.core import limits
from biasengine.core.errors import ExpressionError
from biasengine.language import nodes
from biasengine.language.nodes import Node

_STEPS = 256
"""Into how many steps a grid divides a continuous range."""
_LANDMARKS = (_STEPS // 2, 0, _STEPS, _STEPS // 4, 3 * _STEPS // 4)
_MOVES = (-32, -8, -2, -1, 1, 2, 8, 32)


def first_choice(tree: Node) -> Node | None:
    """The first part of `tree` that makes it a space rather than a plan."""
    kinds = (nodes.Choice, nodes.Range, nodes.Interval, nodes.Maybe)
    return next((node for node, _ in tree.walk() if isinstance(node, kinds)), None)


def intervals(tree: Node) -> list[nodes.Interval]:
    """The continuous ranges in `tree`, in written order."""
    return [node for node, _ in tree.walk() if isinstance(node, nodes.Interval)]


def settle_intervals(tree: Node, shares: Iterable[float]) -> Node:
    """`tree` with a number for each continuous range: so far through it as its share says, from 0 to 1."""
    waiting = iter(shares)

    def settle(node: Node) -> Node:
        return node.at(next(waiting)) if isinstance(node, nodes.Interval) else node.map(settle)

    return settle(tree)


def _step_of(point: int) -> int:
    """A continuous range's points start at its middle, so that a search does, and wrap round."""
    return (point + _STEPS // 2) % (_STEPS + 1)


def _point_of(step: int) -> int:
    return (step - _STEPS // 2) % (_STEPS + 1)


class Grid:
    """The ways to settle the choices of a tree, numbered in written order. Some may come to the same plan.

    Leaving a part out comes before keeping it. Nothing is listed, so a grid may be very large.

    Parameters
    ----------
    node
        The space; None for a part that is left out.
    needs_argument
        The biases that are left out when their last argument is.
    keep_intervals
        Whether continuous ranges stay as they are. Otherwise each is a choice among 257 numbers.
    """

    def __init__(
        self, node: Node | None, needs_argument: Container[str] = (), keep_intervals: bool = False
    ) -> None:
        self.node, self._needs_argument = node, isinstance(node, nodes.Call) and node.name in needs_argument
        self._interval = node if isinstance(node, nodes.Interval) and not keep_intervals else None
        self.parts = [Grid(part, needs_argument, keep_intervals) for part in node.parts] if node else []
        if isinstance(node, nodes.Maybe):
            self.parts.insert(0, Grid(None))
        sizes = [part.size for part in self.parts]
        self.size: int
        self.breadth: int
        """How many ways it takes to use every option once."""
        if isinstance(node, nodes.Range):
            self.size = self.breadth = node.last - node.first + 1
        elif self._interval:
            self.size, self.breadth = _STEPS + 1, len(_LANDMARKS)
        elif self._chooses:
            *self._starts, self.size = itertools.accumulate(sizes, initial=0)
            self.breadth = sum(part.breadth for part in self.parts)
        else:
            self.size = math.prod(sizes)
            self.breadth = max((part.breadth for part in self.parts), default=1)

    @property
    def _chooses(self) -> bool:
        return isinstance(self.node, nodes.Choice | nodes.Maybe)

    def _branch(self, point: int) -> tuple["Grid", int]:
        """The option that a choice takes at `point`, and that option's first point."""
        taken = bisect.bisect_right(self._starts, point) - 1
        return self.parts[taken], self._starts[taken]

    def _digits(self, point: int) -> Iterator[tuple["Grid", int, int]]:
        """Each part, its own point, and what one step of that adds to `point`."""
        step = self.size
        for part in self.parts:
            step //= part.size
            yield part, point // step % part.size, step

    def tree(self, point: int) -> Node:
        """The expression at `point`."""
        return self._settle(point) or nodes.Stages(span=self.node.span if self.node else None)

    def _settle(self, point: int) -> Node | None:
        if isinstance(self.node, nodes.Range):
            return nodes.Number(written=str(self.node.first + point), span=self.node.span)
        if self._interval:
            return self._interval.at(_step_of(point) / _STEPS)
        if self._chooses:
            branch, start = self._branch(point)
            return branch._settle(point - start)
        if self.node is None or not self.parts:
            return self.node
        parts = tuple(part._settle(own) for part, own, _ in self._digits(point))
        return None if self._needs_argument and not any(parts) else assemble(self.node, parts)

    def lines(self, point: int) -> list[list[int]]:
        """For each choice that is open at `point`, the points that differ from it in that choice alone.

        Another option is entered at its first point and at those next to it, so that a part which
        helps only with the right number, as in `subject*{1,5}?`, is not missed. A continuous range
        offers a few numbers from all over it, and long and short moves from the present one.
        """
        if isinstance(self.node, nodes.Range):
            found = [[other for other in range(self.size) if other != point]]
        elif self._interval:
            steps = dict.fromkeys([*_LANDMARKS, *(_step_of(point) + move for move in _MOVES)])
            found = [[_point_of(step) for step in steps if 0 <= step <= _STEPS and step != _step_of(point)]]
        elif self._chooses:
            branch, start = self._branch(point)
            found = [[start + other for other in line] for line in branch.lines(point - start)]
            found.append(
                [
                    first + entry
                    for part, first in zip(self.parts, self._starts, strict=True)
                    if part is not branch
                    for entry in itertools.chain([0], *part.lines(0))
                ]
            )
        else:
            found = [
                [point + (other - own) * step for other in line]
                for part, own, step in self._digits(point)
                for line in part.lines(own)
            ]
        return [line for line in found if line]

    def covering(self) -> list[int]:
        """A few points that between them use every option."""
        if isinstance(self.node, nodes.Range):
            return list(range(self.size))
        if self._interval:
            return [_point_of(step) for step in _LANDMARKS]
        if self._chooses:
            branches = zip(self.parts, self._starts, strict=True)
            return [start + point for part, start in branches for point in part.covering()]
        points = [0] * self.breadth
        for part, _, step in self._digits(0):
            for place, own in enumerate(part.covering()):
                points[place] += own * step
        return points


def refuse_outsize(space: Node, plans: int, hint: str = "") -> None:
    """Raise an error if so many `plans` are more than a space may have."""
    if plans > limits.PLANS_IN_A_SPACE:
        raise ExpressionError(
            f"this space has more plans than the limit of {limits.PLANS_IN_A_SPACE:,}",
            hint or "Narrow a range, or search one part at a time.",
            span=space.span,
        )


def assemble(node: Node, parts: tuple[Node | None, ...]) -> Node | None:
    """`node` with settled parts, None for those left out; or None if nothing of it is left."""
    if isinstance(node, nodes.Arrow):
        parts = (parts[0] or nodes.Stages(span=node.span), *parts[1:])
    kept = tuple(part for part in parts if part is not None)
    joins = nodes.Product | nodes.Keyword | nodes.Sum | nodes.Stages | nodes.Operation
    if len(kept) < len(parts) and isinstance(node, joins):
        if not kept or (isinstance(node, nodes.Product) and all(isinstance(p, nodes.Number) for p in kept)):
            return None
        if isinstance(node, nodes.Operation) and node.operator not in ("and", "or"):
            return parts[0] if node.operator in ("-", "/", "**") else None
        if len(kept) == 1:
            return kept[0]
    return replace(node, parts=kept)
