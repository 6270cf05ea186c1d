"""An evaluation's trials in pieces, which may be done in any order and in any process."""

from collections import Counter, defaultdict
from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Ints
from biasengine.cases.symbols import Symbols
from biasengine.core.progress import working
from biasengine.evaluation.baselines import default_left_out
from biasengine.evaluation.design import answers_in_sequence
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.options import EvalOptions
from biasengine.model import consult
from biasengine.model.fitted import Fitted
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import Judged

_MOST_JOBS = 100
_PLANS_KEPT = 64

Run: TypeAlias = tuple[int, int | None]
"""A seed, and a number of training cases unless all are used."""
_Share: TypeAlias = tuple[list[Plan], range | None]
_Piece: TypeAlias = tuple[Ints, Answers, Mapping[str, int]]
"""Some cases' numbers, a plan's answers to them, and 1 for each feature that it gave weight there."""


class _Job(NamedTuple):
    """Plans to run on some folds. With no `folds`, one plan does all of leave-one-out in a single fit."""

    plans: Sequence[Plan]
    folds: range | None
    run: Run
    count_features: bool


def answers_in(
    experiment: Experiment, plans: Sequence[Plan], runs: Sequence[Run], options: EvalOptions
) -> Generator[Mapping[Plan, tuple[Judged, Counter[str]]], None, None]:
    """For each run in turn: each plan's answers, and in how many folds it kept each feature."""
    known = experiment.answered if len(runs) == 1 and not options.count_features else {}
    for plan in [plan for plan in known if plan not in plans][:-_PLANS_KEPT]:
        del known[plan]
    experiment.diagnose(fresh := [plan for plan in dict.fromkeys(plans) if plan not in known])
    shares = _shares(experiment, fresh, options.count_features)  # every run has the same number of folds
    jobs = [_Job(*share, run, options.count_features) for run in runs for share in shares]
    with (
        experiment.workers(fresh, most=len(jobs), cluster=options.cluster) as workers,
        working("Evaluating", len(jobs)) as advance,
    ):
        done = workers.map(_answer, jobs)
        for _ in runs:
            parts, kept = defaultdict(list), defaultdict[Plan, Counter[str]](Counter)
            for own, _ in shares:
                for place, (numbers, answers, weighted) in next(done):
                    parts[own[place]].append((numbers, answers))
                    kept[own[place]].update(weighted)
                advance(1)
            for plan in fresh:
                answers = Answers.gather(parts[plan])
                known[plan] = Judged(experiment.task, experiment.cases, answers), kept[plan]
            yield known


def _shares(experiment: Experiment, plans: list[Plan], count_features: bool) -> list[_Share]:
    """The plans and the folds of each job: one fold, unless they are very many."""
    if experiment.design.test is not None:
        return [([plan], range(1)) for plan in plans]
    quick = experiment.one_at_a_time and not count_features and not answers_in_sequence(experiment.task)
    weighted = experiment.whole.stored_classes.weights is not None
    rest = [plan for plan in plans if not (quick and consult.leaves_out(plan, weighted=weighted))]
    folds, step = range(experiment.folds), -(-experiment.folds // _MOST_JOBS)
    at_once = (([plan], None) for plan in plans if plan not in rest)
    return [*at_once, *((rest, folds[first : first + step]) for first in folds[::step] if rest)]


def _answer(experiment: Experiment, job: _Job) -> list[tuple[int, _Piece]]:
    """What a job's plans answer in its folds, each with the plan's place in the job."""
    experiment = experiment.variant(*job.run)
    if job.folds is None and (answers := _left_out(experiment, job.plans[0])) is not None:
        return [(0, (np.arange(len(answers)), answers, {}))]
    found: list[tuple[int, _Piece]] = []
    for split in map(experiment.split, job.folds or range(experiment.folds)):
        for place, plan in enumerate(job.plans):
            (fitted, answers), kept = experiment.fit_and_answer(split, plan), {}
            if job.count_features:
                rows = fitted.relabeller.apply(split.problems.batch)
                weighted = fitted.weigher(rows).any(axis=0).astype(int)
                kept = dict(zip(rows.names, weighted.tolist(), strict=True))
            found.append((place, (split.numbers, answers, kept)))
    return found


def _left_out(experiment: Experiment, plan: Plan) -> Answers | None:
    """Each case's answer from all the others, by one fit; None if the plan must be fitted again for each."""
    cases, training, task = experiment.cases, experiment.whole, experiment.task
    if len(training.cases) < 2 or training.stored(plan).rows.source is not None:
        return None
    fitted = Fitted.on(training, plan, task, experiment.jobs)
    stored = cases.classes.answerable & (cases.classes.weights_or_ones() > 0)
    answers = consult.left_out(fitted).answers
    if not stored.all():  # a case with no right answer or no weight was never stored
        rest = fitted.classify(cases.batch.take(~stored))
        answers = Answers.gather([(np.flatnonzero(stored), answers), (np.flatnonzero(~stored), rest)])
    vocabulary = answers.predictions.vocabulary
    default = default_left_out(task, training, cases).codes_in(vocabulary, add=True)
    codes = np.where(answers.by_default, default, answers.predictions.codes)
    return replace(answers, predictions=Symbols(codes, vocabulary))
