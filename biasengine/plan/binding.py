"""A call's arguments, checked against the parameters of what it calls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from biasengine.cases.case import composed
from biasengine.core.errors import ExpressionError, choices
from biasengine.formula.formula import Formula
from biasengine.language import nodes
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.language.print import show, show_column, show_value
from biasengine.plan.plan import DEFAULT_LEARNER, Stage
from biasengine.plan.subplans import BoundPlan
from biasengine.plugin.functions import read_constant, read_formula
from biasengine.plugin.metrics import MetricChoice
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.registry import Registry
from biasengine.plugin.subplans import SubPlan

_SubPlanReader: TypeAlias = Callable[[Node, Offer], BoundPlan]
_MEASURED = Parameter("features", types=[str], variadic=True, names_features=True)


def bind_call(call: nodes.Call, registry: Registry, subplan: _SubPlanReader, *kinds: str) -> Stage:
    """The stage that `call` asks for, among the offers of some `kinds`. `subplan` compiles a plan in it."""
    offer = registry.find(call.name, *kinds, span=call.span)
    if offer.kind == "vote" and "learner" in kinds:
        return _as_learner(call, offer, registry, subplan)
    return bind(call, offer, registry, subplan)


def _as_learner(call: nodes.Call, rule: Offer, registry: Registry, subplan: _SubPlanReader) -> Stage:
    """The default learner with a vote rule. It takes the keywords that the rule does not."""
    learner = registry.find(DEFAULT_LEARNER, "learner")
    passed_on = {p.written for p in learner.parameters} - {p.written for p in rule.parameters} - {"vote"}
    theirs = [part for part in call.parts if isinstance(part, nodes.Keyword) and part.name in passed_on]
    own = replace(call, name=rule.qualified, parts=tuple(part for part in call.parts if part not in theirs))
    given = [*theirs, nodes.Keyword((own,), name="vote")]
    if not any(keyword.name == "k" for keyword in theirs):
        given.append(nodes.Keyword((parse(str(rule.target.default_k)),), name="k"))
    stage = bind(nodes.Call(tuple(given), name=DEFAULT_LEARNER, span=call.span), learner, registry, subplan)
    # It is shown and stored as it was written: the rule's own arguments, and then the learner's.
    reader, parameters = (
        _ArgumentReader(learner, registry, subplan),
        {p.written: p for p in learner.parameters},
    )
    read = sorted((k.name, *reader.read(k.parts[0], parameters[k.name])[1:]) for k in theirs)
    alone = bind(own, rule, registry, subplan)
    return replace(
        stage,
        text=_with_more(alone.text, [f"{name}={text}" for name, text, _ in read]),
        key=_with_more(alone.key, [f"{name}={key}" for name, _, key in read]),
    )


def _with_more(call: str, arguments: list[str]) -> str:
    if not arguments:
        return call
    return f"{call[:-1] + ', ' if call.endswith(')') else call + '('}{', '.join(arguments)})"


def bind(call: nodes.Call, offer: Offer, registry: Registry, subplan: _SubPlanReader) -> Stage:
    """The stage that `call` asks for. A metric's bare arguments are the features that it measures."""
    parameters = list(offer.parameters)
    if offer.kind == "metric":
        parameters.insert(offer.features_place, _MEASURED)
    given = _assign(call, offer, parameters)
    reader = _ArgumentReader(offer, registry, subplan)
    arguments: list[Any] = []
    keywords: dict[str, Any] = {}
    shown: list[tuple[str, str]] = []
    features: list[str] = []
    rest = next((place for place, parameter in enumerate(parameters) if parameter.variadic), -1)
    for place, parameter in enumerate(parameters):
        if parameter.name not in given:
            if place < rest:
                arguments.append(parameter.default)
            continue
        if parameter.any_keyword:
            for name, node in _named_values(given[parameter.name]).items():
                keywords[name], text, key = reader.read(node, parameter)
                shown.append((f"{show_column(name)} = {text}", f"{show_column(name)} = {key}"))
            continue
        values, texts, keys = zip(
            *(reader.read(node, parameter) for node in given[parameter.name]), strict=True
        )
        if parameter.names_features:
            features += (name for value in values for name in (value if parameter.many else [value]) if name)
        if place <= rest:
            arguments += () if parameter is _MEASURED else values
            shown += zip(texts, keys, strict=True)
        else:
            keywords[parameter.name] = values[0]
            if values[0] != parameter.default:
                bare = parameter.default is REQUIRED and rest < 0 and not parameter.keyword_only
                bare |= SubPlan in parameter.types and len(shown) == place
                prefix = "" if bare else f"{parameter.written}="
                shown.append((prefix + texts[0], prefix + keys[0]))
    text, key = (f"({', '.join(side)})" for side in zip(*shown, strict=True)) if shown else ("", "")
    stage = Stage(
        offer.qualified + key,
        registry.short_name(offer) + text,
        offer,
        tuple(arguments),
        keywords,
        call.span,
        tuple(features),
        tuple(reader.inner),
        formulas=tuple(reader.formulas),
    )
    if offer.learns:
        _ = stage.instance  # so that the constructor's own checks speak now
    return stage


