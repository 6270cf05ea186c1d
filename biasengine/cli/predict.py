"""`biasengine predict`."""

import click

from biasengine.cli import options
from biasengine.report.models import show_predictions
from biasengine.session import Session


@options.engine_command("predict")
@click.argument("model_file", metavar="MODEL")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--proba", is_flag=True, help="Give each class's share of the vote too.")
def command(session: Session, model_file: str, inputs: tuple[str, ...], proba: bool) -> None:
    """Write INPUT to standard output with MODEL's answers in it. It is read as the model's cases were."""
    model = session.open_model(model_file)
    show_predictions(model, session.reader_like(model.cases), inputs, proba=proba, as_json=session.as_json)
