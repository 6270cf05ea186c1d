"""A whole evaluation: its repeats and its learning curve, on as many cores or machines as it is given."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from biasengine.core.errors import InputError, notice
from biasengine.core.progress import working
from biasengine.data.frames import Cases
from biasengine.data.reading import Reader, as_cases
from biasengine.evaluation.design import FOLDS
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.groups import Groups, with_groups
from biasengine.evaluation.ladder import Significance, checked_significance
from biasengine.evaluation.results import Evaluation, repeated, split_label
from biasengine.model.model import all_cores
from biasengine.plan.compile import compile_plan, named_by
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


def labelled_plans(texts: Iterable[str | Plan], compile_: Callable[[str], Plan]) -> list[tuple[str, Plan]]:
    """Each text with its plan. A text may start with a label, as `near=r2l | recency` does."""
    plans, labels = [], set()
    for text in texts:
        label, expression = split_label(str(text)) if isinstance(text, str | Plan) else (None, text)
        if label and label in labels:
            raise InputError(f"two plans have the label `{label}`", "Give each its own.")
        labels.add(label)
        plans.append((str(text), text if isinstance(text, Plan) else compile_(expression)))
    return plans


def run_protocol(
    experiment: Experiment,
    plans: Sequence[tuple[str, Plan]],
    registry: Registry,
    *,
    repeats: int = 1,
    sizes: Iterable[int | str] = (),
    significance: Significance = "paired",
    scores: str | Iterable[str] | None = None,
    count_features: bool = False,
    cluster: str | None = None,
) -> Evaluation:
    """Run an experiment under `repeats` seeds from its own up, with all training cases and at each size."""
    sizes = [*sizes.split(",")] if isinstance(sizes, str) else list(sizes)
    checked_significance(significance)
    if not 1 <= repeats <= MOST_RUNS // (len(sizes) + 1):
        hint = f"Repeats times sizes, the full size included, must be from 1 to {MOST_RUNS:,}."
        raise InputError(f"an evaluation cannot have {repeats * (len(sizes) + 1):,} runs", hint)
    if experiment.one_at_a_time and sizes:
        raise InputError("--sizes needs folds, groups or a test file", "Leave out --loo.")
    if "order" in experiment.training.carried and not sizes:
        notice("--order is for a learning curve; add --sizes, such as --sizes 25,50,100")
    chosen = experiment.scores.choose(scores, with_error_rates=bool(sizes))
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
            found[size].append(experiment.variant(run_seed, size).evaluation(plans, done, chosen, advance))
    method = (
        experiment.method.removesuffix(f", seed {seed}") + f", mean of seeds {seed} to {seed + repeats - 1}"
    )
    merged = {size: replace(repeated(found[size], method), significance=significance) for size in wanted}
    curve = {size: evaluation for size, evaluation in merged.items() if size is not None}
    return replace(merged[None], curve=curve)


def evaluate(
    cases: Cases,
    *expressions: str,
    test: Cases | None = None,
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
    groups: Groups = None,
    stratify: bool = False,
    scores: str | Iterable[str] | None = None,
    split_repeats: bool = False,
) -> Evaluation:
    """Score plans on the same folds, as `biasengine eval` does.

    Parameters
    ----------
    cases
        Solved cases, or a data frame whose last column is the class.
    *expressions
        The plans, each with a label if you like: `"near=r2l | recency"`. By default, the task's own.
    test
        Cases to score, in place of cross-validation.
    folds, leave_one_out, stratify
        How many folds; or one for each case, or group; and whether each gets its share of each class.
    count_features
        Whether each result says in how many folds each feature kept some weight.
    repeats
        Over how many seeds, from `seed` up, to average.
    sizes
        The points of a learning curve: numbers of training cases, or shares such as `"50%"`.
    significance
        The test of accuracies: `paired`, or the paper's `chi-square`.
    seed, jobs, cluster, registry
        The seed of folds and ties; the number of cores; a Dask scheduler's address; the plugins to use.
    groups
        What no fold may split: a column's name, or a value for each case and then for each test case.
    scores
        Names such as `"auc"` and `"log-loss"`. By default the accuracy, or RMSE and R² for numbers.
    split_repeats
        Whether folds may part rows that repeat far beyond chance.

    Returns
    -------
    Evaluation
        A result for each plan, in order.

    Examples
    --------
    >>> from biasengine import Case
    >>> cases = [Case(features={"speaker": who, "vowel": v}, class_=who) for who in "xy" for v in "aiu"]
    >>> evaluation = evaluate(cases, "plain=base", groups="speaker", scores="accuracy,brier")
    >>> evaluation.method, evaluation.results[0].scores
    ('2 folds by speaker, seed 0', {'accuracy': 0.0, 'brier': 1.0})
    """
    registry = registry or Registry.installed()
    training = as_cases(cases, registry=registry)
    scored = None if test is None else as_cases(test, like=training, registry=registry)
    training, scored = with_groups(training, scored, groups)
    task = Reader(registry, {}, training.provenance.options).task
    plans = labelled_plans(
        expressions or [task.recommended_for(training)],
        lambda text: compile_plan(text, registry, named_by(task, training)),
    )
    experiment = Experiment(
        training,
        task,
        test=scored,
        folds=folds,
        leave_one_out=leave_one_out,
        stratify=stratify,
        split_repeats=split_repeats,
        seed=seed,
        jobs=jobs or all_cores(),
    )
    return run_protocol(
        experiment,
        plans,
        registry,
        repeats=repeats,
        sizes=sizes,
        significance=significance,
        scores=scores,
        count_features=count_features,
        cluster=cluster,
    )
