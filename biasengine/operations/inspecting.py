"""Operations that look into a plan and its answers."""

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Annotated

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, notice
from biasengine.core.model_files import is_model
from biasengine.data.declared import Option
from biasengine.data.reading import Reader, expected_by
from biasengine.evaluation.options import DivisionOptions
from biasengine.model.explaining.applied import applied
from biasengine.model.explaining.explain import Explanation, find_case
from biasengine.model.predictions import explainers
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.workspace import Request, Workspace, WrittenPlan
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import RECOMMENDED
from biasengine.plugin.biases import Between
from biasengine.report.explanation import explanation_view
from biasengine.report.plans import applied_view, plan_json, plan_view
from biasengine.report.short_explanation import short_view

_EXPLAINED_UNASKED, _APPLIED_AT_THE_PROMPT = 5, 10


def _numbers(cases: CaseBase, request: Request) -> Sequence[int]:
    """The places of the cases that a request names; if it names none, of all."""
    return [find_case(cases, name, by=by) for name, by in request.cases] or range(len(cases))


@operation("plan EXPRESSION", "plan [PLAN]", reads_files=False)
def plan(
    work: Workspace,
    request: Request,
    *,
    task: Annotated[str | None, Option("The task whose plan `recommended` stands for.")] = None,
) -> Outputs:
    """Show the plan that an expression stands for, phase by phase."""
    written = next(iter(request.plans), work.last or WrittenPlan(RECOMMENDED))
    if task or (work.loaded is None and RECOMMENDED in written.text):
        session = copy.copy(work)
        session.named = dict(session.named)
        session.recommend(Reader(session.registry, {"task": task}, session.defaults).task)
        compiled = session.compile(written.text)
    else:
        compiled = work.compile_written(written)
    work.remember(written)
    yield Output(plan_view(compiled), plan_json(compiled))


@operation("apply DATA... [-e EXPR] [--case ID]...", "apply [CASE] [PLAN]")
def apply(
    work: Workspace,
    request: Request,
    *,
    limit: Annotated[int | None, Between(0), Option("How many cases to show; at the prompt, 10.")] = None,
    steps: Annotated[bool, Option("Show each case as it is given, and after each stage.")] = False,
) -> Outputs:
    """Show cases as a plan leaves them: their features, the weights of these, and their class."""
    compiled, loaded = work.plan(request.plans), work.require_loaded()
    if limit is None and work.is_script and not work.as_json:
        limit = _APPLIED_AT_THE_PROMPT
    numbers = _numbers(cases := loaded.scored, request)[: None if request.cases else limit]
    records = applied(compiled, loaded.training_set, cases, numbers, steps=steps)
    if not request.cases and len(numbers) < len(cases):
        notice(f"these are the first {len(numbers)} of {len(cases):,} cases; name a case, or raise the limit")
    yield Output(
        lambda: applied_view(records),
        lambda: {"expression": str(compiled), "cases": [*records]} if work.is_script else [*records],
    )


@operation("explain DATA... [-e EXPR] [--case ID]...", "explain CASE [PLAN]")
def explain(
    work: Workspace,
    request: Request,
    options: DivisionOptions,
    *,
    everything: Annotated[
        bool, Option(f"Every case, not the first {_EXPLAINED_UNASKED}.", word="all")
    ] = False,
    neighbours: Annotated[int, Between(0), Option("How many neighbours to list.")] = 10,
    full: Annotated[bool, Option("Show every weight and neighbour, not only what decided.")] = False,
) -> Outputs:
    """Show why a case gets its answer: its rival, the features that decided, the nearest stored cases.

    A case is answered as it is when scored, without its own fold. The command also takes a model and its
    input in place of DATA. At the prompt, CASE is a number or a quoted id.
    """
    if work.data and is_model(work.data[0]):
        if len(work.data) < 2 or request.plans or options.test or options.leave_one_out:
            raise InputError("a model brings its own plan, and needs input", "Write: explain MODEL INPUT")
        chosen = _by_model(work, request, neighbours, every_step=everything or full or work.as_json)
    else:
        compiled = work.plan(request.plans)
        experiment = work.require_loaded().experiment(work.with_test_read(options))
        diagnose(compiled, experiment.whole)
        numbers = _numbers(experiment.cases, request)
        chosen = [functools.partial(experiment.explain, compiled, n, neighbours) for n in numbers]
    if not (request.cases or everything) and len(chosen) > _EXPLAINED_UNASKED:
        shown = f"the first {_EXPLAINED_UNASKED} of {len(chosen):,} cases"
        notice(f"these are {shown}; choose with --case, or give --all")
        chosen = chosen[:_EXPLAINED_UNASKED]
    for place, explanation in enumerate(make() for make in chosen):
        view = explanation_view(explanation) if full else short_view(explanation, stored_cases=neighbours)
        yield Output([*[""] * bool(place), *view], explanation.to_json)


def _by_model(
    work: Workspace, request: Request, neighbours: int, *, every_step: bool
) -> list[Callable[[], Explanation]]:
    """For each wanted case of a model's input, a function that explains it."""
    model, files = work.open_model(work.data[0]), work.data[1:]
    reader = work.reader_like(model.sample)
    if not model.steps:
        cases = reader.read(files, expected_by(model.sample, solved=False))
        numbers = _numbers(cases, request)
        return [functools.partial(model.explain, cases, n, neighbours=neighbours) for n in numbers]
    found, wanted = explainers(model, reader, files, neighbours), dict(request.cases)
    if unknown := sorted(wanted.keys() - dict(found).keys()):
        raise InputError(
            f"no word has the id `{unknown[0]}`", "Give a sentence's id and a word's, as in 2:7."
        )
    if not every_step:  # a word's first step is the most particular: its link, before its class and its tag
        first = dict(reversed(found))
        found = [(name, first[name]) for name in dict(found)]
    return [make for name, make in found if name in wanted or not wanted]
