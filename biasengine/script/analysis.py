"""Statements that look into a plan and its answers."""

import itertools
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, notice
from biasengine.evaluation.results import Evaluation, Result
from biasengine.model.explaining.applied import applied
from biasengine.model.explaining.explain import find_case
from biasengine.plan.diagnose import diagnose
from biasengine.plugin.biases import Between
from biasengine.plugin.parameters import Parameter
from biasengine.report.blocks import Block, Heading, Table, counted
from biasengine.report.explanation import answer_text, class_text, explanation_view, text_of
from biasengine.report.plans import applied_view, plan_json, plan_view
from biasengine.report.scores import p_text
from biasengine.report.short_explanation import short_view
from biasengine.script.definitions import Output, options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement


def _limit(default: int) -> Parameter:
    return Parameter("limit", default, [int], bounds=Between(0), help="How many to list; JSON has them all.")


_LISTED, _APPLIED = _limit(200), _limit(10)
_NEIGHBOURS = Parameter("neighbours", 10, [int], bounds=Between(0), help="How many neighbours to list.")
FULL = Parameter("full", False, [bool], help="Show every weight and neighbour, not only what decided.")


def case_number(cases: CaseBase, statement: Statement) -> int:
    """The case that a statement names, by a number or a quoted id."""
    word = statement.words[0]
    return find_case(cases, word.text, by="id" if word.quoted else "number")


def _evaluate_classes(state: ScriptState, statement: Statement) -> Evaluation:
    plans, loaded = state.plans(statement), state.require_loaded()
    if loaded.cases.classes.numeric:
        hint = 'List the answers with: compare PLAN predictions="answers.csv"'
        raise InputError("a predicted number is neither right nor wrong", hint)
    return loaded.evaluate(plans)


@register("errors [PLAN] [limit=N]", _LISTED)
def errors(state: ScriptState, statement: Statement) -> Output:
    """List the cases that a plan gets wrong, with the numbers that `explain` takes."""
    limit = options_of(statement, state)[0].get("limit", _LISTED.default)
    evaluation = _evaluate_classes(state, statement)
    cases, (result,) = evaluation.cases, evaluation.results
    heading = Heading(
        f"{result.expression} gets {len(cases) - result.correct:,} of {counted(len(cases), 'case')} wrong"
    )
    records = _records(cases, ~result.right, {"prediction": result})
    blocks = [heading, *_listing(cases, ~result.right, {"answer": result}, limit)]
    return Output(blocks, {"expression": result.expression, "cases": len(cases), "errors": records})


@register("diff PLAN, PLAN [limit=N]", _LISTED)
def diff(state: ScriptState, statement: Statement) -> Output:
    """List the cases that going from the first plan to the second fixed, and those that it broke."""
    limit = options_of(statement, state)[0].get("limit", _LISTED.default)
    evaluation = _evaluate_classes(state, statement)
    cases, (before, after) = evaluation.cases, evaluation.results
    changes = {"fixed": after.right & ~before.right, "broke": before.right & ~after.right}
    sides, p = {"before": before, "after": after}, evaluation.p_value(after.right)
    counts = ", ".join(f"{name} {chosen.sum():,}" for name, chosen in changes.items())
    blocks: list[Block] = [f"From {before.expression} to {after.expression}: {counts} (p {p_text(p)})"]
    for name, chosen in changes.items():
        blocks += ["", Heading(name), *_listing(cases, chosen, sides, limit)] if chosen.any() else []
    records = {name: _records(cases, chosen, sides) for name, chosen in changes.items()}
    return Output(blocks, {"expressions": [before.expression, after.expression], "p": p, **records})


def _records(cases: CaseBase, chosen: Bools, results: dict[str, Result]) -> list[dict[str, Any]]:
    ids = cases.ids()
    return [
        {"number": number + 1, "id": ids[number], "class": list(cases.classes[number] or ())}
        | {key: result.answers.predictions[number] for key, result in results.items()}
        for number in np.flatnonzero(chosen).tolist()
    ]


def _listing(cases: CaseBase, chosen: Bools, results: dict[str, Result], limit: int) -> list[Block]:
    numbers, rows = np.flatnonzero(chosen).tolist(), []
    # Ids that are numbers would be mistaken for the cases' own numbers.
    with_ids = any(cases.carry("id")[number].isdecimal() for number in numbers[:limit])
    for number in numbers[:limit]:
        case = cases[number]
        answers = [answer_text(case, result.answers.predictions[number]) for result in results.values()]
        rows.append([str(number + 1), *[case.id] * with_ids, class_text(case), *answers, text_of(case)])
    more = [f"and {len(numbers) - limit:,} more; add limit={len(numbers)} to see all"] * (
        len(numbers) > limit
    )
    headings = "case", *["id"] * with_ids, "class", *results, "text"
    return [Table(headings, rows, [0]), *more] if rows else [*more]


@register("explain CASE [PLAN] [full=true] [neighbours=N]", FULL, _NEIGHBOURS)
def explain(state: ScriptState, statement: Statement) -> Output:
    """Show why a case got its answer: its rival, the features that decided, the nearest stored cases.

    CASE is a number or a quoted id. The case is answered as it was when scored, without its own fold.
    """
    options = options_of(statement, state)[0]
    most = options.get("neighbours", _NEIGHBOURS.default)
    plan, loaded = state.plan(statement), state.require_loaded()
    diagnose(plan, loaded.experiment.whole)
    explanation = loaded.experiment.explain(plan, case_number(loaded.scored, statement), most)
    view = (
        explanation_view(explanation) if options.get("full") else short_view(explanation, stored_cases=most)
    )
    return Output(view, explanation.to_json())


@register("plan [PLAN]")
def plan(state: ScriptState, statement: Statement) -> Output:
    """Show a plan, phase by phase."""
    compiled = state.plan(statement)
    return Output(plan_view(compiled), plan_json(compiled))


@register("apply [CASE] [PLAN] [limit=N]", _APPLIED)
def apply(state: ScriptState, statement: Statement) -> Output:
    """Show one case, or the first few, as a plan leaves them: features, weights and class."""
    session = state.session
    limit = options_of(statement, state)[0].get("limit", None if session.as_json else _APPLIED.default)
    compiled, loaded = state.plan(statement), state.require_loaded()
    cases = loaded.scored
    numbers = (
        [case_number(cases, statement)] if statement.words else [*itertools.islice(range(len(cases)), limit)]
    )
    records = list(applied(compiled, loaded.training_set, cases, numbers))
    if not statement.words and len(numbers) < len(cases):
        notice(f"these are the first {len(numbers)} of {len(cases):,} cases; name a case, or add limit=N")
    return Output(applied_view(records), {"expression": str(compiled), "cases": records})
