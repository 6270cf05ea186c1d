"""`biasengine apply`."""

from biasengine.cli import options
from biasengine.model.explaining.applied import applied
from biasengine.model.session import Session
from biasengine.plan.compile import for_cases
from biasengine.plan.training import TrainingSet
from biasengine.report.plans import applied_view
from biasengine.report.terminal import show, show_json


@options.engine_command("apply")
@options.data
@options.expression
def command(session: Session, data: tuple[str, ...], expression: str | None) -> None:
    """Show each case of DATA as the plan leaves it: its features, their weights and its class."""
    reader = session.reader(data)
    plan = session.plan(expression)
    cases = reader.read(data)
    plan = for_cases(plan, reader.task, cases)
    records = applied(plan, TrainingSet(cases, session.seed, reader.task), cases, range(len(cases)))
    if session.as_json:
        show_json(list(records))
    else:
        show(applied_view(records))
