"""Search spaces: the plans that an expression with choices stands for."""

import itertools
import math
from dataclasses import replace

from biasengine import limits
from biasengine.errors import ExpressionError
from biasengine.language import nodes
from biasengine.language.nodes import Node


def first_choice(tree: Node) -> Node | None:
    """The first part of `tree` that makes it a space rather than a plan."""
    kinds = (nodes.Choice, nodes.Range, nodes.Maybe)
    return next((node for node, _ in tree.walk() if isinstance(node, kinds)), None)


def count(node: Node) -> int:
    """How many ways there are to settle every choice. Some may come to the same plan."""
    match node:
        case nodes.Range():
            return node.last - node.first + 1
        case nodes.Choice():
            return sum(map(count, node.parts))
        case nodes.Maybe():
            return 1 + count(node.parts[0])
    return math.prod(map(count, node.parts))


def expand(space: Node) -> list[Node]:
    """Each way to settle every choice, in written order; leaving a part out comes before keeping it."""
    if count(space) > limits.PLANS_IN_A_SPACE:
        raise ExpressionError(
            f"this space has more plans than the limit of {limits.PLANS_IN_A_SPACE:,}",
            "Narrow a range, or search one part at a time.",
            span=space.span,
        )
    return [tree or nodes.Stages(span=space.span) for tree in _settle(space)]


def _settle(node: Node) -> list[Node | None]:
    match node:
        case nodes.Range():
            return [nodes.Number(written=str(n), span=node.span) for n in range(node.first, node.last + 1)]
        case nodes.Choice():
            return [tree for part in node.parts for tree in _settle(part)]
        case nodes.Maybe():
            return [None, *_settle(node.parts[0])]
    return [assemble(node, parts) for parts in itertools.product(*map(_settle, node.parts))]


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
