"""A formula's tree, checked and bound to the functions that plugins offer."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats
from biasengine.cases.case import composed
from biasengine.cases.symbols import Symbols
from biasengine.core import limits
from biasengine.core.errors import ExpressionError
from biasengine.formula.arithmetic import worked_out
from biasengine.formula.evaluation import BoundFunction
from biasengine.formula.formula import Formula
from biasengine.formula.values import Array, Computed
from biasengine.language import nodes, spaces
from biasengine.language.nodes import Node
from biasengine.language.parse import parse_formula, refuse_depth
from biasengine.language.print import operator_of, show
from biasengine.plugin.expanding import expand_formula
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.registry import Registry

_CONDITIONS = {"if": "if(condition, value, otherwise)", "not": "not(condition)", "missing": "missing(value)"}
"""The functions that belong to the language, since they take any kind of value or compute only some."""
_OTHER_NAMES = {"if": "if", "ifelse": "if", "if_else": "if", "when": "if", "not": "not", "isna": "missing"}
"""What spreadsheets, R and pandas call those."""
_ARRAYS: dict[Any, Callable[[Computed], Array]] = {
    Floats: Computed.numbers,
    Bools: Computed.truths,
    Symbols: Computed.texts,
}
_OUT_OF_PLACE = {
    nodes.Listing: "A list follows `in`, or is an argument, as in bin(x, [2, 5]).",
    nodes.Keyword: "To compare, write `==`. A function takes its arguments in order, without their names.",
    nodes.Stages: "Join conditions with `or` or `and`.",
    nodes.Arrow: "A formula names no learner.",
}


def read_formula(formula: str | Node, registry: Registry) -> Formula:
    """The formula that some text or a tree stands for."""
    tree = expand_formula(parse_formula(formula), registry, {}) if isinstance(formula, str) else formula
    if any(depth > limits.FORMULA_DEPTH for _, depth in tree.walk()):
        raise refuse_depth(tree.span)
    if choice := spaces.first_choice(tree):
        hint = "Settle the choice, or give the whole space to `search`. A list has square brackets."
        raise ExpressionError("this is a choice, and one formula is needed here", hint, span=choice.span)
    binder = _Binder(registry)
    shown, qualified = binder.bind(tree)
    return Formula(show(qualified), show(shown), tree, binder.functions)


def read_constant(node: Node, parameter: Parameter) -> Any:
    """The value of a number, a string or a name. Raises ValueError if it is none, or does not suit."""
    match worked_out(node):
        case nodes.Number(written=text) | nodes.Call(name=text, parts=()):
            return parameter.read(composed(text))
        case nodes.Text(value=text) | nodes.Column(name=text):
            return parameter.read(composed(text), quoted=True)
    raise ValueError(node)


class _Binder:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.functions: dict[Node, BoundFunction] = {}

    def bind(self, node: Node, may_be_list: bool = False) -> tuple[Node, Node]:
        """Check `node`, and give it twice: with short names for its functions, and with qualified ones."""
        if type(node) in _OUT_OF_PLACE and not (may_be_list and isinstance(node, nodes.Listing)):
            message = f"`{show(node)[:40]}` cannot stand in a formula"
            raise ExpressionError(message, _OUT_OF_PLACE[type(node)], span=node.span)
        if isinstance(node, nodes.Number) and not math.isfinite(node.value):
            raise ExpressionError("this number is too large", "Write one below 1e308.", span=node.span)
        if isinstance(node, nodes.Call) and node.parts:
            if node.name not in _CONDITIONS:
                return self._call(node)
            if len(node.parts) != (usage := _CONDITIONS[node.name]).count(",") + 1:
                raise _wrong_count(node, usage)
        is_in = operator_of(node) == "in"
        if is_in and not isinstance(node.parts[1], nodes.Listing):
            hint = 'Write x in ["a", "b"]; or, for a part of a text, matches(x, "a").'
            raise ExpressionError("a list must follow `in`", hint, span=node.parts[1].span)
        return _rebuilt(
            node, [self.bind(part, is_in and place == 1) for place, part in enumerate(node.parts)]
        )

    def _call(self, call: nodes.Call) -> tuple[Node, Node]:
        if call.name.lower() in _OTHER_NAMES and not self.registry.lookup(call.name, "function"):
            hint = f"Write it as: {_CONDITIONS[_OTHER_NAMES[call.name.lower()]]}"
            raise ExpressionError(f"there is no function called `{call.name}`", hint, span=call.span)
        offer = self.registry.find(call.name, "function", span=call.span)
        parameters = [p for p in offer.parameters if not p.keyword_only]
        required = sum(p.default is REQUIRED and not p.variadic for p in parameters)
        if parameters and parameters[-1].variadic:
            parameters += parameters[-1:] * len(call.parts)
        if not required <= len(call.parts) <= len(parameters):
            raise _wrong_count(call, offer.signature)
        arguments, parts = [], []
        for part, parameter in zip(call.parts, parameters, strict=False):
            array = _ARRAYS.get(parameter.types[0]) if parameter.types else None
            arguments.append(array or _constant(part, parameter, offer))
            parts.append(self.bind(part) if array else (part, part))
        shown, qualified = _rebuilt(call, parts)
        qualified = replace(qualified, name=offer.qualified)
        target = offer.target() if offer.learns else None
        self.functions[call] = BoundFunction(
            show(qualified),
            tuple(arguments),
            functools.partial(_applied, offer, call, target.apply if target else offer.target),
            target and functools.partial(_guarded, offer, call, target.fit),
            offer.learns and getattr(target, "learns", True),
        )
        return replace(shown, name=self.registry.short_name(offer)), qualified


def _rebuilt(node: Any, parts: list[tuple[Node, Node]]) -> tuple[Any, Any]:
    shown, qualified = (replace(node, parts=tuple(part[side] for part in parts)) for side in (0, 1))
    return shown, qualified


def _wrong_count(call: nodes.Call, usage: str) -> ExpressionError:
    given = f"{len(call.parts)} argument" + "s" * (len(call.parts) > 1)
    return ExpressionError(f"`{call.name}` does not take {given}", f"Write it as: {usage}", span=call.span)


def _constant(node: Node, parameter: Parameter, offer: Offer) -> Any:
    try:
        if not parameter.many:
            return read_constant(node, parameter)
        items = node.parts if isinstance(node, nodes.Listing) else [node]
        return tuple(read_constant(item, parameter) for item in items)
    except ValueError:
        message = f"`{parameter.written}` of `{offer.name}` cannot be `{show(node)[:60]}`"
        hint = f"It must be {parameter.describe()}, written out. Write it as: {offer.signature}"
        raise ExpressionError(message, hint, span=node.span) from None


def _guarded(offer: Offer, call: Node, function: Callable[..., Any], *arguments: Any) -> Any:
    with offer.guard(call.span):
        return function(*arguments)


def _applied(offer: Offer, call: Node, function: Callable[..., Any], *arguments: Any) -> Array:
    result = _guarded(offer, call, function, *arguments)
    if isinstance(result, Symbols) or (isinstance(result, np.ndarray) and result.dtype.kind in "biuf"):
        return result
    raise offer.fault("returned neither Symbols nor an array of numbers or truth values", call.span)
