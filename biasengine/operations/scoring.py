"""Operations that score plans: on folds or test cases, in a search, and against people's ratings."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from biasengine.core.errors import InputError, notice
from biasengine.core.images import image_format
from biasengine.data.declared import Option
from biasengine.data.reading import Reader
from biasengine.evaluation import ratings
from biasengine.evaluation.items import read_items
from biasengine.evaluation.measures import Measure, MeasureOptions
from biasengine.evaluation.options import EvalOptions, JudgingOptions, SearchOptions
from biasengine.evaluation.protocol import run_evaluation
from biasengine.language.nodes import Choice
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.workspace import Request, Workspace, WrittenPlan
from biasengine.plan.compile import recommendation, resolved
from biasengine.plugin.biases import Between
from biasengine.report.blocks import Block, Heading
from biasengine.report.files import export
from biasengine.report.files.histogram import draw_histogram, histogram_lines
from biasengine.report.predictions import write_predictions
from biasengine.report.results import result_view
from biasengine.report.terminal import safe_data
from biasengine.searching.search import run_search
from biasengine.searching.strategies import Budget

_Judging = TypeVar("_Judging", bound=JudgingOptions)
_Reports = Annotated[
    Sequence[str],
    Option("Write a page (.html), a table (.csv, .tsv, .md, .tex) or a plot (.png, .svg, .pdf).", "FILE"),
]


def evaluated(work: Workspace, written: Sequence[WrittenPlan], options: EvalOptions) -> Any:
    """Score plans on the loaded cases. A script keeps its folds, and what is fitted on them."""
    plans, loaded = work.plans(written), work.require_loaded()
    options = _with_items_read(work, work.with_test_read(options))
    experiment = loaded.experiment(options) if work.is_script and options.people_file is None else None
    result = run_evaluation(loaded.cases, plans, options, work.registry, experiment)
    for _, plan in plans if experiment else ():
        loaded.features |= dict.fromkeys(loaded.experiment(options).whole.stored(plan).rows.names)
    return result


def _with_items_read(work: Workspace, options: _Judging) -> _Judging:
    if not isinstance(path := options.people_file, str):
        return options
    cases = work.require_loaded().cases
    reader, measure = work.reader_like(cases, {}), Measure.of(options, cases)
    items = read_items(path, reader, cases, options.by, measure)
    return replace(options, ratings=items) if options.responses is None else replace(options, responses=items)


def _check_outputs(
    work: Workspace, options: JudgingOptions, reports: Sequence[str], others: Sequence[str | None]
) -> None:
    named = (
        options.people_file,
        *(test if isinstance(test := getattr(options, "test", None), tuple) else ()),
    )
    read = Reader(work.registry, {}).inputs(name for name in named if isinstance(name, str))
    export.check_outputs(reports, others, [*work.inputs(), *read], ratings=options.people_file is not None)


@operation("eval DATA... [-e EXPR]...", "compare [LABEL=]PLAN, …")
def compare(
    work: Workspace,
    request: Request,
    options: EvalOptions,
    *,
    report: _Reports = (),
    predictions: Annotated[
        str | None, Option("Keep each case's answer, as .csv, .jsonl or TSV.", "FILE")
    ] = None,
    histogram_image: Annotated[str | None, Option("Draw the histogram of the last plan.", "FILE")] = None,
) -> Outputs:
    """Score plans on the same folds, each with a paired test against the first.

    A plan may have a label, as in: near=r2l | recency
    One with choices, such as memory({3..5}), stands for each of its plans.
    """
    if options.people_file is not None and (predictions or histogram_image):
        flag = "--predictions" if predictions else "--histogram-image"
        raise InputError(
            f"{flag} does not go with --ratings or --responses",
            "Leave it out; `rate` gives each item's score.",
        )
    if predictions and predictions.lower().endswith((".xlsx", ".xls", ".ods")):
        raise InputError("--predictions writes no workbook", "Name a .csv file, which spreadsheets open.")
    if histogram_image:
        image_format(histogram_image)
    _check_outputs(work, options, report, [predictions, histogram_image])
    written = work.each_choice(request.plans)
    if not written and not work.is_script:  # so that the row shows what `recommended` stands for
        cases = work.require_loaded().cases
        tree = recommendation(work.task_of(cases), work.registry, cases)
        written = [WrittenPlan(show(resolved(tree, work.registry)), tree)]
    counting = replace(options, count_features=True) if histogram_image else options
    result = evaluated(work, written, counting)
    work.result, work.compared = result, written

    def view() -> Iterator[Block]:
        yield from result_view(result)
        for plan in result.results if options.count_features else ():
            yield ""
            yield Heading(plan.expression)
            yield from histogram_lines(plan.kept, result.folds)

    def record() -> Any:
        found = result.to_json()
        for place, plan in enumerate(result.results if options.count_features else ()):
            found["results"][place]["kept"] = dict(plan.kept)
        return found

    yield Output(view, record)
    if predictions:
        write_predictions(result, predictions)
    if histogram_image:
        draw_histogram(result.results[-1].kept, result.folds, histogram_image)
    for path in report:
        export.write_report(result, path, origin=request.origin)


@operation("search DATA... [-e SPACE]...", "search [SPACE]")
def search(
    work: Workspace,
    request: Request,
    options: SearchOptions,
    *,
    top: Annotated[int, Between(1), Option("How many plans to list.")] = 10,
    report: _Reports = (),
) -> Outputs:
    """Choose the best plan of a space, and estimate by nested cross-validation what that is worth.

    Without a space, all biases that suit the cases are tried; several spaces are searched as one.
    At the prompt, the best plan becomes the last plan, so that `errors`, `explain` and `save` take it.
    """
    trees = tuple(written.parsed for written in request.plans)
    Budget.of(options.budget)  # a mistake in it should not wait for the reading
    _check_outputs(work, options, report, [os.fspath(options.journal or "")])
    if options.start is not None:
        options = replace(options, start=work.plan([WrittenPlan(str(options.start))]))
    loaded, space = work.require_loaded(), Choice(trees) if len(trees) > 1 else next(iter(trees), None)
    if space and not work.is_script:  # a statement's plans have their names put in already
        space = work.expand(space)
    if loaded.division.get("test") or loaded.division.get("leave_one_out"):
        notice("a search cross-validates the training cases by folds, and never looks at a test file")
    try:
        result = run_search(loaded.cases, space, _with_items_read(work, options), work.registry)
    except KeyboardInterrupt:
        notice(
            "run it again to resume" if options.journal else "with --journal FILE, a search can be resumed"
        )
        raise
    work.last, work.result = WrittenPlan(result.best, parse(result.best)), result
    yield Output(lambda: result_view(result, top), lambda: result.to_json(top))
    for path in report:
        export.write_report(result, path, top, request.origin)


@operation("rate MODEL ITEMS", 'rate [PLAN | "MODEL"] "ITEMS"')
def rate(
    work: Workspace,
    request: Request,
    options: MeasureOptions,
    *,
    by: Annotated[str | None, Option("Also correlate for each value of this column.", "COLUMN")] = None,
    plot: Annotated[Sequence[str], Option("Draw ratings against scores: .png, .svg, .pdf.", "FILE")] = (),
    report: Annotated[Sequence[str], Option("Write the correlations: .csv, .tsv, .md, .tex.", "FILE")] = (),
) -> Outputs:
    """Write ITEMS back with a column `score`: by default, the share of the votes for each item's class.

    If ITEMS has a column `rating`, its correlations with the scores go to standard error.
    """
    named, model = [*request.words], work.model(request)
    if len(request.words) > 1:
        raise InputError("`rate` takes one file of items", "Rate each in turn.")
    reader, files = work.reader_like(model.cases), [*plot, *report]
    export.check_outputs(files, (), [*work.inputs(), *reader.inputs(named)], ratings=True)
    items = read_items(request.words[0], reader, model.cases, by, Measure.of(options, model.cases))
    if files or by:
        items.known_ratings()
    work.result = result = ratings.rate(model, items, by=by)
    yield Output(
        lambda: result_view(result), result.to_json, map(safe_data, map(items.written, [result.scores]))
    )
    for path in files:
        export.write_report(result, path, origin=request.origin)
