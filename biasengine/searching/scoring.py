"""Scoring many plans on one training set of a search."""

import contextlib
import itertools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Bools, Floats
from biasengine.core.errors import BiasEngineError, notice, without_notices
from biasengine.evaluation.experiment import Experiment, Split
from biasengine.evaluation.folds import Parts, Trial
from biasengine.evaluation.scores import marks_of
from biasengine.plan.needs import UnmetNeedError
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import Judged


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a plan did on so many `cases` in one trial. It is packed, since a search holds very many."""

    cases: int
    right: int
    """A bit for each case, set where the answer is right."""
    marks: bytes = b""
    """The marks of the objective, compressed; empty where they are just those bits."""
    closeness: bytes = field(default=b"", compare=False)
    """How narrowly each answer won, compressed. Only a trial that a comparison may rest on has it."""

    def unpacked_right(self) -> Bools:
        """Which cases were right."""
        packed = np.frombuffer(self.right.to_bytes(self.cases // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=self.cases, bitorder="little").astype(bool)

    def unpacked_marks(self) -> Floats:
        """Cases × the objective's columns."""
        return self._unpacked(self.marks) if self.marks else self.unpacked_right()[:, None].astype(np.float64)

    def unpacked_closeness(self) -> Floats:
        """How narrowly each answer won; clearly, if that is not known."""
        return self._unpacked(self.closeness).reshape(self.cases) if self.closeness else np.zeros(self.cases)

    def _unpacked(self, packed: bytes) -> Floats:
        return np.frombuffer(zlib.decompress(packed), "<f8").reshape(self.cases, -1)


class ScoringJob(NamedTuple):
    """Plans to fit `without` some parts, and to score `on` each of some sets of those parts.

    If `lenient`, a plan that fails in any way is passed over, as one that does not suit always is.
    """

    without: Parts
    on: tuple[Parts, ...]
    plans: Sequence[Plan]
    objective: str
    lenient: bool


def score_plans(experiment: Experiment, job: ScoringJob) -> list[list[Outcome] | BiasEngineError]:
    """For each plan, its outcome on each of `job.on`, or why it does not suit."""
    experiment.forget_if_large()
    split = experiment.split(Trial(job.without, tuple(itertools.chain(*job.on))))
    solved = experiment.cases.take(split.numbers)
    shares = [experiment.partition.among(parts)[split.numbers] for parts in job.on]
    (objective,) = experiment.scores.choose(job.objective)
    scores: list[list[Outcome] | BiasEngineError] = []
    for plan in job.plans:
        try:
            # Advice on a plan that the user never wrote would only mislead.
            with without_notices() if job.lenient else contextlib.nullcontext():
                judged = Judged(experiment.task, solved, _answers(experiment, split, plan))
        except BiasEngineError as error:
            if not isinstance(error, UnmetNeedError):
                if not job.lenient:
                    raise
                if not all(stage.offer.is_built_in for stage in plan.stages()):  # a plugin may be at fault
                    notice(f"some plans are passed over: {error.message}")
            scores.append(error.with_traceback(None))
        else:
            marks = (
                experiment.item_marks(plan, judged)
                if experiment.design.ratings
                else marks_of(objective, judged)
            )
            is_bits = objective.counts and np.array_equal(marks[:, 0], judged.right)
            closeness = experiment.closeness(judged.answers) if job.on == (job.without,) else None
            scores.append([_packed(judged.right, [None if is_bits else marks, closeness], s) for s in shares])
    return scores


def _answers(experiment: Experiment, split: Split, plan: Plan) -> Answers:
    (fitted, answers), rows = experiment.fit_and_answer(split, plan), split.training.stored(plan).rows
    # A range that is fitted to ratings may well end at a weight of 0.
    silent = answers.by_default.all() and not experiment.design.ratings
    if silent and rows.names and not fitted.weigher(rows).any():
        plan = fitted.plan
        span = (plan.discard[-1] if plan.discard else plan.weight[-1].stage).span
        raise UnmetNeedError("this plan leaves no case any weight", "Keep a feature.", span=span)
    return answers


def _packed(right: Bools, arrays: Sequence[Floats | None], share: Bools) -> Outcome:
    bits = int.from_bytes(np.packbits(right[share], bitorder="little").tobytes(), "little")
    packed = (b"" if a is None else zlib.compress(a[share].astype("<f8").tobytes(), 1) for a in arrays)
    return Outcome(int(share.sum()), bits, *packed)
