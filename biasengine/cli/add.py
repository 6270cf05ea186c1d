"""`biasengine add`."""

import click

from biasengine.cli import options
from biasengine.data.reading import expected_by
from biasengine.model.session import Session
from biasengine.report.models import report_saved


@options.engine_command("add")
@click.argument("model_file", metavar="MODEL")
@options.data
def command(session: Session, model_file: str, data: tuple[str, ...]) -> None:
    """Add the cases of DATA to MODEL and fit it again, as if all had been fitted together."""
    with session.changing_model(model_file) as model:
        reader = session.reader_like(old := model.cases)
        new = reader.read(data, expected_by(old, solved=True), learn=True)
        model.refit(new)
    report_saved(model, model_file, session.as_json)
