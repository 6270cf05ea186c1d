"""Scoring many plans on one training set of a search."""

import contextlib
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import BiasEngineError, notice, without_notices
from biasengine.evaluation.experiment import Experiment, Split, judge
from biasengine.evaluation.folds import Partition, Parts, Trial
from biasengine.plan.needs import UnmetNeedError
from biasengine.plan.plan import Plan

Score: TypeAlias = int | BiasEngineError
"""A bit for each scored case, set where the answer is right; or why the plan does not suit."""

_CELLS_KEPT = 50_000_000


class ScoringJob(NamedTuple):
    """Plans to fit `without` some parts, and to score `on` each of some sets of those parts.

    If `lenient`, a plan that fails in any way is passed over, as one that does not suit always is.
    """

    without: Parts
    on: tuple[Parts, ...]
    plans: Sequence[Plan]
    lenient: bool


def score_plans(experiment: Experiment, job: ScoringJob) -> list[Sequence[Score]]:
    """For each plan, its score on each of `job.on`."""
    if experiment.cells_fitted > _CELLS_KEPT:
        experiment.forget()
    split = experiment.split(Trial(job.without, tuple(itertools.chain(*job.on))))
    solved = experiment.cases.take(split.numbers)
    shares = [experiment.partition.among(parts)[split.numbers] for parts in job.on]
    scores: list[Sequence[Score]] = []
    for plan in job.plans:
        try:
            # Advice on a plan that the user never wrote would only mislead.
            with without_notices() if job.lenient else contextlib.nullcontext():
                right = judge(experiment.task, solved, _predictions(experiment, split, plan))
        except BiasEngineError as error:
            if not isinstance(error, UnmetNeedError):
                if not job.lenient:
                    raise
                notice(f"some plans are passed over: {error.message}")
            scores.append([error.with_traceback(None)] * len(shares))
        else:
            packed = (np.packbits(right[share], bitorder="little").tobytes() for share in shares)
            scores.append([int.from_bytes(bits, "little") for bits in packed])
    return scores


def _predictions(experiment: Experiment, split: Split, plan: Plan) -> Symbols:
    (fitted, answers), rows = experiment.fit_and_answer(split, plan), split.training.stored(plan).rows
    if answers.by_default.all() and rows.names and not fitted.weigher(rows).any():
        span = (plan.discard[-1] if plan.discard else plan.weight[-1].stage).span
        raise UnmetNeedError("this plan leaves no case any weight", "Keep a feature.", span=span)
    return answers.predictions


def unpack_right(partition: Partition, scores: Iterable[int]) -> Bools:
    """Which cases were right, from one score for each outer fold."""
    right = np.zeros(len(partition.part_of), bool)
    for fold, score in zip(partition.outer, scores, strict=True):
        cases = np.flatnonzero(partition.among(fold))
        packed = np.frombuffer(score.to_bytes(len(cases) // 8 + 1, "little"), np.uint8)
        right[cases] = np.unpackbits(packed, count=len(cases), bitorder="little")
    return right
