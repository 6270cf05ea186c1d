"""A whole evaluation: its repeats and its learning curve, on as many cores or machines as it is given."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, notice
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.evaluation.experiment import FOLDS, Answered, Experiment
from biasengine.evaluation.results import Evaluation, Significance, checked_significance, repeated
from biasengine.evaluation.workers import Workers
from biasengine.model.model import all_cores
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry

MOST_RUNS = 1000


@dataclass(frozen=True, eq=False)
class Setup:
    cases: CaseBase
    test: CaseBase | None = None
    folds: int = FOLDS
    leave_one_out: bool = False
    count_features: bool = False


class _Order(NamedTuple):
    seed: int
    size: int | None
    folds: range | None
    keys: Sequence[str]


class _Desk:
    def __init__(self, setup: Setup, registry: Registry, threads: int, plans: Iterable[Plan] = ()) -> None:
        self.setup, self.registry, self.threads = setup, registry, threads
        self.reader = Reader(registry, {}, setup.cases.provenance.options)
        self._plans = {plan.key: plan for plan in plans}
        self._last: Experiment | None = None

    def experiment(self, seed: int, size: int | None) -> Experiment:
        if self._last is None or (self._last.seed, self._last.size) != (seed, size):
            setup = self.setup
            self._last = Experiment(
                setup.cases,
                self.reader.task,
                test=setup.test,
                folds=setup.folds,
                leave_one_out=setup.leave_one_out,
                seed=seed,
                jobs=self.threads,
                size=size,
            )
        return self._last

    def answer(self, order: _Order) -> list[Answered]:
        for key in order.keys:
            if key not in self._plans:
                self._plans[key] = compile_plan(key, self.registry, quiet=True)
        plans = [self._plans[key] for key in order.keys]
        return self.experiment(order.seed, order.size).answer(order.folds, plans, self.setup.count_features)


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
    setup: Setup,
    plans: Sequence[tuple[str, Plan]],
    registry: Registry,
    *,
    repeats: int = 1,
    sizes: Iterable[int | str] = (),
    significance: Significance = "paired",
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
) -> tuple[Evaluation, Experiment]:
    """The evaluation; and its first run, which can explain each answer."""
    sizes = [*sizes.split(",")] if isinstance(sizes, str) else list(sizes)
    distinct = [plan for _, plan in plans]
    checked_significance(significance)
    if not 1 <= repeats <= MOST_RUNS // (len(sizes) + 1):
        hint = f"Repeats times sizes, the full size included, must be from 1 to {MOST_RUNS:,}."
        raise InputError(f"an evaluation cannot have {repeats * (len(sizes) + 1):,} runs", hint)
    if setup.leave_one_out and sizes:
        raise InputError("--sizes needs folds or a test file", "Leave out --loo.")
    desk = _Desk(setup, registry, jobs, distinct)
    first = desk.experiment(seed, None)
    wanted = [None, *_sizes(sizes, int(first.training_sizes.min()))]
    first.diagnose(plans)
    runs = list(itertools.product(wanted, range(seed, seed + repeats)))
    # Every run has the same number of folds, and so the same shifts.
    shifts = first.shifts(distinct, setup.count_features)
    orders = [
        _Order(run_seed, size, folds, [plan.key for plan in shifted])
        for size, run_seed in runs
        for folds, shifted in shifts
    ]
    needed = {desk.reader.task_offer.plugin, *(stage.offer.plugin for p in distinct for stage in p.stages())}
    build = functools.partial(_Desk, setup)
    found: dict[int | None, list[Evaluation]] = {size: [] for size in wanted}
    with (
        Workers(desk, build, registry, needed, jobs=jobs, most=len(orders), cluster=cluster) as workers,
        working("Evaluating", len(orders)) as advance,
    ):
        results = workers.map(_Desk.answer, orders)
        for size, run_seed in runs:
            done = []
            for answered in itertools.islice(results, len(shifts)):
                done.append(answered)
                advance(1)
            found[size].append(desk.experiment(run_seed, size).evaluation(plans, shifts, done))
    method = f"{first.method.removesuffix(f', seed {seed}')}, mean of seeds {seed} to {seed + repeats - 1}"
    merged = {size: replace(repeated(found[size], method), significance=significance) for size in wanted}
    curve = {size: evaluation for size, evaluation in merged.items() if size is not None}
    return replace(merged[None], curve=curve), first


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
    texts = expressions or [Reader(registry, {}, cases.provenance.options).task.recommended]
    return run_protocol(
        Setup(cases, None if test is None else CaseBase.of(test), folds, leave_one_out, count_features),
        [(str(text), compile_plan(text, registry)) for text in texts],
        registry,
        repeats=repeats,
        sizes=sizes,
        significance=significance,
        seed=seed,
        jobs=jobs or all_cores(),
        cluster=cluster,
    )[0]
