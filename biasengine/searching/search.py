"""Choosing a plan, and estimating honestly what the choice is worth."""

import contextlib
import itertools
import os
import time
from collections.abc import Callable, Iterator, Sequence

from biasengine.core.errors import BiasEngineError, InputError, choices, notice
from biasengine.core.progress import working
from biasengine.data.frames import Cases
from biasengine.data.reading import Reader, as_cases
from biasengine.evaluation.design import FOLDS
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.folds import Partition, Trial
from biasengine.evaluation.groups import Groups, with_groups
from biasengine.evaluation.ladder import Significance, checked_significance
from biasengine.evaluation.scores import ACCURACY
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.language.spaces import intervals, refuse_outsize
from biasengine.model.model import all_cores
from biasengine.plan.compile import compile_plan, named_by
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry
from biasengine.searching.findings import SearchResult
from biasengine.searching.journal import Journal, identities
from biasengine.searching.score_cache import ScoreCache
from biasengine.searching.scoring import Objective, Outcome, unpack_right
from biasengine.searching.space import Space
from biasengine.searching.strategies import STRATEGIES, Budget, Round, SearchRun
from biasengine.searching.suggest import suggested_space

_STARTS_TRIED = 1000
_PLANS_DIAGNOSED = 20


def search(
    cases: Cases,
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
    groups: Groups = None,
    stratify: bool = False,
    objective: str | None = None,
    split_repeats: bool = False,
) -> SearchResult:
    """Find the best plan of a space, and estimate what that choice is worth, as `biasengine search` does.

    Parameters
    ----------
    cases
        Solved cases, or a data frame whose last column is the class.
    space
        An expression with choices in it. By default, all the biases that suit the cases.
    strategy
        `exhaustive`, `greedy` or `halving`. By default the first; but `greedy` if there is a `start`, a
        continuous range or no `space`.
    start
        The plan to climb from, and to compare the others with.
    budget
        At most so many plans, or so much time, such as `"30s"`.
    nested
        Whether to make the nested estimate, which is most of the work.
    journal
        A file that keeps the scores, from which a stopped search resumes.
    objective
        The score to choose by, such as `"log-loss"`. By default the accuracy, or RMSE for numbers.
    folds, significance, seed, jobs, cluster, registry, groups, stratify, split_repeats
        As for `evaluate`. Groups and repeats are kept whole in the inner folds too.

    Returns
    -------
    SearchResult
        The best plan, the ranking and the nested estimate.

    Examples
    --------
    >>> from biasengine import Case
    >>> cases = [Case(features={"a": str(n % 2), "b": str(n % 3)}, class_=str(n % 2)) for n in range(8)]
    >>> result = search(cases, "keep({a, b})", folds=4)
    >>> result.best, result.nested_accuracy
    ('keep(a)', 1.0)
    """
    began, registry = time.monotonic(), registry or Registry.installed()
    cases = with_groups(as_cases(cases, registry=registry), None, groups)[0]
    reader = Reader(registry, {}, cases.provenance.options)
    space = parse(space, named_by(reader.task, cases)) if isinstance(space, str) else space
    strategy = strategy or (
        "greedy" if space is None or start is not None or intervals(space) else "exhaustive"
    )
    if strategy not in STRATEGIES:
        raise InputError(f"there is no strategy `{strategy}`", choices(strategy, STRATEGIES, "strategies"))
    limit, jobs, significance = Budget.of(budget), jobs or all_cores(), checked_significance(significance)
    suggested = None if start is None else compile_plan(start, registry, named_by(reader.task, cases))
    lenient = space is None
    if space is None:
        suggested = suggested or compile_plan(reader.task.recommended_for(cases), registry)
        space = parse(suggested_space(suggested, cases.batch))
        if limit == Budget():
            notice("searching all biases that suit; to bound the time, give a budget, such as 60s")
    plans = Space(space, registry)
    if strategy != "greedy" and limit == Budget():
        refuse_outsize(plans.tree, plans.grid.size, "Give a --budget, use --strategy greedy, or narrow it.")
    experiment = Experiment(
        cases,
        reader.task,
        folds=folds,
        seed=seed,
        jobs=jobs,
        remember=True,
        nested=nested,
        stratify=stratify,
        split_repeats=split_repeats,
    )
    partition, task = experiment.partition, reader.task_offer.plugin
    score, *further = experiment.scores.choose(objective)
    if further and objective is not None:
        raise InputError("a search has one objective", "Name one score, such as log-loss.")
    kept = None
    if journal is not None:
        kept = Journal(
            journal, identities(cases, partition, seed, task, score.key), task, partition, score != ACCURACY
        )
    experiment.diagnose([])
    with (
        experiment.workers(
            [*plans.covering, *filter(None, [suggested])], registry, cluster=cluster
        ) as workers,
        working("Searching", _expected_scores(strategy, plans, limit, partition, nested)) as advance,
    ):
        cache = ScoreCache(workers, kept, score.name, lenient)
        first = _first_that_suits(plans, suggested, partition.trials(), cache, seed)
        whole, *inner = runs = [
            SearchRun(
                plans, partition.trials(hidden), cache.scores, first, limit, seed, Objective(score, partition)
            )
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
        verdicts={plan: [outcome.right for outcome in whole.outcomes(plan)] for plan in ranking},
        evaluated=len(whole.reached),
        work=sum(whole.reached.values()),
        passed_over=len(whole.unsuited),
        out_of_time=not finished,
        chosen=chosen,
        nested=unpack_right(partition, (outcome.right for outcome in outer)) if nested else None,
        partition=partition,
        experiment=experiment,
        significance=significance,
        _objective=score,
        _outcomes={plan: whole.outcomes(plan) for plan in ranking},
        _nested_outcomes=outer,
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
        failed = [score for trial in trials if not isinstance(score := cache.scores[plan][trial], Outcome)]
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
    """Advance all runs in step, so that they share their fitting. False if time ran out."""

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
) -> tuple[list[Plan], list[Outcome]]:
    """Each outer fold's plan, and its score there: the first time that its search meets those cases."""
    chosen = [next(iter(run.ranking()), whole.start) for run in inner]
    wanted = list(zip(chosen, whole.trials, strict=False))
    cache.fill(wanted)
    # A plan that fails on its outer fold has no answer right there; other scores are then the start's.
    results = [cache.scores[plan][trial] for plan, trial in wanted]
    failed = (outcome._replace(right=0) for outcome in whole.outcomes(whole.start))
    return chosen, [r if isinstance(r, Outcome) else other for r, other in zip(results, failed, strict=False)]


def _diagnose(best: Plan, written: Sequence[Plan], experiment: Experiment) -> None:
    """Tell of idle stages in the best plan, and of misspelt features in those that the user wrote."""
    naming = [plan for plan in written if any(stage.features for stage in plan.stages())]
    for plan in [best, *naming[:_PLANS_DIAGNOSED]]:
        with contextlib.suppress(BiasEngineError):  # such a plan was passed over
            diagnose(plan, experiment.whole)
