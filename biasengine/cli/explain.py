"""`biasengine explain`."""

import functools
from collections.abc import Callable

import click

from biasengine.cli import options
from biasengine.core.errors import InputError, notice
from biasengine.data.reading import expected_by
from biasengine.evaluation.experiment import Experiment
from biasengine.model.container import is_model
from biasengine.model.explain import Explanation, find_case
from biasengine.model.session import Session
from biasengine.plan.diagnose import diagnose
from biasengine.report.explanation import explanation_view
from biasengine.report.short_explanation import short_view
from biasengine.report.terminal import show, show_json

_SHOWN_UNASKED = 5


@options.engine_command("explain")
@click.argument("files", metavar="MODEL INPUT... | DATA...", nargs=-1, required=True)
@options.expression
@click.option("--case", "wanted", metavar="ID", multiple=True, help="A case's id or number; may be repeated.")
@click.option("--all", "everything", is_flag=True, help=f"Every case, not only the first {_SHOWN_UNASKED}.")
@click.option(
    "--neighbours",
    type=click.IntRange(0),
    default=10,
    help="How many --full and --json list; by default, 10.",
)
@click.option("--full", is_flag=True, help="Show every weight and neighbour, not only what decided.")
@options.folds
def command(
    session: Session,
    files: tuple[str, ...],
    expression: str | None,
    wanted: tuple[str, ...],
    everything: bool,
    neighbours: int,
    full: bool,
) -> None:
    """Show why a case gets its answer: its rival, the features that decided, the nearest stored cases.

    Give a MODEL and its INPUT; or DATA, to see a case as cross-validation answers it.
    """
    explain: Callable[[int], Explanation]
    if is_model(files[0]):
        if len(files) < 2 or expression is not None:
            raise InputError("a model brings its own plan, and needs input", "Write: explain MODEL INPUT")
        model = session.open_model(files[0])
        cases = session.reader_like(model.cases).read(files[1:], expected_by(model.cases, solved=False))
        explain = functools.partial(model.explain, cases, neighbours=neighbours)
    else:
        reader = session.reader(files)
        plan = None if expression is None else session.plan(expression)
        cases = reader.read(files)
        plan = plan or session.plan(reader.task.recommended_for(cases))
        experiment = Experiment(
            cases, reader.task, folds=session.folds, seed=session.seed, jobs=session.jobs, remember=True
        )
        diagnose(plan, experiment.whole)
        explain = functools.partial(experiment.explain, plan, most_neighbours=neighbours)
    numbers = [find_case(cases, name) for name in wanted] or range(len(cases))
    if not (wanted or everything) and len(cases) > _SHOWN_UNASKED:
        notice(
            f"these are the first {_SHOWN_UNASKED} of {len(cases):,} cases; choose with --case, or give --all"
        )
        numbers = numbers[:_SHOWN_UNASKED]
    for place, explanation in enumerate(map(explain, numbers)):
        if session.as_json:
            show_json(explanation.to_json())
        else:
            view = explanation_view(explanation) if full else short_view(explanation, stored_cases=neighbours)
            show([*[""] * bool(place), *view])
