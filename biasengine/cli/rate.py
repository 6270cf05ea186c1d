"""`biasengine rate`."""

import click

from biasengine.cli import options, ratings
from biasengine.evaluation.items import read_items
from biasengine.evaluation.ratings import rate
from biasengine.model.session import Session
from biasengine.report import ratings as views
from biasengine.report.files import export


@options.engine_command("rate")
@click.argument("model_file", metavar="MODEL")
@click.argument("items_file", metavar="ITEMS")
@ratings.by_option
@click.option(
    "--plot",
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    help="Draw ratings against scores (.png, .svg, .pdf), or write the correlations (.csv, .tsv, .md, .tex).",
)
def command(
    session: Session, model_file: str, items_file: str, by: str | None, reports: tuple[str, ...]
) -> None:
    """Write ITEMS back with a column `score`: the share of MODEL's votes that each item's form or class gets.

    If ITEMS has a column `rating`, its correlations with the scores go to standard error.
    """
    model = session.open_model(model_file)
    reader = session.reader_like(model.cases)
    views.check_reports(reports)
    export.check_outputs((), reports, [model_file, *reader.inputs([items_file])])
    items = read_items(items_file, reader, model.cases, by)
    views.show_scores(rate(model, items, by=by), reports, as_json=session.as_json)
