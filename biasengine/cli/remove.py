"""`biasengine remove`."""

import click

from biasengine.cli import options
from biasengine.model.session import Session
from biasengine.report.models import report_saved


@options.engine_command("remove", reads_files=False)
@click.argument("model_file", metavar="MODEL")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
def command(session: Session, model_file: str, ids: tuple[str, ...]) -> None:
    """Remove the cases with these IDs from MODEL, and fit it again to those that remain.

    A case without an id of its own goes by the number that it got when it was stored, as `explain` shows it.
    """
    with session.changing_model(model_file) as model:
        model.remove(ids).refit()
    report_saved(model, model_file, session.as_json)
