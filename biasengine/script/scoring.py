"""Statements that go on from the last scores: a learning curve, and a report."""

from collections.abc import Sequence

from biasengine.core.errors import notice
from biasengine.evaluation.options import EvalOptions
from biasengine.evaluation.results import Evaluation
from biasengine.operations.scoring import compare, evaluated
from biasengine.operations.workspace import Request, WrittenPlan
from biasengine.report.files import export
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
    request = Request(plans, json_keys={"statement": statement.word})
    compare.show(state, request, {**options_of(statement, state), "sizes": wanted})


@register('report "FILE"… [PLAN, …]')
def report(state: ScriptState, statement: Statement) -> None:
    """Write the last comparison, learning curve, search or rating as a page, a table or a plot.

    The file's ending says which: .html; .csv, .tsv, .md or .tex; .png, .svg or .pdf. Plans after the files
    are compared first.
    """
    paths, result = [word.path for word in statement.words], state.result
    export.check_outputs(paths, (), state.inputs())
    if statement.plans or result is None:
        result = evaluated(state, statement.plans, EvalOptions(**state.defaults_for({})))
    for path in paths:
        export.write_report(result, path)
    notice(f"wrote {', '.join(paths)}")
