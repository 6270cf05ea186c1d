"""An evaluation's work in pieces, which may be done in any order and in any process."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Ints
from biasengine.plan.plan import Plan

_MOST_JOBS = 100


class Job(NamedTuple):
    """Plans to run on some folds. With no `folds`, one plan does all of leave-one-out in a single fit."""

    plans: Sequence[Plan]
    folds: range | None
    count_features: bool
    seed: int
    size: int | None


class Answered(NamedTuple):
    """A plan's answers in some folds, each with its cases' numbers; and how often it kept each feature."""

    parts: list[tuple[Ints, Answers]]
    kept: Counter[str]


def fold_ranges(folds: int) -> Iterator[range]:
    """The folds of each job: one, unless they are very many."""
    step = -(-folds // _MOST_JOBS)
    return (range(folds)[first : first + step] for first in range(0, folds, step))


def by_plan(
    done: Iterable[tuple[Job, Sequence[Answered]]], advance: Callable[[int], None]
) -> dict[Plan, Answered]:
    """Each plan's answers in all the jobs. `advance` counts the jobs as they come."""
    whole: defaultdict[Plan, Answered] = defaultdict(lambda: Answered([], Counter()))
    for job, found in done:
        for plan, answered in zip(job.plans, found, strict=True):
            whole[plan].parts.extend(answered.parts)
            whole[plan].kept.update(answered.kept)
        advance(1)
    return whole
