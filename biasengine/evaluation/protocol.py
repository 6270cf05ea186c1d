"""A whole evaluation: its repeats and its learning curve, on as many cores or machines as it is given."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, notice
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.evaluation.experiment import FOLDS, Experiment
from biasengine.evaluation.results import Evaluation, Significance, checked_significance, repeated
from biasengine.model.model import all_cores
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry

MOST_RUNS = 1000


def _sizes(given: Iterable[int | str], available: int) -> list[int]:
    sizes = set()
    for size in given:
        found = re.fullmatch(r"(\d{1,15})|(\d*\.?\d+)%", str(size).strip())
        if not found or not float(found[1] or found[2]) or float(found[2] or 0) > 100:
            hint = "Give numbers of training cases, or shares of them: --sizes 25,50,100 or --sizes 10%,50%."
            raise InputError(f"a size cannot be `{size}`", hint)
        sizes.add(int(found[1]) if found[1] else max(1, round(float(found[2]) * available / 100)))
    if beyond := sorted(size for size in sizes if size > available):
        left_out = ", ".join(map(str, beyond))
        notice(f"there are only {available:,} cases to learn from, so these sizes are left out: {left_out}")
    return sorted(size for size in sizes if size <= available)


def run_protocol(
    experiment: Experiment,
    plans: Sequence[tuple[str, Plan]],
    registry: Registry,
    *,
    repeats: int = 1,
    sizes: Iterable[int | str] = (),
    significance: Significance = "paired",
    count_features: bool = False,
    cluster: str | None = None,
) -> Evaluation:
    """Run an experiment under `repeats` seeds from its own up, with all training cases and at each size."""
    sizes = [*sizes.split(",")] if isinstance(sizes, str) else list(sizes)
    checked_significance(significance)
    if not 1 <= repeats <= MOST_RUNS // (len(sizes) + 1):
        hint = f"Repeats times sizes, the full size included, must be from 1 to {MOST_RUNS:,}."
        raise InputError(f"an evaluation cannot have {repeats * (len(sizes) + 1):,} runs", hint)
    if experiment.leave_one_out and sizes:
        raise InputError("--sizes needs folds or a test file", "Leave out --loo.")
    wanted, seed = [None, *_sizes(sizes, int(experiment.training_sizes.min()))], experiment.seed
    experiment.diagnose(plans)
    runs = list(itertools.product(wanted, range(seed, seed + repeats)))
    # Every run has the same number of folds, and so the same jobs.
    jobs = experiment.jobs_for(plans, count_features)
    all_jobs = [job._replace(seed=run_seed, size=size) for size, run_seed in runs for job in jobs]
    found: dict[int | None, list[Evaluation]] = {size: [] for size in wanted}
    with (
        experiment.workers(dict(plans).values(), registry, most=len(all_jobs), cluster=cluster) as workers,
        working("Evaluating", len(all_jobs)) as advance,
    ):
        answers = workers.map(Experiment.answer, all_jobs)
        for size, run_seed in runs:
            done = zip(jobs, answers, strict=False)
            found[size].append(experiment.variant(run_seed, size).evaluation(plans, done, advance))
    method = (
        experiment.method.removesuffix(f", seed {seed}") + f", mean of seeds {seed} to {seed + repeats - 1}"
    )
    merged = {size: replace(repeated(found[size], method), significance=significance) for size in wanted}
    curve = {size: evaluation for size, evaluation in merged.items() if size is not None}
    return replace(merged[None], curve=curve)


def evaluate(
    cases: CaseBase | Iterable[Case],
    *expressions: str,
    test: CaseBase | Iterable[Case] | None = None,
    folds: int = FOLDS,
    leave_one_out: bool = False,
    count_features: bool = False,
    repeats: int = 1,
    sizes: Iterable[int | str] = (),
    significance: Significance = "paired",
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    registry: Registry | None = None,
) -> Evaluation:
    """Score expressions on the same folds, as `biasengine eval` does; by default, the task's own.

    With `count_features`, each result also says in how many folds each feature kept some weight.
    `repeats` averages over so many seeds, and `sizes` adds a learning curve.
    """
    cases, registry = CaseBase.of(cases), registry or Registry.installed()
    task = Reader(registry, {}, cases.provenance.options).task
    plans = [(str(text), compile_plan(text, registry)) for text in expressions or [task.recommended]]
    test, jobs = None if test is None else CaseBase.of(test), jobs or all_cores()
    return run_protocol(
        Experiment(cases, task, test=test, folds=folds, leave_one_out=leave_one_out, seed=seed, jobs=jobs),
        plans,
        registry,
        repeats=repeats,
        sizes=sizes,
        significance=significance,
        count_features=count_features,
        cluster=cluster,
    )