def _named_values(keywords: Sequence[Any]) -> dict[str, Node]:
    """The value of each of some `keywords`, by its name and in written order."""
    found: dict[str, Node] = {}
    for keyword in keywords:
        if (name := composed(keyword.name)) in found:
            raise ExpressionError(f"`{name}` is given twice", "Keep one.", span=keyword.span)
        found[name] = keyword.parts[0]
    return found


def _assign(call: nodes.Call, offer: Offer, parameters: Sequence[Parameter]) -> dict[str, list[Node]]:
    usage = f"Write it as: {offer.signature}"
    by_name = {parameter.written: parameter for parameter in parameters if not parameter.variadic}
    others = next((by_name.pop(p.written) for p in parameters if p.any_keyword), None)
    in_order = [parameter for parameter in parameters if not parameter.keyword_only]
    given: dict[str, list[Node]] = {}
    for argument in call.parts:
        if others and isinstance(argument, nodes.Keyword) and argument.name not in by_name:
            given.setdefault(others.name, []).append(argument)
            continue
        if isinstance(argument, nodes.Keyword):
            if argument.name not in by_name:
                hint = f"{choices(argument.name, by_name, 'parameters')}\n{usage}"
                if any(Formula in parameter.types for parameter in in_order[:1]):
                    hint = f"To compare, write: {argument.name} == {show(argument.parts[0])}\n{hint}"
                raise ExpressionError(
                    f"`{offer.name}` has no parameter `{argument.name}`", hint, span=argument.span
                )
            parameter, value = by_name[argument.name], argument.parts[0]
        elif in_order:
            parameter, value = in_order[0] if in_order[0].variadic else in_order.pop(0), argument
        elif others:
            hint = f"Write it as: {offer.name}(name = {show(argument)[:60]})"
            raise ExpressionError("this needs a name", hint, span=argument.span)
        else:
            raise ExpressionError(
                f"this is one argument too many for `{offer.name}`", usage, span=argument.span
            )
        if parameter.name in given and not parameter.variadic:
            raise ExpressionError(f"`{parameter.written}` is given twice", usage, span=argument.span)
        given.setdefault(parameter.name, []).append(value)
    for parameter in parameters:
        optional = parameter is _MEASURED or (parameter.variadic and not parameter.names_features)
        if parameter.name not in given and parameter.default is REQUIRED and not optional:
            message = f"`{offer.name}` needs `{parameter.written}`: {parameter.describe()}"
            raise ExpressionError(message, usage, span=call.span)
    return given


class _ArgumentReader:
    """Reads the arguments of one call: each as a value, as text, and as text with qualified names."""

    def __init__(self, offer: Offer, registry: Registry, subplan: _SubPlanReader) -> None:
        self.offer, self.registry, self.subplan = offer, registry, subplan
        self.inner: list[Stage] = []
        self.formulas: list[Formula] = []

    def read(self, node: Node, parameter: Parameter) -> tuple[Any, str, str]:
        if not parameter.many:
            return self._one(node, parameter)
        items = [
            self._one(item, parameter) for item in (node.parts if isinstance(node, nodes.Listing) else [node])
        ]
        texts, keys = (", ".join(item[side] for item in items) for side in (1, 2))
        values = tuple(item[0] for item in items)
        return (values, texts, keys) if len(items) == 1 else (values, f"[{texts}]", f"[{keys}]")

    def _one(self, node: Node, parameter: Parameter) -> tuple[Any, str, str]:
        if SubPlan in parameter.types and not _is_constant_of(parameter, node):
            bound = self.subplan(node, self.offer)
            self.inner += bound.stages
            return bound, bound.text, bound.key
        if Formula in parameter.types and not _is_constant_of(parameter, node):
            self.formulas.append(formula := read_formula(node, self.registry))
            return formula, formula.text, formula.key
        if parameter.offered_kinds and isinstance(node, nodes.Text):
            node = nodes.Call(name=node.value, span=node.span)
        if parameter.offered_kinds and isinstance(node, nodes.Call):
            stage = bind_call(node, self.registry, self.subplan, *parameter.offered_kinds)
            self.inner += stage, *stage.inner
            is_metric = stage.offer.kind == "metric"
            value = MetricChoice(stage.key, stage.instance, stage.features) if is_metric else stage.instance
            return value, stage.text, stage.key
        try:
            value = read_constant(node, parameter)
        except ValueError:
            message = f"`{parameter.written}` of `{self.offer.name}` cannot be `{show(node)[:60]}`"
            hint = f"It must be {parameter.describe()}. Write it as: {self.offer.signature}"
            raise ExpressionError(message, hint, span=node.span) from None
        return value, show_value(value), show_value(value)


def _is_constant_of(parameter: Parameter, node: Node) -> bool:
    """Whether `node` is a constant, such as `none`, that `parameter` takes besides formulas or plans."""
    try:
        read_constant(node, parameter)
    except ValueError:
        return False
    return True
