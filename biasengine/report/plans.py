"""Views of a plan, and of cases as a plan leaves them."""

from collections.abc import Iterable, Iterator
from typing import Any

from biasengine.model.explaining.explanation import WeightedFeature
from biasengine.plan.plan import Plan
from biasengine.report.blocks import Block, Heading, Table, number
from biasengine.report.explanation import features_table


def plan_view(plan: Plan) -> list[Block]:
    if plan.open_choices:
        chosen = [("chosen when fitting", stage.text, stage.offer.summary) for stage in plan.open_choices]
        return [Heading(str(plan)), Table(("", "", ""), chosen)]
    rows = [("relabel", stage.text, stage.offer.summary) for stage in plan.relabel]
    rows += [("stored cases", stage.text, stage.offer.summary) for stage in plan.case_biases]
    rows += [("weight", term.show(), term.stage.offer.summary) for term in plan.weight]
    if not plan.weight:
        rows.append(("weight", "", "The baseline: 1, or 0.2 where a feature is missing."))
    rows += [("discard", stage.text, stage.offer.summary) for stage in plan.discard]
    # A vote rule that follows the arrow is a stage of the default learner, under the rule's name.
    named = (stage for stage in plan.learner.inner if plan.learner.key.startswith(stage.offer.qualified))
    rows.append(("learner", plan.learner.text, next(named, plan.learner).offer.summary))
    rows += [("answers", stage.text, stage.offer.summary) for stage in plan.answer_stages]
    return [Heading(str(plan)), Table(("", "", ""), rows)]


def plan_json(plan: Plan) -> dict[str, Any]:
    return {
        "expression": str(plan),
        "relabel": [stage.text for stage in plan.relabel],
        "weight": [{"bias": term.stage.text, "factor": term.factor} for term in plan.weight],
        "discard": [stage.text for stage in plan.discard],
        **({"case": [stage.text for stage in plan.case_biases]} if plan.case_biases else {}),
        "learner": plan.learner.text,
        **({"answer": [stage.text for stage in plan.answer_stages]} if plan.answer_stages else {}),
    }


def applied_view(records: Iterable[dict[str, Any]]) -> Iterator[Block]:
    for record in records:
        candidate = f" ({record['candidate']})" if "candidate" in record else ""
        yield f"{record['id']}{candidate}: class {' or '.join(record['class']) or 'out of reach'}"
        if "steps" in record:
            for step in record["steps"]:
                yield "  as given" if step["phase"] == "given" else f"  after {step['after']}"
                yield from (f"    {line}" for line in _weights(step))
        elif "sources" in record:
            yield features_table([WeightedFeature(**feature) for feature in record["sources"]])
        else:
            yield from (f"  {line}" for line in _weights(record))


def _weights(record: dict[str, Any]) -> Iterator[str]:
    features, weights = record["features"], record["weights"]
    yield ", ".join(f"{name}={value} {number(weights[name])}" for name, value in features.items() if value)
    missing: dict[float, list[str]] = {}
    for name in (name for name, value in features.items() if not value):
        missing.setdefault(weights[name], []).append(name)
    for weight, names in sorted(missing.items(), reverse=True):
        yield f"missing, {number(weight)} each: {', '.join(names)}"
