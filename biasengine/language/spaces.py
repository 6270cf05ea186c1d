"""Search spaces: the plans that an expression with choices stands for."""

import bisect
import itertools
import math
from collections.abc import Container, Iterator
from dataclasses import replace

from biasengine.core import limits
from biasengine.core.errors import ExpressionError
from biasengine.language import nodes
from biasengine.language.nodes import Node


def first_choice(tree: Node) -> Node | None:
    """The first part of `tree` that makes it a space rather than a plan."""
    kinds = (nodes.Choice, nodes.Range, nodes.Maybe)
    return next((node for node, _ in tree.walk() if isinstance(node, kinds)), None)


class Grid:
    """The ways to settle the choices of a tree, numbered in written order. Some may come to the same plan.

    Leaving a part out comes before keeping it. Nothing is listed, so a grid may be very large.
    A call of one of the `needy` names is left out with its last argument.
    """

    def __init__(self, node: Node | None, needy: Container[str] = ()) -> None:
        self.node, self._needy = node, isinstance(node, nodes.Call) and node.name in needy
        self.parts = [Grid(part, needy) for part in node.parts] if node else []
        if isinstance(node, nodes.Maybe):
            self.parts.insert(0, Grid(None))
        sizes = [part.size for part in self.parts]
        self.size: int
        self.breadth: int
        """How many ways it takes to use every option once."""
        if isinstance(node, nodes.Range):
            self.size = self.breadth = node.last - node.first + 1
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
        if self._chooses:
            branch, start = self._branch(point)
            return branch._settle(point - start)
        if self.node is None or not self.parts:
            return self.node
        parts = tuple(part._settle(own) for part, own, _ in self._digits(point))
        return None if self._needy and not any(parts) else assemble(self.node, parts)

    def lines(self, point: int) -> list[list[int]]:
        """For each choice that is open at `point`, the points that differ from it in that choice alone.

        Another option is entered at its first point and at those next to it, so that a part which
        helps only with the right number, as in `subject*{1,5}?`, is not missed.
        """
        if isinstance(self.node, nodes.Range):
            found = [[other for other in range(self.size) if other != point]]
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
        if self._chooses:
            branches = zip(self.parts, self._starts, strict=True)
            return [start + point for part, start in branches for point in part.covering()]
        points = [0] * self.breadth
        for part, _, step in self._digits(0):
            for place, own in enumerate(part.covering()):
                points[place] += own * step
        return points


def refuse_outsize(space: Node, plans: int, hint: str = "") -> None:
    if plans > limits.PLANS_IN_A_SPACE:
        raise ExpressionError(
            f"this space has more plans than the limit of {limits.PLANS_IN_A_SPACE:,}",
            hint or "Narrow a range, or search one part at a time.",
            span=space.span,
        )


def count(space: Node) -> int:
    return Grid(space).size


def expand(space: Node) -> list[Node]:
    """Each way to settle every choice."""
    grid = Grid(space)
    refuse_outsize(space, grid.size)
    return [grid.tree(point) for point in range(grid.size)]


def assemble(node: Node, parts: tuple[Node | None, ...]) -> Node | None:
    """`node` with settled parts, None for those left out; or None if nothing of it is left."""
    if isinstance(node, nodes.Arrow):
        parts = (parts[0] or nodes.Stages(span=node.span), *parts[1:])
    kept = tuple(part for part in parts if part is not None)
    if len(kept) < len(parts) and isinstance(node, nodes.Product | nodes.Keyword | nodes.Sum | nodes.Stages):
        if all(isinstance(part, nodes.Number) for part in kept):
            return None
        if len(kept) == 1:
            return kept[0]
    return replace(node, parts=kept)
