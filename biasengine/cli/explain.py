"""`biasengine explain`."""

import functools
from collections.abc import Callable, Sequence

import click

from biasengine.cases.casebase import CaseBase
from biasengine.cli import options
from biasengine.core.errors import InputError, notice
from biasengine.core.model_files import is_model
from biasengine.data.reading import expected_by
from biasengine.evaluation.experiment import Experiment
from biasengine.model.explaining.explain import Explanation, find_case
from biasengine.model.model import Model
from biasengine.model.predictions import Explainer, explainers
from biasengine.model.session import Session
from biasengine.plan.compile import for_cases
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
    if not is_model(files[0]):
        chosen = _in_cross_validation(session, files, expression, wanted, neighbours)
    elif len(files) < 2 or expression is not None:
        raise InputError("a model brings its own plan, and needs input", "Write: explain MODEL INPUT")
    else:
        model, every_step = session.open_model(files[0]), everything or full or session.as_json
        chosen = _by_model(session, model, files[1:], wanted, neighbours, every_step)
    if not (wanted or everything) and len(chosen) > _SHOWN_UNASKED:
        shown = f"the first {_SHOWN_UNASKED} of {len(chosen):,} cases"
        notice(f"these are {shown}; choose with --case, or give --all")
        chosen = chosen[:_SHOWN_UNASKED]
    for place, explanation in enumerate(explain() for explain in chosen):
        if session.as_json:
            show_json(explanation.to_json())
        else:
            view = explanation_view(explanation) if full else short_view(explanation, stored_cases=neighbours)
            show([*[""] * bool(place), *view])


def _by_model(
    session: Session,
    model: Model,
    files: Sequence[str],
    wanted: Sequence[str],
    neighbours: int,
    every_step: bool,
) -> list[Callable[[], Explanation]]:
    reader = session.reader_like(model.sample)
    if not model.steps:
        cases = reader.read(files, expected_by(model.sample, solved=False))
        return [
            functools.partial(model.explain, cases, n, neighbours=neighbours) for n in _numbers(cases, wanted)
        ]
    found = explainers(model, reader, files, neighbours)
    if unknown := sorted(set(wanted) - {name for name, _ in found}):
        raise InputError(
            f"no word has the id `{unknown[0]}`", "Give a sentence's id and a word's, as in 2:7."
        )
    if not every_step:  # a word's first step is the most particular: its link, before its class and its tag
        found = _first_steps(found)
    return [explain for name, explain in found if name in wanted or not wanted]


def _first_steps(found: Sequence[Explainer]) -> list[Explainer]:
    first: dict[str, Callable[[], Explanation]] = {}
    for name, explain in found:
        first.setdefault(name, explain)
    return list(first.items())


def _in_cross_validation(
    session: Session, files: Sequence[str], expression: str | None, wanted: Sequence[str], neighbours: int
) -> list[Callable[[], Explanation]]:
    reader = session.reader(files)
    plan = session.plan(expression)
    cases = reader.read(files)
    plan = for_cases(plan, reader.task, cases)
    experiment = Experiment(
        cases, reader.task, folds=session.folds, seed=session.seed, jobs=session.jobs, remember=True
    )
    diagnose(plan, experiment.whole)
    return [
        functools.partial(experiment.explain, plan, number, most_neighbours=neighbours)
        for number in _numbers(cases, wanted)
    ]


def _numbers(cases: CaseBase, wanted: Sequence[str]) -> Sequence[int]:
    return [find_case(cases, name) for name in wanted] or range(len(cases))
