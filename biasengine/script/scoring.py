"""Statements that go on from the last scores: a learning curve, and a report."""

from collections.abc import Sequence
from dataclasses import replace

from biasengine.core.errors import InputError, notice
from biasengine.evaluation.options import EvalOptions
from biasengine.evaluation.results import Evaluation
from biasengine.operations.scoring import compare, evaluated
from biasengine.operations.workspace import WrittenPlan
from biasengine.plugin.parameters import Parameter
from biasengine.report.files import export
from biasengine.report.files.study import Finding, write_study
from biasengine.script.definitions import options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement


@register("sizes N,N… [PLAN, …]", *(option for option in compare.options.values() if option.name != "sizes"))
def sizes(state: ScriptState, statement: Statement) -> None:
    """Give a learning curve, at numbers of training cases or at shares of them: sizes 25,50% base, r2l

    Without plans, those of the last comparison are meant. To learn the cases in the order of a column,
    load them with order=COLUMN.
    """
    plans: Sequence[WrittenPlan] = statement.plans
    last = state.result
    if not plans and isinstance(last, Evaluation) and last.results[-1].plan == state.plan(()):
        plans = state.compared
    wanted = [size for word in statement.words for size in word.text.split(",")]
    request = replace(state.request(statement), plans=plans)
    compare.show(state, request, {**options_of(statement, state), "sizes": wanted})


@register('report "FILE"… [PLAN, …]', Parameter("all", False, [bool], help="Write every result so far."))
def report(state: ScriptState, statement: Statement) -> None:
    """Write the last comparison, learning curve, search or rating as a page, a table or a plot.

    The file's ending says which: .html; .csv, .tsv, .md or .tex; .png, .svg or .pdf. Plans after the files
    are compared first. With all=true, a page or a table holds every result so far.
    """
    paths, result = [word.path for word in statement.words], state.result
    everything, findings = options_of(statement, state).get("all"), [*state.findings]
    export.check_outputs(paths, (), state.inputs())
    if statement.plans or (result is None and not everything):
        result = evaluated(state, statement.plans, EvalOptions(**state.defaults_for({})))
        findings.append(Finding.of(result, state.origin(statement)))
    if not findings:
        raise InputError("nothing has been scored yet", "Put `report` after `compare`, `search` or `rate`.")
    for path in paths:
        if everything:
            write_study(findings, path)
        else:
            export.write_report(result, path, origin=findings[-1].origin)
    notice(f"wrote {', '.join(paths)}")
