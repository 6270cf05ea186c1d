"""`biasengine fit`."""

import click

from biasengine.cli import options
from biasengine.core.errors import InputError, notice
from biasengine.core.files import refuse_overwrite
from biasengine.data.reading import Reader
from biasengine.model.model import Model
from biasengine.model.pipelines import fit_steps
from biasengine.model.session import Session
from biasengine.plan.plan import RECOMMENDED
from biasengine.report.blocks import counted
from biasengine.report.models import report_saved


@options.engine_command("fit")
@options.data
@options.expression
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
def command(session: Session, data: tuple[str, ...], expression: str | None, output: str) -> None:
    """Store the cases of DATA and the fitted plan as one file, with all that `predict` needs."""
    reader = session.reader(data)
    if reader.task.steps:
        _fit_pipeline(session, reader, data, expression, output)
        return
    plan = session.plan(expression)
    refuse_overwrite(output, reader.inputs(data))
    cases = reader.read(data, learn=True)
    model = Model(plan, seed=session.seed, jobs=session.jobs).fit(cases)
    model.save(output)
    if left_out := len(cases) - len(model):
        notice(f"not stored: {counted(left_out, 'case')} with no right answer within reach")
    report_saved(model, output, session.as_json)


def _fit_pipeline(
    session: Session, reader: Reader, data: tuple[str, ...], expression: str | None, output: str
) -> None:
    if expression not in (None, RECOMMENDED):
        message = f"the task `{reader.task_offer.name}` has a plan for each of its steps, and takes no -e"
        raise InputError(message, "Leave -e out. To try a plan, fit one of the steps as a task of its own.")
    refuse_overwrite(output, reader.inputs(data))
    model = fit_steps(reader, data, session.seed, session.jobs)
    model.save(output)
    report_saved(model, output, session.as_json)
