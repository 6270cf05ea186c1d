"""`biasengine eval`."""

import click

from biasengine.cli import options, outputs, ratings
from biasengine.core.errors import notice
from biasengine.core.images import image_format
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.ladder import Significance
from biasengine.evaluation.protocol import labelled_plans, run_protocol
from biasengine.evaluation.results import split_label
from biasengine.model.session import Session
from biasengine.plan.compile import for_cases
from biasengine.report.blocks import Heading
from biasengine.report.files import export
from biasengine.report.files.histogram import draw_histogram, histogram_lines
from biasengine.report.files.summary import Summary
from biasengine.report.predictions import write_predictions
from biasengine.report.scores import scores_view
from biasengine.report.terminal import show, show_json


@options.engine_command("eval")
@options.data
@click.option(
    "-e",
    "--expression",
    "expressions",
    metavar="EXPR",
    multiple=True,
    help="A plan to score, or LABEL=PLAN; repeat it.",
)
@click.option(
    "--test", "tests", metavar="FILE", multiple=True, help="Fit on DATA and score this file; may be repeated."
)
@click.option("--loo", is_flag=True, help="Leave one case out at a time, or one --group.")
@options.folds
@outputs.stratify
@outputs.split_repeats
@click.option("--score", "scores", metavar="A,B,…", multiple=True, help=f"The scores: {outputs.SCORES}.")
@click.option("--repeats", metavar="N", type=click.IntRange(1), default=1, help="Average over so many seeds.")
@click.option("--sizes", metavar="A,B,…", help="Add a learning curve: numbers of training cases, or 10%,50%.")
@outputs.significance
@outputs.report
@click.option("--predictions", metavar="FILE", help="Keep each case's answer, as .csv, .jsonl, or else TSV.")
@click.option("--histogram", is_flag=True, help="Show in how many folds each feature was kept.")
@click.option("--histogram-image", metavar="FILE", help="Draw that histogram, for the last plan.")
@ratings.ratings_option
@ratings.by_option
@outputs.cluster_option
def command(
    session: Session,
    data: tuple[str, ...],
    expressions: tuple[str, ...],
    tests: tuple[str, ...],
    loo: bool,
    stratify: bool,
    split_repeats: bool,
    scores: tuple[str, ...],
    repeats: int,
    sizes: str | None,
    significance: Significance,
    reports: tuple[str, ...],
    predictions: str | None,
    histogram: bool,
    histogram_image: str | None,
    items_file: str | None,
    by: str | None,
    cluster: str | None,
) -> None:
    """Score expressions on DATA, all on the same folds, each with a paired test against the first."""
    reader = session.reader(data)
    plans = labelled_plans(expressions, session.plan)
    if items_file or by:
        named = [(split_label(text)[0] or text, plan) for text, plan in plans]
        ratings.compare(session, data, named, items_file, by, reports)
        return
    if histogram_image:
        image_format(histogram_image)
    export.check_outputs(reports, [predictions, histogram_image], reader.inputs([*data, *tests]))
    for name in set(data) & set(tests):
        notice(f"{name} is both learned from and tested on, so each of its cases finds itself")
    cases = reader.read(data)
    plans = [(text, for_cases(plan, reader.task, cases)) for text, plan in plans]
    plans = plans or labelled_plans([reader.task.recommended_for(cases)], session.plan)
    test = session.read_like(cases, tests, solved=True) if tests else None
    experiment = Experiment(
        cases,
        reader.task,
        test=test,
        folds=session.folds,
        leave_one_out=loo,
        stratify=stratify,
        split_repeats=split_repeats,
        seed=session.seed,
        jobs=session.jobs,
    )
    evaluation = run_protocol(
        experiment,
        plans,
        session.registry,
        repeats=repeats,
        sizes=() if sizes is None else sizes,
        significance=significance,
        scores=scores,
        count_features=histogram or bool(histogram_image),
        cluster=cluster,
    )
    if session.as_json:
        found = evaluation.to_json()
        for record, result in zip(found["results"], evaluation.results, strict=True):
            record.update({"kept": dict(result.kept)} if histogram else {})
        show_json(found)
    else:
        show(scores_view(evaluation))
        for result in evaluation.results if histogram else ():
            show(["", Heading(result.expression), *histogram_lines(result.kept, evaluation.folds)])
    if predictions:
        write_predictions(evaluation, predictions, open_classes=reader.task.open_classes)
    if histogram_image:
        draw_histogram(evaluation.results[-1].kept, evaluation.folds, histogram_image)
    for path in reports:
        export.write_report(Summary.of_evaluation(evaluation, experiment), path)
