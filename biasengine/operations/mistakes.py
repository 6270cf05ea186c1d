"""Operations that list a plan's wrong answers, and those that a change of plan affects."""

from typing import Annotated, Any

import numpy as np

from biasengine.cases.arrays import Bools
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.data.declared import Option
from biasengine.evaluation.options import DivisionOptions, EvalOptions
from biasengine.evaluation.results import Evaluation, Result
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.scoring import evaluated
from biasengine.operations.workspace import Request, Workspace
from biasengine.plugin.biases import Between
from biasengine.report.blocks import Block, Heading, Table, counted
from biasengine.report.explanation import answer_text, class_text, text_of
from biasengine.report.scores import p_text

_Limit = Annotated[int, Between(0), Option("How many cases to list; JSON has them all.")]


def _evaluate_classes(work: Workspace, request: Request, options: DivisionOptions) -> Evaluation:
    work.plans(request.plans)
    if work.require_loaded().cases.classes.numeric:
        hint = "List the answers with the option `predictions` of `eval` or `compare`."
        raise InputError("a predicted number is neither right nor wrong", hint)
    evaluation: Evaluation = evaluated(work, request.plans, EvalOptions(**vars(options)))
    return evaluation


@operation("errors DATA... [-e EXPR]", "errors [PLAN]")
def errors(work: Workspace, request: Request, options: DivisionOptions, *, limit: _Limit = 200) -> Outputs:
    """List the cases that a plan gets wrong, with the numbers that `explain` takes."""
    evaluation = _evaluate_classes(work, request, options)
    cases, (result,) = evaluation.cases, evaluation.results
    wrong = f"{len(cases) - result.correct:,} of {counted(len(cases), 'case')} wrong"
    records = _records(cases, ~result.right, {"prediction": result})
    yield Output(
        [
            Heading(f"{result.expression} gets {wrong}"),
            *_listing(cases, ~result.right, {"answer": result}, limit),
        ],
        {"expression": result.expression, "cases": len(cases), "errors": records},
    )


@operation("diff DATA... [-e EXPR]...", "diff PLAN, PLAN")
def diff(work: Workspace, request: Request, options: DivisionOptions, *, limit: _Limit = 200) -> Outputs:
    """List the cases that going from the first plan to the second fixed, and those that it broke."""
    if len(request.plans) != 2:
        raise InputError("`diff` takes two plans", 'Write: diff DATA -e base -e "r2l | recency"')
    evaluation = _evaluate_classes(work, request, options)
    cases, (before, after) = evaluation.cases, evaluation.results
    changes = {"fixed": after.right & ~before.right, "broke": before.right & ~after.right}
    sides, p = {"before": before, "after": after}, evaluation.ladder()[1].p or 0.0
    counts = ", ".join(f"{name} {chosen.sum():,}" for name, chosen in changes.items())
    blocks: list[Block] = [f"From {before.expression} to {after.expression}: {counts} (p {p_text(p)})"]
    for name, chosen in changes.items():
        blocks += ["", Heading(name), *_listing(cases, chosen, sides, limit)] if chosen.any() else []
    records = {name: _records(cases, chosen, sides) for name, chosen in changes.items()}
    yield Output(blocks, {"expressions": [before.expression, after.expression], "p": p, **records})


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
    more = [f"and {len(numbers) - limit:,} more; a limit of {len(numbers)} shows all"] * (
        len(numbers) > limit
    )
    headings = "case", *["id"] * with_ids, "class", *results, "text"
    return [Table(headings, rows, [0]), *more] if rows else [*more]
