"""Choosing a plan, and estimating honestly what the choice is worth."""

import contextlib
import itertools
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import BiasEngineError, InputError, choices, notice
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.evaluation.experiment import FOLDS, Experiment
from biasengine.evaluation.findings import SearchResult
from biasengine.evaluation.folds import Partition, Trial
from biasengine.evaluation.journal import Journal, identity
from biasengine.evaluation.results import Significance, checked_significance
from biasengine.evaluation.score_cache import ScoreCache
from biasengine.evaluation.scoring import unpack_right
from biasengine.evaluation.space import Space
from biasengine.evaluation.strategies import STRATEGIES, Budget, Round, SearchRun
from biasengine.evaluation.suggest import suggested_space
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.language.spaces import refuse_outsize
from biasengine.model.model import all_cores
from biasengine.plan.compile import compile_plan
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry

_STARTS_TRIED = 1000
_PLANS_DIAGNOSED = 20


def search(
    cases: CaseBase | Iterable[Case],
    space: str | Node | None = None,
    *,
    strategy: str | None = None,
    start: str | Plan | None = None,
    budget: int | str | None = None,
    folds: int = FOLDS,
    nested: bool = True,
    significance: Significance = "paired",
    journal: str | os.PathLike[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    registry: Registry | None = None,
) -> SearchResult:
    """Find the best plan of a space, as `biasengine search` does.

    The `strategy` is `exhaustive`, `greedy` or `halving`: by default the first, or `greedy` if there is a
    `start` or no `space`. The `budget` is a number of plans, or a time such as "30s".
    """
    began, cases, registry = time.monotonic(), CaseBase.of(cases), registry or Registry.installed()
    strategy = strategy or ("greedy" if space is None or start is not None else "exhaustive")
    if strategy not in STRATEGIES:
        raise InputError(f"there is no strategy `{strategy}`", choices(strategy, STRATEGIES, "strategies"))
    limit, jobs, significance = Budget.of(budget), jobs or all_cores(), checked_significance(significance)
    reader = Reader(registry, {}, cases.provenance.options)
    suggested = None if start is None else compile_plan(start, registry)
    lenient = space is None
    if space is None:
        suggested = suggested or compile_plan(reader.task.recommended, registry)
        space = suggested_space(suggested, cases.batch)
        if limit == Budget():
            notice("searching all biases that suit; to bound the time, give a budget, such as 60s")
    plans = Space(parse(space) if isinstance(space, str) else space, registry)
    if strategy != "greedy" and limit == Budget():
        refuse_outsize(plans.tree, plans.grid.size, "Give a --budget, use --strategy greedy, or narrow it.")
    experiment = Experiment(
        cases, reader.task, folds=folds, seed=seed, jobs=jobs, remember=True, nested=nested
    )
    partition, task = experiment.partition, reader.task_offer.plugin
    kept = None if journal is None else Journal(journal, identity(cases, partition, seed, task), partition)
    with (
        experiment.workers(
            [*plans.covering, *filter(None, [suggested])], registry, cluster=cluster
        ) as workers,
        working("Searching", _expected_scores(strategy, plans, limit, partition, nested)) as advance,
    ):
        cache = ScoreCache(workers, kept, lenient)
        first = _first_that_suits(plans, suggested, partition.trials(), cache, seed)
        whole, *inner = runs = [
            SearchRun(plans, partition.trials(hidden), cache.scores, first, limit, seed)
            for hidden in [(), *(partition.outer if nested else ())]
        ]
        whole.record(Round([first], whole.folds))
        deadline = None if limit.seconds is None else began + limit.seconds
        finished = _run(runs, strategy, cache, deadline, advance)
        chosen, outer = _outer_scores(inner, whole, cache)
    experiment.forget()
    ranking = whole.ranking()
    _diagnose(ranking[0], [] if lenient else plans.covering, experiment)
    return SearchResult(
        space=show(plans.tree),
        strategy=strategy,
        start=first,
        verdicts={plan: whole.verdicts(plan) for plan in ranking},
        evaluated=len(whole.reached),
        work=sum(whole.reached.values()),
        passed_over=len(whole.unsuited),
        out_of_time=not finished,
        chosen=chosen,
        nested=unpack_right(partition, outer) if nested else None,
        partition=partition,
        experiment=experiment,
        significance=significance,
    )


def _expected_scores(
    strategy: str, space: Space, limit: Budget, partition: Partition, nested: bool
) -> int | None:
    """How many scores the search will take, where that can be told."""
    if strategy != "exhaustive" or limit.seconds:
        return None
    trials = sum(len(partition.trials(hidden)) for hidden in [(), *(partition.outer if nested else ())])
    return int(min(space.grid.size, limit.plans)) * trials


def _first_that_suits(
    space: Space, suggested: Plan | None, trials: Sequence[Trial], cache: ScoreCache, seed: int
) -> Plan:
    """The plan that every run starts with. No score has a say in it."""
    others = itertools.chain(space.covering, map(space.plan, space.drawn(seed)))
    errors = []
    for plan in [space.admit(suggested)] if suggested else itertools.islice(others, _STARTS_TRIED):
        cache.fill((plan, trial) for trial in trials)
        failed = [score for trial in trials if not isinstance(score := cache.scores[plan][trial], int)]
        if not failed:
            if suggested and space.plan(space.nearest(plan)) != plan:
                notice(f"the space lacks the start; the nearest in it is: {space.plan(space.nearest(plan))}")
            return plan
        errors.append(failed[0])
    raise errors[0]


def _run(
    runs: Sequence[SearchRun],
    strategy: str,
    cache: ScoreCache,
    deadline: float | None,
    advance: Callable[[int], None],
) -> bool:
    """Run all runs in step, so that they share their fitting. False if time ran out."""

    def rounds(run: SearchRun) -> Iterator[Round]:
        yield Round([run.start], run.folds)
        yield from STRATEGIES[strategy](run)

    for step in itertools.zip_longest(*map(rounds, runs)):
        active = [(run, asked) for run, asked in zip(runs, step, strict=True) if asked]
        wanted = (
            (plan, trial)
            for run, asked in active
            for plan in asked.plans
            for trial in run.trials[: asked.folds]
        )
        if not cache.fill(wanted, deadline, advance):
            return False
        for run, asked in active:
            run.record(asked)
    return True


def _outer_scores(
    inner: Sequence[SearchRun], whole: SearchRun, cache: ScoreCache
) -> tuple[list[Plan], list[int]]:
    """Each outer fold's plan, and its score there: the first time that its search meets those cases."""
    chosen = [next(iter(run.ranking()), whole.start) for run in inner]
    wanted = list(zip(chosen, whole.trials, strict=False))
    cache.fill(wanted)
    scores = (cache.scores[plan][trial] for plan, trial in wanted)
    return chosen, [score if isinstance(score, int) else 0 for score in scores]


def _diagnose(best: Plan, written: Sequence[Plan], experiment: Experiment) -> None:
    """Tell of idle stages in the best plan, and of misspelt features in those that the user wrote."""
    naming = [plan for plan in written if any(stage.features for stage in plan.stages())]
    for plan in [best, *naming[:_PLANS_DIAGNOSED]]:
        with contextlib.suppress(BiasEngineError):  # such a plan was passed over
            diagnose(plan, experiment.whole)
