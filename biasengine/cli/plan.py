"""`biasengine plan`."""

import click

from biasengine.cli import options
from biasengine.data.reading import Reader
from biasengine.model.session import Session
from biasengine.plan.plan import RECOMMENDED
from biasengine.report.plans import plan_json, plan_view
from biasengine.report.terminal import show, show_json


@options.engine_command("plan", reads_files=False)
@click.argument("expression")
@click.option("--task", metavar="TASK", help="The task whose plan `recommended` stands for.")
def command(session: Session, expression: str, task: str | None) -> None:
    """Show the plan that EXPRESSION stands for, phase by phase."""
    if task or RECOMMENDED in expression:
        session.recommend(Reader(session.registry, {"task": task}, session.defaults).task)
    plan = session.plan(expression)
    if session.as_json:
        show_json(plan_json(plan))
    else:
        show(plan_view(plan))


command.ignore_unknown_options = True  # an expression may start with `->`
