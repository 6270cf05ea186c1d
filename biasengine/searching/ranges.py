"""The continuous ranges of a space as parameters: their names, and those that `bias=fit` stands for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import ExpressionError
from biasengine.evaluation.people.responses import Responses
from biasengine.language import nodes
from biasengine.language.nodes import Node
from biasengine.language.parse import parse_formula
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry

_BIAS, _FIT, _POOL, _SWITCH = "bias", "fit", "pool", "switch"
_MOST_BIASES = 12


def with_free_biases(tree: Node, responses: Responses, stored: CaseBase) -> Node:
    """`tree`, with each `bias=fit` as a formula with a range for each answer or pool but one.

    A stage whose biases are those of pools is also given the `pool`.
    """

    def written_out(node: Node, is_bias: bool = False) -> Node:
        match node:
            case nodes.Call(name=name, parts=()) if is_bias and name == _FIT:
                return _free_biases(node, responses, stored)
            case nodes.Keyword(name=name):
                return node.map(lambda part: written_out(part, name == _BIAS))
        done = node.map(lambda part: written_out(part, is_bias and isinstance(node, nodes.Choice)))
        given = {part.name: part for part in node.parts if isinstance(part, nodes.Keyword)}
        if responses.pool and _BIAS in given and given[_BIAS] not in done.parts and _POOL not in given:
            pool = nodes.Keyword((parse_formula(responses.pool),), name=_POOL, span=node.span)
            return replace(done, parts=(*done.parts, pool))
        return done

    return written_out(tree)


def _free_biases(node: Node, responses: Responses, stored: CaseBase) -> Node:
    """The commonest answer keeps the bias 1; of two answers, the second."""
    names, pool = responses.pools.distinct()
    observed = dict(zip(names, np.bincount(pool, np.nan_to_num(np.asarray(responses.ratings))), strict=True))
    if responses.shares_answers and responses.pool is None:
        names = stored.classes.all_options()
    if not responses.shares_answers or not 2 <= len(names) <= _MOST_BIASES:
        message = f"`bias=fit` needs from 2 to {_MOST_BIASES} answers that all the cases share"
        raise ExpressionError(message, "Group the answers, as in: --pool 'last(@answer, 1)'", span=node.span)
    fixed = names[-1] if len(names) == 2 else max(names, key=lambda name: observed.get(name, 0))
    parts, free, one = (
        [parse_formula(responses.pool or "@answer")],
        parse_formula("{0.01..100.0}"),
        parse_formula("1"),
    )
    for name in names:
        parts += nodes.Text(value=name), one if name == fixed else replace(free, span=node.span)
    return nodes.Call((*parts, one), name=_SWITCH, span=node.span)


def bias_shares(plan: Plan) -> dict[str, float]:
    """Each answer's share of the biases, where the plan lists them as `bias=fit` does."""
    for stage in plan.answer_stages:
        match getattr(stage.keywords.get(_BIAS), "tree", None):
            case nodes.Call(name=name, parts=(_, *listed)) if name.rpartition(".")[2] == _SWITCH:
                pairs = zip(listed[::2], listed[1::2], strict=False)
                biases = {
                    a.value: b.value
                    for a, b in pairs
                    if isinstance(a, nodes.Text) and isinstance(b, nodes.Number)
                }
                return {answer: bias / (sum(biases.values()) or 1) for answer, bias in biases.items()}
    return {}


def range_names(tree: Node, registry: Registry) -> list[str]:
    """A name for each range: `decay`, `gcm.sensitivity`, `subject.factor` or `choice.bias.A`.

    Ranges that would have the same name are numbered.
    """
    names, seen = list(_names(tree, "", registry)), Counter[str]()
    for place, name in enumerate(tuple(names)):
        seen[name] += 1
        if seen[name] > 1 or names.count(name) > 1:
            names[place] = f"{name}.{seen[name]}"
    return names


def _names(node: Node, name: str, registry: Registry) -> Iterator[str]:
    match node:
        case nodes.Interval():
            yield name
        case nodes.Call() if not (name and registry.lookup(node.name, "function")):
            name = node.name
        case nodes.Keyword():
            name = f"{name}.{node.name}"
        case nodes.Product() if not name:
            scaled = (part.name for part, _ in node.walk() if isinstance(part, nodes.Call))
            name = f"{next(scaled, '')}.factor"
    is_switch = isinstance(node, nodes.Call) and node.name == _SWITCH
    for before, part in zip((None, *node.parts), node.parts, strict=False):
        own = f"{name}.{before.value}" if is_switch and isinstance(before, nodes.Text) else name
        yield from _names(part, own, registry)
