"""Choosing a plan, and estimating honestly what the choice is worth."""

import contextlib
import itertools
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import BiasEngineError, InputError, choices, notice
from biasengine.core.progress import working
from biasengine.evaluation.experiment import Experiment, task_of
from biasengine.evaluation.folds import Trial
from biasengine.evaluation.options import SearchOptions
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.protocol import checked
from biasengine.evaluation.subsets import Subsets
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.language.spaces import intervals, refuse_outsize
from biasengine.plan.compile import compile_plan, recommendation
from biasengine.plan.diagnose import diagnose
from biasengine.plan.plan import RECOMMENDED, Plan
from biasengine.plugin.registry import Registry
from biasengine.searching.findings import SearchResult
from biasengine.searching.hypotheses import HypothesisTests
from biasengine.searching.journal import Journal
from biasengine.searching.ranges import with_free_biases
from biasengine.searching.rating_search import RatingSearch, responses_seen
from biasengine.searching.score_cache import ScoreCache
from biasengine.searching.scoring import Outcome
from biasengine.searching.space import Space
from biasengine.searching.strategies import STRATEGIES, Budget, Round, SearchRun
from biasengine.searching.suggest import suggested_space

_STARTS_TRIED = 1000
_PLANS_DIAGNOSED = 20


def run_search(
    cases: CaseBase, tree: Node | None, options: SearchOptions, registry: Registry
) -> SearchResult | RatingSearch:
    """Search the space `tree`, or else all biases that suit; and again without each fold, if it is nested."""
    began, limit, task = time.monotonic(), Budget.of(options.budget), task_of(cases, registry)
    options, lenient = checked(options, cases, registry), tree is None
    named = {RECOMMENDED: recommendation(task, registry, cases)}
    start = None if options.start is None else compile_plan(options.start, registry, named)
    name: str = options.strategy or ("greedy" if tree is None or start or intervals(tree) else "exhaustive")
    if name not in STRATEGIES:
        raise InputError(f"there is no strategy `{name}`", choices(name, STRATEGIES, "strategies"))
    if tree is None:
        if options.ratings is not None:
            hint = "Give one, such as: r2l | decay({0.1..3.0}) -> gcm(sensitivity={1.0..30.0})"
            raise InputError("a fit to people needs a space", hint)
        start = start or compile_plan(RECOMMENDED, registry, named)
        tree = parse(suggested_space(start, cases.batch))
        if limit == Budget():
            notice("searching all biases that suit; to bound the time, give a budget, such as 60s")
    if isinstance(options.ratings, Responses):
        tree = with_free_biases(tree, options.ratings, cases)
    space, strategy = Space(tree, registry, keep_ranges=options.ratings is not None), STRATEGIES[name]
    if space.keeps_ranges:
        from biasengine.searching import fitting  # SciPy is slow to import

        fitting.check_ranges(space)
        name, strategy = "fit", fitting.sample_ranges
    if name != "greedy" and limit == Budget():
        greed = ", use --strategy greedy," * (name != "fit")
        refuse_outsize(tree, space.grid.size, f"Give a --budget{greed} or narrow it.")
    experiment = Experiment(cases, options, registry, remember=True)
    partition, items = experiment.partition, experiment.design.ratings
    subsets = Subsets.of(experiment.cases, options.by)
    objective, *further = experiment.scores.choose(options.objective)
    if further and options.objective is not None:
        raise InputError("a search has one objective", "Name one score, such as log-loss.")
    # What each run may see: its trials, and which of people's responses.
    seen: list[tuple[list[Trial], Responses | None]]
    if items:
        seen = [(partition.trials(), among) for among in responses_seen(items, options)]
    else:
        seen = [(partition.trials(hidden), None) for hidden in [(), *partition.outer * options.nested]]
    journal = None if options.journal is None else Journal(options.journal, experiment, objective)
    experiment.diagnose([])
    expected = int(min(space.grid.size, limit.plans)) * sum(len(trials) for trials, _ in seen)
    plans = [*space.covering, *filter(None, [start])]
    with (
        experiment.workers(plans, objective, cluster=options.cluster) as workers,
        working("Searching", expected if name == "exhaustive" and not limit.seconds else None) as advance,
    ):
        cache = ScoreCache(workers, journal, objective, lenient, advance)
        start = _first_that_suits(space, start, cache, experiment)
        drops_early = lenient and limit == Budget()
        whole, *_ = runs = [
            SearchRun(space, trials, cache, start, limit, options.seed, among, drops_early)
            for trials, among in seen
        ]
        whole.record(Round([start], whole.folds))
        deadline = limit.seconds and began + limit.seconds
        proposers = registry.offers("proposer") if lenient and options.formulas else []
        tests = [HypothesisTests(run, experiment, proposers, deadline) for run in runs]
        steps = itertools.zip_longest(*(each.steps(strategy) for each in tests), fillvalue=())
        finished = all(_run(runs, rounds, cache, deadline) for rounds in steps)
        if items:
            return fitting.fit_responses(runs, experiment, options)
        chosen = [next(iter(each.ranking()), start) for each in tests[1:]]
        outer = _outer_scores(chosen, whole)
    experiment.forget()
    ranking = tests[0].ranking()
    _diagnose(ranking[0], [] if lenient else space.covering, experiment)
    return SearchResult(
        space=show(tree),
        strategy=name,
        significance=options.significance,
        start=start,
        score=objective,
        values={plan: whole.value(plan) for plan in ranking},
        evaluated=len(whole.reached),
        work=sum(whole.reached.values()),
        passed_over=len(whole.unsuited),
        out_of_time=not finished,
        chosen=chosen,
        experiment=experiment,
        subsets=subsets,
        hypotheses=tests[0].tested(tests[1:]) if proposers else None,
        _outcomes={plan: whole.outcomes(plan) for plan in ranking},
        _nested=outer,
    )


