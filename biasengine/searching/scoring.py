"""Scoring many plans on one training set of a search."""

import contextlib
import itertools
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Floats
from biasengine.core.errors import BiasEngineError, notice, without_notices
from biasengine.evaluation.experiment import Experiment, Split
from biasengine.evaluation.folds import Partition, Parts, Trial
from biasengine.evaluation.judging import Judged
from biasengine.evaluation.scores import ACCURACY, Score
from biasengine.plan.needs import UnmetNeedError
from biasengine.plan.plan import Plan

_CELLS_KEPT = 50_000_000


class Outcome(NamedTuple):
    """How a plan did in one trial, packed, since a search holds very many."""

    right: int
    """A bit for each scored case, set where the answer is right."""
    marks: bytes = b""
    """The marks of the objective, compressed; none are needed for the accuracy."""


TrialResult: TypeAlias = Outcome | BiasEngineError
"""An outcome, or why the plan does not suit."""


class ScoringJob(NamedTuple):
    """Plans to fit `without` some parts, and to score `on` each of some sets of those parts.

    If `lenient`, a plan that fails in any way is passed over, as one that does not suit always is.
    """

    without: Parts
    on: tuple[Parts, ...]
    plans: Sequence[Plan]
    objective: str
    lenient: bool


def score_plans(experiment: Experiment, job: ScoringJob) -> list[Sequence[TrialResult]]:
    """For each plan, its result on each of `job.on`."""
    if experiment.cells_fitted > _CELLS_KEPT:
        experiment.forget()
    split = experiment.split(Trial(job.without, tuple(itertools.chain(*job.on))))
    solved = experiment.cases.take(split.numbers)
    shares = [experiment.partition.among(parts)[split.numbers] for parts in job.on]
    (objective,) = experiment.scores.choose(job.objective)
    scores: list[Sequence[TrialResult]] = []
    for plan in job.plans:
        try:
            # Advice on a plan that the user never wrote would only mislead.
            with without_notices() if job.lenient else contextlib.nullcontext():
                judged = Judged(experiment.task, solved, _answers(experiment, split, plan))
        except BiasEngineError as error:
            if not isinstance(error, UnmetNeedError):
                if not job.lenient:
                    raise
                notice(f"some plans are passed over: {error.message}")
            scores.append([error.with_traceback(None)] * len(shares))
        else:
            marks = None if objective == ACCURACY else objective.marks(judged)
            scores.append([_packed(judged.right, marks, share) for share in shares])
    return scores


def _answers(experiment: Experiment, split: Split, plan: Plan) -> Answers:
    (fitted, answers), rows = experiment.fit_and_answer(split, plan), split.training.stored(plan).rows
    if answers.by_default.all() and rows.names and not fitted.weigher(rows).any():
        plan = fitted.plan
        span = (plan.discard[-1] if plan.discard else plan.weight[-1].stage).span
        raise UnmetNeedError("this plan leaves no case any weight", "Keep a feature.", span=span)
    return answers


def _packed(right: Bools, marks: Floats | None, share: Bools) -> Outcome:
    bits = int.from_bytes(np.packbits(right[share], bitorder="little").tobytes(), "little")
    return Outcome(bits, b"" if marks is None else zlib.compress(marks[share].astype("<f8").tobytes(), 1))


def _marks(outcome: Outcome, count: int) -> Floats:
    return np.frombuffer(zlib.decompress(outcome.marks), "<f8").reshape(count, -1)


class Objective:
    """The score that a search goes by, worked out from its trials' outcomes."""

    def __init__(self, score: Score, partition: Partition) -> None:
        self.score, self._sizes = score, np.bincount(partition.part_of).tolist()

    def value(self, trials: Sequence[Trial], outcomes: Sequence[Outcome]) -> float:
        """The score of the cases of the first few `trials` together, given one outcome for each."""
        counts = [sum(self._sizes[part] for part in trial.on) for trial in trials[: len(outcomes)]]
        if self.score == ACCURACY:
            return sum(outcome.right.bit_count() for outcome in outcomes) / sum(counts)
        return self.score.estimate(np.concatenate(list(map(_marks, outcomes, counts)))).value


def unpack_marks(partition: Partition, outcomes: Iterable[Outcome]) -> Floats:
    """Each case's marks, from one outcome for each outer fold."""
    numbers = [np.flatnonzero(partition.among(fold)) for fold in partition.outer]
    marks = np.concatenate(list(map(_marks, outcomes, map(len, numbers))))
    return marks[np.argsort(np.concatenate(numbers))]


def unpack_right(partition: Partition, packed_bits: Iterable[int]) -> Bools:
    """Which cases were right, from `Outcome.right` for each outer fold."""
    right = np.zeros(len(partition.part_of), bool)
    for fold, bits in zip(partition.outer, packed_bits, strict=True):
        cases = np.flatnonzero(partition.among(fold))
        packed = np.frombuffer(bits.to_bytes(len(cases) // 8 + 1, "little"), np.uint8)
        right[cases] = np.unpackbits(packed, count=len(cases), bitorder="little")
    return right
