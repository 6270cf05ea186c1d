"""The statement that searches a space."""

from biasengine.core.errors import notice
from biasengine.language.parse import parse
from biasengine.plugin.biases import Between
from biasengine.plugin.parameters import Parameter
from biasengine.script import rating
from biasengine.script.definitions import Output, options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, WrittenPlan
from biasengine.searching.strategies import STRATEGIES

_OPTIONS = (
    Parameter("strategy", None, literals=list(STRATEGIES), help="By default exhaustive, or else greedy."),
    Parameter("start", None, [str], help="The plan to climb from: a name, or an expression in quotes."),
    Parameter("budget", None, [str], help='A number of plans, or a time in quotes: "30s".'),
    Parameter("objective", None, [str], help="The score to choose by, such as auc or log-loss."),
    Parameter("nested", True, [bool], help="Whether to make the nested estimate."),
    Parameter("journal", None, [str], help="A file that keeps the scores, to resume from."),
    Parameter("cluster", None, [str], help="The address of a Dask scheduler."),
    Parameter("top", 10, [int], bounds=Between(1), help="How many plans to list."),
    Parameter("report", None, [str], help="A page, table or plot to write."),
    *rating.OPTIONS,
)


@register("search [SPACE] [strategy=NAME] [budget=N]", *_OPTIONS)
def search(state: ScriptState, statement: Statement) -> Output:
    """Choose the best plan of a space, with a nested estimate of what the choice is worth.

    Without a space, all biases that suit the cases are tried. The best plan becomes the last plan, so
    that `errors`, `explain` and `save` take it. With ratings="FILE", the space is fitted to people's ratings.
    """
    from biasengine.report.files import export
    from biasengine.report.files.summary import Summary
    from biasengine.report.search import search_view
    from biasengine.searching.search import search

    session, loaded, options = state.session, state.require_loaded(), options_of(statement, state)[0]
    if "ratings" in options or "by" in options:
        return rating.search_by_ratings(state, statement, options)
    top, report = options.pop("top", 10), options.pop("report", None)
    if report:
        export.report_kind(report)
    state.check_outputs([*filter(None, [report, options.get("journal")])])
    if "start" in options:
        options["start"] = session.plan(options["start"])
    if loaded.test is not None or loaded.leave_one_out:
        notice("a search cross-validates the training cases by folds, and never looks at a test file")
    result = search(
        loaded.cases,
        statement.plans[0].tree if statement.plans else None,
        folds=session.folds,
        seed=session.seed,
        jobs=session.jobs,
        registry=session.registry,
        stratify=loaded.stratify,
        split_repeats=loaded.split_repeats,
        **options,
    )
    state.last, state.result = WrittenPlan(result.best, parse(result.best)), result
    if report:
        export.write_report(Summary.of_search(result, top), report)
    return Output(search_view(result, top), result.to_json(top))
