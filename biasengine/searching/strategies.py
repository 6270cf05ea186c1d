"""Which plans to try. A strategy yields rounds, and finds their scores in its run when it resumes."""

import bisect
import heapq
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.core.errors import InputError
from biasengine.evaluation.folds import Trial
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.scores import estimate_of, loss_of, value_of
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import total
from biasengine.searching.score_cache import ScoreCache
from biasengine.searching.scoring import Outcome
from biasengine.searching.space import Space

_BUDGET = re.compile(r"(\d{1,15})\s*(?:plans?)?|(\d*\.?\d+)\s*(s|m|min|h)")
_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600}
_FINALISTS = 4
_BLOCKS = 20
_PEAKS = 3
_HOPELESS = 3
"""By so many standard errors a plan must trail on the first fold, to be dropped there."""
_SMALL_SPACE = 10_000
_LARGEST_SAMPLE = 1000

RankKey: TypeAlias = tuple[float, int, int, str]


@dataclass(frozen=True)
class Budget:
    """At most so many plans, or so many seconds."""

    plans: float = math.inf
    seconds: float | None = None

    @classmethod
    def of(cls, given: int | str | None) -> "Budget":
        """The budget that is written as `200`, `30s`, `5m` or `2h`."""
        if given is None:
            return cls()
        found = _BUDGET.fullmatch(str(given).strip().lower())
        if not found or not float(found[1] or found[2]):
            hint = "Give a number of plans, such as 200, or a time: 30s, 5m, 2h."
            raise InputError(f"the budget cannot be `{given}`", hint)
        return cls(int(found[1])) if found[1] else cls(seconds=float(found[2]) * _SECONDS[found[3]])


class Round(NamedTuple):
    """Plans to score on the first so many folds."""

    plans: Sequence[Plan]
    folds: int


@dataclass(eq=False)
class SearchRun:
    """One search: that of all cases, or that of an outer fold. It sees the scores of its own trials only."""

    space: Space
    trials: Sequence[Trial]
    cache: ScoreCache
    start: Plan
    budget: Budget
    seed: int
    responses: Responses | None = None
    """In a fit to people, the responses that it may see: all, those outside a fold, or one person's."""
    drops_early: bool = False
    """Whether a plan that is far behind the best after one fold is scored no further."""
    reached: dict[Plan, int] = field(default_factory=dict)
    """On how many folds each plan that suits was scored."""
    unsuited: set[Plan] = field(default_factory=set)
    sampled: list[int] = field(default_factory=list)
    """The points of the space whose continuous ranges were sampled."""
    _values: dict[tuple[Plan, int], float] = field(default_factory=dict)

    @property
    def folds(self) -> int:
        """How many trials score a plan in full."""
        return len(self.trials)

    @property
    def room(self) -> float:
        """How many more plans the budget allows."""
        return self.budget.plans - len(self.reached)

    def record(self, scored: Round) -> None:
        """Note how far the plans of a finished round have come, and which of them do not suit."""
        for plan in scored.plans:
            if all((plan, trial) in self.cache.scores for trial in self.trials[: scored.folds]):
                self.reached[plan] = max(scored.folds, self.reached.get(plan, 0))
            else:
                self.reached.pop(plan, None)
                self.unsuited.add(plan)

    def outcomes(self, plan: Plan, folds: int | None = None) -> tuple[Outcome, ...]:
        """A plan's outcomes on the first so many folds, or on all."""
        return tuple(self.cache.scores[plan, trial] for trial in self.trials[:folds])

    def marks(self, plan: Plan, folds: int | None = None) -> Floats:
        """The objective's marks of the cases of those folds."""
        marks = np.concatenate([outcome.unpacked_marks() for outcome in self.outcomes(plan, folds)])
        if (seen := self.responses) is None:
            return marks
        return seen.marks_for(self.cache.objective, marks[:, 0])[seen.sizes > 0]

    def value(self, plan: Plan, folds: int | None = None) -> float:
        """The objective's value on those folds."""
        if (key := (plan, folds or self.folds)) not in self._values:
            self._values[key] = value_of(self.cache.objective, self.marks(plan, folds))
        return self._values[key]

    def rank_key(self, plan: Plan, folds: int | None = None) -> RankKey:
        """Lowest for the best plan; of equally good ones, for the simplest."""
        loss = loss_of(self.cache.objective, self.value(plan, folds))
        return loss, sum(1 for _ in plan.stages()), len(plan.key), plan.key

    def ranking(self) -> list[Plan]:
        """The plans that were scored on every fold, the best first."""
        return sorted(filter(self.is_scored, self.reached), key=self.rank_key)

    def leads(self, plan: Plan, other: Plan, errors: float, folds: int | None = None) -> bool:
        """Whether `plan` beats `other` on those folds by more than so many standard `errors`."""
        score = self.cache.objective
        marks = self.marks(plan, folds), self.marks(other, folds)
        blocks = np.arange(len(marks[0])) * _BLOCKS // len(marks[0])
        ours, theirs = (estimate_of(score, each, lambda: blocks) for each in marks)
        gain = theirs.minus(ours) if score.lower_is_better else ours.minus(theirs)
        return gain.value > errors * math.sqrt(total(gain.influence**2)) + 1e-12

    def rounds(self, plans: Sequence[Plan]) -> Iterator[Round]:
        """The rounds that score new `plans`: on every fold, unless they are dropped early."""
        if self.drops_early:
            yield Round(plans, 1)
            best = self.ranking()[:1]
            plans = [plan for plan in plans if plan in self.reached]
            plans = [plan for plan in plans if not any(self.leads(b, plan, _HOPELESS, 1) for b in best)]
        yield Round(plans, self.folds)

    def is_scored(self, plan: Plan) -> bool:
        """Whether a plan was scored on every fold."""
        return self.reached.get(plan) == self.folds

    def untried(self, plans: Iterable[Plan], most: float) -> list[Plan]:
        """The first few of `plans` that are new, as far as the budget allows."""
        fresh: dict[Plan, None] = {}
        waiting = iter(plans)
        while len(fresh) < min(most, self.room) and (plan := next(waiting, None)):
            if plan not in self.reached and plan not in self.unsuited:
                fresh[plan] = None
        return list(fresh)


