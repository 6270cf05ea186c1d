"""`--ratings`, under which `eval` and `search` judge plans by people's ratings in place of accuracy."""

from collections.abc import Sequence

import click
from click.core import ParameterSource

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.evaluation.items import Items, read_items
from biasengine.evaluation.ratings import evaluate_ratings
from biasengine.language.nodes import Node
from biasengine.language.parse import substitute
from biasengine.model.session import Session
from biasengine.plan.plan import Plan
from biasengine.report import ratings as views
from biasengine.report.files import export
from biasengine.report.terminal import show, show_json
from biasengine.searching.rating_search import search_ratings

_FLAGS_THAT_APPLY = {"--ratings", "--by", "--expression", "--report", "--budget", "--no-nested"}

by_option = click.option(
    "--by", metavar="COLUMN", help="Also correlate for each value of this column of ITEMS."
)
ratings_option = click.option(
    "--ratings",
    "items_file",
    metavar="ITEMS",
    help="Fit on DATA, and judge by the correlation with these items' `rating`.",
)


def compare(
    session: Session,
    data: Sequence[str],
    plans: Sequence[tuple[str, Plan]],
    items_file: str | None,
    by: str | None,
    reports: Sequence[str],
) -> None:
    """Run `eval --ratings`."""
    cases, items = _read(session, data, items_file, by, reports)
    result = evaluate_ratings(
        cases, items, *plans, by=by, seed=session.seed, jobs=session.jobs, registry=session.registry
    )
    _show(session, result, reports)


def search(
    session: Session,
    data: Sequence[str],
    space: Node | None,
    items_file: str | None,
    by: str | None,
    reports: Sequence[str],
    budget: str | None,
    nested: bool,
) -> None:
    """Run `search --ratings`."""
    cases, items = _read(session, data, items_file, by, reports)
    result = search_ratings(
        cases,
        items,
        space and substitute(space, session.named),
        by=by,
        budget=budget,
        folds=session.folds,
        nested=nested,
        seed=session.seed,
        jobs=session.jobs,
        registry=session.registry,
    )
    _show(session, result, reports)


def _read(
    session: Session, data: Sequence[str], items_file: str | None, by: str | None, reports: Sequence[str]
) -> tuple[CaseBase, Items]:
    if items_file is None:
        raise InputError("--by parts the items of --ratings", "Add --ratings ITEMS, or leave out --by.")
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        own = isinstance(option, click.Option) and option.opts[-1] != "--folds"
        if given and own and not _FLAGS_THAT_APPLY.intersection(option.opts):
            hint = "Leave it out: all of DATA is learned from, and plans are judged by Pearson's r."
            raise InputError(f"{option.opts[-1]} does not go with --ratings", hint)
    reader = session.reader(data)
    views.check_reports(reports)
    export.check_outputs((), reports, reader.inputs([*data, items_file]))
    session.recommend(reader.task, cases := reader.read(data))
    return cases, read_items(items_file, session.reader_like(cases, {}), cases, by)


def _show(session: Session, result: views.RatingResult, reports: Sequence[str]) -> None:
    if session.as_json:
        show_json(result.to_json())
    else:
        show(views.ratings_view(result))
    for path in reports:
        views.write_report(result, path)
