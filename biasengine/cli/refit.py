"""`biasengine refit`."""

import click

from biasengine.cli import options
from biasengine.model.session import Session
from biasengine.report.models import report_saved


@options.engine_command("refit", reads_files=False)
@click.argument("model_file", metavar="MODEL")
def command(session: Session, model_file: str) -> None:
    """Fit MODEL again to its stored cases, as it must be once a plugin computes something else."""
    with session.changing_model(model_file, refit=True) as model:
        pass
    report_saved(model, model_file, session.as_json)