def _samples(run: SearchRun, growth: float) -> Iterator[list[Plan]]:
    """All plans, or a random sample. Under a time limit they come in ever larger samples."""
    plans = map(run.space.plan, run.space.drawn(run.seed))
    while True:
        timed = run.budget.seconds is not None
        most = math.ceil(growth * len(run.reached) + 1) if timed else _LARGEST_SAMPLE
        if not (sample := run.untried(plans, most)):
            return
        yield sample


def exhaustive(run: SearchRun) -> Iterator[Round]:
    """Every plan on every fold."""
    for sample in _samples(run, 0.2):
        yield Round(sample, run.folds)


def halving(run: SearchRun) -> Iterator[Round]:
    """Successive halving: after each fold, the worse half of the plans is dropped."""
    for sample in _samples(run, 1):
        yield Round(sample, 1)
        if run.budget.seconds is not None:  # there may be no time for another sample
            yield from _halve(run)
    yield from _halve(run)


def _halve(run: SearchRun) -> Iterator[Round]:
    left = list(run.reached)
    for folds in range(1, run.folds):
        left = sorted((p for p in left if p in run.reached), key=lambda p: run.rank_key(p, folds))
        left = left[: max(_FINALISTS, math.ceil(len(left) / 2))]
        yield Round(left, folds + 1)


def greedy(run: SearchRun) -> Iterator[Round]:
    """Best-first climbing: change one choice at a time in the best plan that has a change left to try.

    Without a budget it stops when no single change to any of the best few plans is left; in a vast space,
    where a plan has many neighbours, to the best one.
    """
    space, frontier = run.space, _Frontier(run)
    patience = math.inf if run.budget != Budget() else _PEAKS if space.grid.size <= _SMALL_SPACE else 1
    first = space.nearest(run.start)
    points = {run.start: first, space.plan(first): first}
    yield Round(run.untried(points, 1), run.folds)
    frontier.add(points)
    lines: dict[Plan, dict[int, list[int]]] = {}
    turn = -1
    while run.room > 0 and (plan := frontier.best(patience)):
        if plan not in lines:
            lines[plan] = dict(enumerate(space.grid.lines(points[plan])))
        if not lines[plan]:
            frontier.close()
            continue
        # The choices take turns, also when the best plan changes.
        turn = min(lines[plan], key=lambda line: (line <= turn, line))
        line = {space.plan(point): point for point in lines[plan].pop(turn)}
        points.update({other: point for other, point in line.items() if other not in points})
        if fresh := run.untried(line, math.inf):
            yield from run.rounds(fresh)
            frontier.add(fresh)


class _Frontier:
    """The plans that may still be climbed from.

    Of plans that have just the same outcomes, only the simplest counts: the rest mostly add idle stages.
    """

    def __init__(self, run: SearchRun) -> None:
        self._run = run
        self._open: list[tuple[RankKey, Plan]] = []
        self._closed: list[RankKey] = []
        self._simplest: dict[tuple[Outcome, ...], RankKey] = {}

    def add(self, plans: Iterable[Plan]) -> None:
        for plan in filter(self._run.is_scored, plans):
            rank_key, outcomes = self._run.rank_key(plan), self._run.outcomes(plan)
            if (rival := self._simplest.get(outcomes)) is None or rank_key < rival:
                if rival in self._closed:
                    self._closed.remove(rival)
                self._simplest[outcomes] = rank_key
                heapq.heappush(self._open, (rank_key, plan))

    def best(self, patience: float) -> Plan | None:
        """The best open plan, unless so many better ones are closed."""
        while self._open:
            rank_key, plan = self._open[0]
            if self._simplest[self._run.outcomes(plan)] == rank_key:
                return plan if bisect.bisect(self._closed, rank_key) < patience else None
            heapq.heappop(self._open)
        return None

    def close(self) -> None:
        """Give up the plan that `best` gave."""
        bisect.insort(self._closed, heapq.heappop(self._open)[0])


Strategy: TypeAlias = Callable[[SearchRun], Iterator[Round]]
STRATEGIES: Mapping[str, Strategy] = {"exhaustive": exhaustive, "greedy": greedy, "halving": halving}
