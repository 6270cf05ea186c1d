"""A whole evaluation: its repeats and its learning curve, on as many cores or machines as it is given."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, choices, notice
from biasengine.evaluation.design import answers_in_sequence
from biasengine.evaluation.experiment import Experiment, task_of
from biasengine.evaluation.items import items_of
from biasengine.evaluation.jobs import answers_in
from biasengine.evaluation.measures import Measure
from biasengine.evaluation.options import EvalOptions, JudgingOptions
from biasengine.evaluation.people.reading import gather
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.ratings import RatingComparison, null_ratings, ratings_of
from biasengine.evaluation.results import Evaluation, repeated, result_of
from biasengine.evaluation.subsets import Subsets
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
    """The same options, with any responses read into `ratings`. It is an error if some do not go together."""
    if (test := options.significance) not in _SIGNIFICANCES:
        raise InputError(f"there is no test `{test}`", choices(test, _SIGNIFICANCES, "tests"))
    if options.ratings is not None and options.responses is not None:
        raise InputError("--ratings and --responses are two ways to give one file", "Keep --responses.")
    rated = options.responses is None
    if (given := options.ratings if rated else options.responses) is None:
        for name in (name for name in ("condition", "pool", "each") if getattr(options, name, None)):
            raise InputError(
                f"--{name} is for a fit to people", f"Add --responses FILE, or leave out --{name}."
            )
        if options.measure or options.radius is not None:
            raise InputError("--measure and --radius score the items of --ratings", "Add --ratings ITEMS.")
        if cases.classes.is_classless:
            hint = "Name the class with --class, or judge how familiar some items are: --ratings ITEMS."
            raise InputError("these cases have no class, so no answer is right or wrong", hint)
        return options
    for name in _NOT_WITH_RATINGS.split():
        if (value := getattr(options, name, None)) and value != getattr(type(options), name):
            flag = {"leave_one_out": "loo", "count_features": "histogram"}.get(name, name).replace("_", "-")
            hint = "Leave it out: all the cases are learned from, and plans are judged by what people did."
            raise InputError(f"--{flag} does not go with --{'ratings' if rated else 'responses'}", hint)
    items = items_of(given, cases, registry, options.by, Measure.of(options, cases))
    if not isinstance(items, Responses):
        task = task_of(cases, registry)
        how = {"by": options.by, "condition": options.condition, "pool": options.pool}
        items = gather(
            items, cases, registry, task, in_sequence=answers_in_sequence(task), rated=rated, **how
        )
    return replace(options, ratings=items, responses=None)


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
    subsets = Subsets.of(experiment.cases, options.by)
    seeds = range(experiment.seed, experiment.seed + options.repeats)
    found: dict[int | None, list[Evaluation]] = {None: []}
    found |= {size: [] for size in _sizes(sizes, int(experiment.training_sizes.min()))}
    runs = [(seed, size) for size in found for seed in seeds]
    with contextlib.closing(answers_in(experiment, [plan for _, plan in plans], runs, options)) as answers:
        for (seed, size), answered in zip(runs, answers, strict=True):
            if items := experiment.design.ratings:
                measures = experiment.scores.reported(scores)
                rated = []
                for text, plan in plans:
                    name, judged = split_label(text)[0] or text, answered[plan][0]
                    marks = experiment.item_marks(plan, judged)
                    rated.append(ratings_of(name, items, judged, marks, measures, options.by))
                return RatingComparison(rated, len(cases), scores[0], null_ratings(items, measures))
            run = experiment.variant(seed, size)
            results = [result_of(text, plan, *answered[plan], run, scores) for text, plan in plans]
            rules, test = run.rules(scores), options.significance
            found[size].append(
                Evaluation(results, rules, scores, experiment, run.method, test, subsets=subsets)
            )
    curve = {size: repeated(found[size]) for size in found if size is not None}
    return replace(repeated(found[None]), curve=curve)
