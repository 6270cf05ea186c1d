"""What the editor of the plan asks for: its numbers, completions, and biases to add."""

import math
from collections.abc import Iterator
from typing import Any

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from biasengine.cases.batch import Batch
from biasengine.core.errors import BiasEngineError, without_notices
from biasengine.core.messages import described
from biasengine.explorer.exploration import Exploration
from biasengine.language import nodes
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.language.print import show, show_value
from biasengine.plan.compile import compile_plan
from biasengine.plan.needs import unmet
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, BIAS_KINDS, LEARNER_KINDS, STAGE_KINDS
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.registry import Registry
from biasengine.script.completion import ScriptCompleter
from biasengine.searching.suggest import usual_values

_CASES_PROBED = 300
_STATEMENT = "plan "
"""What the prompt would have before a plan."""


def mistake(error: Exception, text: str) -> dict[str, Any]:
    """An error's message, and its place if it lies in the plan that was written as `text`."""
    if isinstance(error, BiasEngineError) and (span := error.span) and span.text == text:
        return {"message": f"{error.message}\n{error.hint}".strip(), "from": span.start, "to": span.end}
    return {"message": described(error)}


def checked(exploration: Exploration, text: str) -> dict[str, Any]:
    """A slider for each number in a plan, and any notices."""
    with without_notices() as notices:
        exploration.compile(text)
    return {"sliders": [*_sliders(parse(text), exploration.state.registry)], "notices": notices}


def _sliders(
    node: Node, registry: Registry, name: str = "", parameter: Parameter | None = None
) -> Iterator[dict[str, Any]]:
    """The sliders within `node`, which belongs to what is called `name`, perhaps as this `parameter`."""
    if isinstance(node, nodes.Number) and node.span:
        ends = {"from": node.span.start, "to": node.span.end}
        yield {"name": name, "value": node.value, **ends, **_range(node.value, parameter)}
    elif isinstance(node, nodes.Call):
        offers = registry.lookup(node.name, *STAGE_KINDS, "metric", *AFTER_ARROW_KINDS)
        parameters = {p.written: p for offer in offers[:1] for p in offer.parameters}
        for place, part in enumerate(node.parts):
            keyword = part.name if isinstance(part, nodes.Keyword) else next(iter([*parameters][place:]), "")
            yield from _sliders(
                part, registry, f"{node.name}: {keyword}".strip(": "), parameters.get(keyword)
            )
    elif isinstance(node, nodes.Product) and (calls := [p for p in node.parts if isinstance(p, nodes.Call)]):
        for part in node.parts:
            yield from _sliders(part, registry, f"{calls[0].name}: factor")
    else:
        for part in node.parts:
            yield from _sliders(part, registry, name, parameter)


def _range(value: float, parameter: Parameter | None) -> dict[str, float]:
    """Round ends well beyond the value, within any bounds, and a step."""
    least, most = (parameter.bounds.least, parameter.bounds.most) if parameter else (None, None)
    whole = parameter is not None and int in parameter.types and float not in parameter.types
    unit = 10.0 ** math.floor(math.log10(abs(value) or 1))
    end = max(math.ceil(3 * abs(value) / unit) * unit, 30 if whole else 10 if unit >= 1 else 1)
    low, high = -end * (value < 0) if least is None else least, end if most is None else min(most, end)
    step = 1 if whole else min(unit, 10.0 ** math.floor(math.log10((high - low) / 100 or 1)))
    return {"min": low, "max": high, "step": step}


def completions(exploration: Exploration, before: str) -> list[dict[str, Any]]:
    """What may be typed after the text `before`, each with the number of characters that it replaces."""
    found = ScriptCompleter(exploration.state).get_completions(Document(_STATEMENT + before), CompleteEvent())
    return [{"label": c.text, "info": c.display_meta_text, "replaces": -c.start_position} for c in found]


def suitable(exploration: Exploration) -> list[dict[str, Any]]:
    """The biases, learners and stages on answers that suit the cases, each as it would be added."""
    registry, cases = exploration.state.registry, exploration.loaded.cases
    probe = cases.batch.take(slice(None, None, 1 + len(cases) // _CASES_PROBED))
    calls = {
        offer: _example(offer, registry)
        for kind in (*BIAS_KINDS, *AFTER_ARROW_KINDS)
        for offer in registry.offers(kind)
        if not unmet(offer, probe)
    }
    return [
        {"name": registry.short_name(offer), "call": call, "kind": offer.kind, "about": offer.summary}
        for offer, call in calls.items()
        if offer.kind != "relabel"
        or offer.learns
        or not call.islower()
        or _tells_apart(call, registry, probe)
    ]


def _example(offer: Offer, registry: Registry) -> str:
    """A call with its first numbers written out, for sliders, and in capitals what only a user can give."""
    arguments = []
    for place, parameter in enumerate(offer.parameters):
        named = "NAME=" if parameter.any_keyword else f"{parameter.written}=" * (not parameter.variadic)
        if parameter.default is not REQUIRED:
            if type(parameter.default) in (int, float) and place < 2:
                arguments.append(named + show_value(parameter.default))
        elif values := usual_values(parameter):
            arguments.append(named + show_value(values[len(values) // 2]))
        elif parameter.names_features or not parameter.variadic or parameter.any_keyword:
            arguments.append(
                named * (parameter.keyword_only or parameter.any_keyword) + parameter.written.upper()
            )
    factor = "*1" * (offer.kind == "weight")
    return registry.short_name(offer) + (f"({', '.join(arguments)})" if arguments else "") + factor


def _tells_apart(call: str, registry: Registry, cases: Batch) -> bool:
    """Whether a relabel bias gives these cases anything new in which they differ."""
    try:
        result = compile_plan(call, registry).relabel[0].apply(None, cases)
    except BiasEngineError:
        return False
    if not isinstance(result, Batch):
        return True
    old = {tuple(cases.column(name)) for name in cases.names}
    return any(len({*column}) > 1 for column in {tuple(result.column(name)) for name in result.names} - old)


def with_stage(exploration: Exploration, text: str, call: str, kind: str) -> str:
    """The plan `text` with a stage of this `kind` in its place. A learner replaces the one that was there."""
    registry, tree, new = exploration.state.registry, parse(text), parse(call)

    def rank(stage: Node) -> int:
        """The place of a stage's kind in the order of running. A named plan goes first."""
        names = (part.name for part, _ in stage.walk() if isinstance(part, nodes.Call))
        offers = registry.lookup(next(names, ""), *BIAS_KINDS)
        return max((BIAS_KINDS.index(offer.kind) for offer in offers), default=-1)

    before, *after = tree.parts if isinstance(tree, nodes.Arrow) else [tree]
    stages = [*before.parts] if isinstance(before, nodes.Stages) else [before]
    if kind in LEARNER_KINDS:
        after = [new, *(p for p in after if isinstance(p, nodes.Call) and registry.lookup(p.name, "answer"))]
    elif kind in AFTER_ARROW_KINDS:
        after.append(new)
    else:
        place = sum(rank(stage) <= BIAS_KINDS.index(kind) for stage in stages)
        if kind == "weight" and place and rank(last := stages[place - 1]) == rank(new):
            stages[place - 1] = nodes.Sum((*(last.parts if isinstance(last, nodes.Sum) else [last]), new))
        else:
            stages.insert(place, new)
    return " -> ".join(map(show, [nodes.Stages(tuple(stages)), *after]))
