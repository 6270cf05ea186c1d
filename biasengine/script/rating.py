"""The statement that scores given answers, and what `compare` and `search` do under the option `ratings`."""

from typing import Any

from biasengine.core.errors import ExpressionError
from biasengine.evaluation.items import Items, read_items
from biasengine.evaluation.ratings import evaluate_ratings, rate
from biasengine.language.parse import parse
from biasengine.plugin.parameters import Parameter
from biasengine.report import ratings as views
from biasengine.script.definitions import Output, options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, WrittenPlan, home_expanded
from biasengine.searching.rating_search import search_ratings

_BY = Parameter("by", None, [str], help="Also correlate for each value of this column of the rated items.")
OPTIONS = (Parameter("ratings", None, [str], help="A file of rated items, to judge the plans by."), _BY)
"""The options that make `compare` and `search` go by ratings."""


@register(
    'rate [PLAN | "MODEL"] "ITEMS" [by=COLUMN] [plot="FILE"]',
    _BY,
    Parameter("plot", None, [str], help="A scatter plot to draw."),
    reads_files=True,
)
def rate_(state: ScriptState, statement: Statement) -> None:
    """Give each item's form or class its share of the votes, and correlate these with a column `rating`."""
    (own, reading), paths = options_of(statement, state), [word.path for word in statement.words]
    model = state.model_for(statement, paths)
    if len(paths) > 1:
        raise ExpressionError(
            "`rate` takes one file of items", "Rate each in turn.", span=statement.words[-1].span
        )
    plots = [home_expanded(own["plot"])] if "plot" in own else []
    views.check_reports(plots)
    state.check_outputs(plots, [word.path for word in statement.words])
    items = read_items(paths[0], state.reader_like(model.cases, reading), model.cases, own.get("by"))
    result = rate(model, items, by=own.get("by"))
    views.show_scores(result, plots, as_json=state.session.as_json, statement=statement.word)
    state.result = result


def compare_by_ratings(state: ScriptState, statement: Statement, options: dict[str, Any]) -> Output:
    """Run `compare` with the option `ratings`."""
    session, items = state.session, _items(state, statement, options)
    state.result = result = evaluate_ratings(
        state.require_loaded().cases,
        items,
        *state.plans(statement),
        by=options.get("by"),
        seed=session.seed,
        jobs=session.jobs,
        registry=session.registry,
    )
    return Output(views.ratings_view(result), result.to_json())


def search_by_ratings(state: ScriptState, statement: Statement, options: dict[str, Any]) -> Output:
    """Run `search` with the option `ratings`."""
    session, items = state.session, _items(state, statement, options, "budget", "nested", "report")
    reports = [home_expanded(options.pop("report"))] if "report" in options else []
    views.check_reports(reports)
    state.check_outputs(reports, [options.pop("ratings")])
    result = search_ratings(
        state.require_loaded().cases,
        items,
        statement.plans[0].tree if statement.plans else None,
        folds=session.folds,
        seed=session.seed,
        jobs=session.jobs,
        registry=session.registry,
        **options,
    )
    for path in reports:
        views.write_report(result, path)
    state.last, state.result = WrittenPlan(result.best, parse(result.best)), result
    return Output(views.ratings_view(result), result.to_json())


def _items(state: ScriptState, statement: Statement, options: dict[str, Any], *allowed: str) -> Items:
    for name in options:
        if "ratings" not in options and name == "by":
            raise ExpressionError("`by` parts rated items", 'Add: ratings="FILE"', span=statement.span)
        if "ratings" in options and name not in ("ratings", "by", *allowed):
            hint = "Leave it out: all the cases are learned from, and plans are judged by Pearson's r."
            raise ExpressionError(f"`{name}` does not go with `ratings`", hint, span=statement.span)
    cases = state.require_loaded().cases
    return read_items(
        home_expanded(options["ratings"]), state.reader_like(cases, {}), cases, options.get("by")
    )
