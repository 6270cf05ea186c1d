"""Arithmetic on written numbers alone, as in `memory(n + 1)` once `n` has its value."""

import math

from biasengine.formula.formula import Formula
from biasengine.language.nodes import Node, Number, Operation, Product, Sum
from biasengine.language.print import show


def worked_out(node: Node) -> Node:
    """The number that `node` comes to, if it is arithmetic on numbers; and else `node` itself."""
    if not node.parts or not all(
        isinstance(part, Number | Operation | Sum | Product) for part, _ in node.walk()
    ):
        return node
    result = Formula(show(node), show(node), node, {}).evaluate(None)
    if result.kind != "number" or not math.isfinite(number := float(result.numbers())):
        return node
    return Number(written=f"{number:.15g}", span=node.span)
