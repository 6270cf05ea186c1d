"""A whole evaluation: its repeats and its learning curve, on as many cores or machines as it is given."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, choices, notice
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.items import items_of
from biasengine.evaluation.jobs import answers_in
from biasengine.evaluation.measures import Measure
from biasengine.evaluation.options import EvalOptions, JudgingOptions
from biasengine.evaluation.ratings import RatingComparison, ratings_of
from biasengine.evaluation.results import Evaluation, repeated, result_of
from biasengine.language.parse import split_label
from biasengine.plan.compile import for_cases
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry

MOST_RUNS = 1000
_SIGNIFICANCES = ("paired", "chi-square")
_NOT_WITH_RATINGS = "test leave_one_out stratify split_repeats significance repeats sizes count_features"
_NOT_WITH_RATINGS += " strategy start"

_Options = TypeVar("_Options", bound=JudgingOptions)


def checked(options: _Options, cases: CaseBase, registry: Registry) -> _Options:
    """The same options, with any rated items read. It is an error if some do not go together."""
    if (test := options.significance) not in _SIGNIFICANCES:
        raise InputError(f"there is no test `{test}`", choices(test, _SIGNIFICANCES, "tests"))
    if options.ratings is None:
        if options.by is not None:
            raise InputError("--by parts the items of --ratings", "Add --ratings ITEMS, or leave out --by.")
        if options.measure or options.radius is not None:
            raise InputError("--measure and --radius score the items of --ratings", "Add --ratings ITEMS.")
        if cases.classes.is_classless:
            hint = "Name the class with --class, or judge how familiar some items are: --ratings ITEMS."
            raise InputError("these cases have no class, so no answer is right or wrong", hint)
        return options
    for name in _NOT_WITH_RATINGS.split():
        if (value := getattr(options, name, None)) and value != getattr(type(options), name):
            flag = {"leave_one_out": "loo", "count_features": "histogram"}.get(name, name).replace("_", "-")
            hint = "Leave it out: all the cases are learned from, and plans are judged by the ratings."
            raise InputError(f"--{flag} does not go with --ratings", hint)
    items = items_of(options.ratings, cases, registry, options.by, Measure.of(options, cases))
    items.known_ratings()
    return replace(options, ratings=items)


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


def run_evaluation(
    cases: CaseBase,
    plans: Sequence[tuple[str, Plan]],
    options: EvalOptions,
    registry: Registry,
    experiment: Experiment | None = None,
) -> Evaluation | RatingComparison:
    """Score plans, each under its text, for each seed and training size that `options` ask for.

    An `experiment` on the same cases and folds may be given, so that what it has worked out is used again.
    """
    options = checked(options, cases, registry)
    if experiment is None or options.ratings is not None:
        experiment = Experiment(cases, options, registry)
    plans = [(text, for_cases(plan, experiment.task, cases)) for text, plan in plans]
    sizes = [*options.sizes.split(",")] if isinstance(options.sizes, str) else list(options.sizes)
    if not 1 <= options.repeats <= MOST_RUNS // (len(sizes) + 1):
        hint = f"Repeats times sizes, the full size included, must be from 1 to {MOST_RUNS:,}."
        raise InputError(f"an evaluation cannot have {options.repeats * (len(sizes) + 1):,} runs", hint)
    if experiment.one_at_a_time and sizes:
        raise InputError("--sizes needs folds, groups or a test file", "Leave out --loo.")
    if "order" in cases.carried and not sizes:
        notice("--order is for a learning curve; add --sizes, such as --sizes 25,50,100")
    scores = experiment.scores.choose(options.scores, with_error_rates=bool(sizes))
    seeds = range(experiment.seed, experiment.seed + options.repeats)
    found: dict[int | None, list[Evaluation]] = {None: []}
    found |= {size: [] for size in _sizes(sizes, int(experiment.training_sizes.min()))}
    runs = [(seed, size) for size in found for seed in seeds]
    with contextlib.closing(answers_in(experiment, [plan for _, plan in plans], runs, options)) as answers:
        for (seed, size), answered in zip(runs, answers, strict=True):
            if items := experiment.design.ratings:
                measures = experiment.scores.reported(scores)
                scored = ((split_label(text)[0] or text, answered[plan][0]) for text, plan in plans)
                rated = [ratings_of(name, items, judged, measures, options.by) for name, judged in scored]
                return RatingComparison(rated, len(cases), scores[0])
            run = experiment.variant(seed, size)
            results = [result_of(text, plan, *answered[plan], run, scores) for text, plan in plans]
            rules, test = run.rules(scores), options.significance
            found[size].append(Evaluation(results, rules, scores, experiment, run.method, test))
    curve = {size: repeated(found[size]) for size in found if size is not None}
    return replace(repeated(found[None]), curve=curve)
