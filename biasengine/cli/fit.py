"""`biasengine fit`."""

import click

from biasengine.cli import options
from biasengine.core.errors import notice
from biasengine.core.files import refuse_overwrite
from biasengine.model.model import Model
from biasengine.model.session import Session
from biasengine.report.blocks import counted
from biasengine.report.models import report_saved


@options.engine_command("fit")
@options.data
@options.expression
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
def command(session: Session, data: tuple[str, ...], expression: str | None, output: str) -> None:
    """Store the cases of DATA and the fitted plan as one file, with all that `predict` needs."""
    reader = session.reader(data)
    plan = session.plan(reader.task.recommended if expression is None else expression)
    refuse_overwrite(output, reader.inputs(data))
    cases = reader.read(data, learn=True)
    model = Model(plan, seed=session.seed, jobs=session.jobs).fit(cases)
    model.save(output)
    if left_out := len(cases) - len(model):
        notice(f"not stored: {counted(left_out, 'case')} with no right answer within reach")
    report_saved(model, output, session.as_json)