def _first_that_suits(space: Space, given: Plan | None, cache: ScoreCache, experiment: Experiment) -> Plan:
    """The plan that every run starts with. No score has a say in it."""
    drawn, errors = map(space.plan, space.drawn(experiment.seed)), []
    others = itertools.chain([] if space.keeps_ranges else space.covering, drawn)
    for plan in [space.admit(given)] if given else itertools.islice(others, _STARTS_TRIED):
        if (error := cache.error(plan, experiment.partition.trials())) is None:
            if given and (nearest := space.plan(space.nearest(plan))) != plan:
                notice(f"the space lacks the start; the nearest in it is: {nearest}")
            return plan
        errors.append(error)
    raise errors[0]


def _run(
    runs: Sequence[SearchRun], rounds: Iterable[Iterable[Round]], cache: ScoreCache, deadline: float | None
) -> bool:
    """Score each run's `rounds`, all in step, so that they share their fitting. False if time ran out."""
    for step in itertools.zip_longest(*rounds):
        active = [(run, asked) for run, asked in zip(runs, step, strict=True) if asked]
        products = (itertools.product(asked.plans, run.trials[: asked.folds]) for run, asked in active)
        if not cache.fill(itertools.chain(*products), deadline):
            return False
        for run, asked in active:
            run.record(asked)
    return True


def _outer_scores(chosen: Sequence[Plan], whole: SearchRun) -> list[Outcome]:
    """The score of each outer fold's plan there: the first time that its search meets those cases."""
    wanted = list(zip(chosen, whole.trials, strict=False))
    whole.cache.fill(wanted)
    # A plan that fails on its outer fold has no answer right there; other scores are then the start's.
    failed = (replace(outcome, right=0) for outcome in whole.outcomes(whole.start))
    return list(map(whole.cache.scores.get, wanted, failed))


def _diagnose(best: Plan, written: Sequence[Plan], experiment: Experiment) -> None:
    """Tell of idle stages in the best plan, and of misspelt features in those that the user wrote."""
    naming = [plan for plan in written if any(stage.features for stage in plan.stages())]
    for plan in [best, *naming[:_PLANS_DIAGNOSED]]:
        with contextlib.suppress(BiasEngineError):  # such a plan was passed over
            diagnose(plan, experiment.whole)
