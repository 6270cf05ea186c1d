"""`biasengine predict`."""

import click

from biasengine.cli import options
from biasengine.cli.outputs import cluster_option
from biasengine.evaluation.remote import on_cluster
from biasengine.model.session import Session
from biasengine.report.models import show_predictions


@options.engine_command("predict")
@click.argument("model_file", metavar="MODEL")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--proba", is_flag=True, help="Give each class's share of the vote too.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Give the N best answers, in order.")
@cluster_option
def command(
    session: Session,
    model_file: str,
    inputs: tuple[str, ...],
    proba: bool,
    top: int | None,
    cluster: str | None,
) -> None:
    """Write INPUT to standard output with MODEL's answers in it. It is read as the model's cases were.

    With - as INPUT, each line of standard input is answered as it arrives.
    """
    with on_cluster(session.open_model(model_file), model_file, cluster, session.registry) as model:
        show_predictions(
            model, session.reader_like(model.sample), inputs, proba=proba, as_json=session.as_json, top=top
        )
