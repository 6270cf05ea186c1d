"""Statements that score plans on the loaded cases, and write the scores as a report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from biasengine.core.errors import notice
from biasengine.evaluation.ladder import Significance
from biasengine.evaluation.protocol import run_protocol
from biasengine.plan.plan import Plan
from biasengine.plugin.biases import Between
from biasengine.plugin.parameters import Parameter
from biasengine.report import ratings
from biasengine.report.files import export
from biasengine.report.files.summary import Summary
from biasengine.report.predictions import write_predictions
from biasengine.report.scores import scores_view
from biasengine.script import rating
from biasengine.script.definitions import Output, options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, home_expanded, with_label
from biasengine.searching.findings import SearchResult

_OPTIONS = (
    Parameter("score", (), [str], many=True, help="The scores to give, such as auc,log-loss."),
    Parameter("repeats", 1, [int], bounds=Between(1), help="Over how many seeds to average."),
    Parameter("significance", "paired", literals=list(get_args(Significance)), help="The test behind p."),
    Parameter("predictions", None, [str], help="A file to keep each case's answer in."),
)
_PLANS_IN_A_SEARCH_REPORT = 10


@register("compare [LABEL=]PLAN, …", *_OPTIONS, *rating.OPTIONS)
def compare(state: ScriptState, statement: Statement) -> Output:
    """Score plans on the same folds, each with a paired test against the first.

    An expression alone on a line is scored in the same way. A plan may have a label, and options may
    follow: compare base, near=r2l | recency score=auc
    """
    options = options_of(statement, state)[0]
    if "ratings" in options or "by" in options:
        return rating.compare_by_ratings(state, statement, options)
    return _evaluate(state, state.plans(statement), options)


@register("sizes N,N… [PLAN, …]", *_OPTIONS)
def sizes(state: ScriptState, statement: Statement) -> Output:
    """Give a learning curve, at numbers of training cases or at shares of them: sizes 25,50% base, r2l

    Without plans, those of the last comparison are meant. To learn the cases in the order of a column,
    load them with order=COLUMN.
    """
    options, plans = options_of(statement, state)[0], state.plans(statement)
    if (
        not statement.plans
        and isinstance(state.result, tuple)
        and state.result[0].results[-1].plan == plans[0][1]
    ):
        compared = state.result[0].results
        plans = [(with_label(result.expression, result.label), result.plan) for result in compared]
    return _evaluate(
        state, plans, options, [size for word in statement.words for size in word.text.split(",")]
    )


def _evaluate(
    state: ScriptState, plans: Sequence[tuple[str, Plan]], options: dict[str, Any], sizes: Sequence[str] = ()
) -> Output:
    loaded, scores, repeats = state.require_loaded(), options.get("score", ()), options.get("repeats", 1)
    outputs = [home_expanded(options["predictions"])] if "predictions" in options else []
    state.check_outputs(outputs)
    if sizes or repeats > 1:
        registry = state.session.registry
        evaluation = run_protocol(
            loaded.experiment, plans, registry, repeats=repeats, sizes=sizes, scores=scores
        )
    else:
        evaluation = loaded.evaluate(plans, scores)
    if significance := options.get("significance"):
        curve = {size: replace(point, significance=significance) for size, point in evaluation.curve.items()}
        evaluation = replace(evaluation, significance=significance, curve=curve)
    for path in outputs:
        write_predictions(evaluation, path, open_classes=loaded.experiment.task.open_classes)
    state.result = evaluation, loaded.experiment
    return Output(scores_view(evaluation), evaluation.to_json())


@register('report "FILE"… [PLAN, …]')
def report(state: ScriptState, statement: Statement) -> None:
    """Write the last comparison, learning curve, search or rating as a page, a table or a plot.

    The file's ending says which: .html; .csv, .tsv, .md or .tex; .png, .svg or .pdf. Plans after the files
    are compared first.
    """
    paths, result = [word.path for word in statement.words], state.result
    state.check_outputs(paths)
    if statement.plans or result is None:
        loaded = state.require_loaded()
        result = loaded.evaluate(state.plans(statement)), loaded.experiment
    if isinstance(result, tuple | SearchResult):
        export.check_outputs(paths, (), [])
        summary = (
            Summary.of_evaluation(*result)
            if isinstance(result, tuple)
            else Summary.of_search(result, _PLANS_IN_A_SEARCH_REPORT)
        )
        for path in paths:
            export.write_report(summary, path)
    else:
        ratings.check_reports(paths)
        for path in paths:
            ratings.write_report(result, path)
    notice(f"wrote {', '.join(paths)}")
