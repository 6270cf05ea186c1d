"""The scores of a search: each is asked for once, and those on one training set together."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from biasengine.core.errors import BiasEngineError
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.folds import Parts, Trial
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import Score
from biasengine.searching.journal import Journal
from biasengine.searching.scoring import Outcome, ScoringJob, score_plans
from biasengine.workers.pool import Workers

_PLANS_IN_A_JOB = 24


@dataclass(eq=False)
class ScoreCache:
    """Each plan's score in each trial, from the `journal` if it is there, and else from the `workers`."""

    workers: Workers[Experiment]
    journal: Journal | None
    objective: Score
    lenient: bool
    advance: Callable[[int], None]
    """Counts the scores as they come."""
    scores: dict[tuple[Plan, Trial], Outcome] = field(default_factory=dict)
    errors: dict[tuple[Plan, Trial], BiasEngineError] = field(default_factory=dict)
    """Why a plan does not suit, for each trial in which it has no score."""

    def fill(self, wanted: Iterable[tuple[Plan, Trial]], deadline: float | None = None) -> bool:
        """Get the scores that are missing; False if time ran out."""
        jobs = list(self._jobs(wanted))
        results = self.workers.map(score_plans, jobs)
        for without, on, plans, *_ in jobs:
            if deadline is not None and time.monotonic() >= deadline:
                return False
            found: dict[tuple[Plan, Trial], Outcome] = {}
            for plan, result in zip(plans, next(results), strict=True):
                keys = [(plan, Trial(without, parts)) for parts in on]
                if isinstance(result, BiasEngineError):
                    self.errors |= dict.fromkeys(keys, result)
                else:
                    found |= dict(zip(keys, result, strict=True))
            self.scores |= found
            if self.journal:
                self.journal.add(found)
            self.advance(len(plans) * len(on))
        return True

    def error(self, plan: Plan, trials: Sequence[Trial]) -> BiasEngineError | None:
        """Score a plan in these trials now, and tell why it does not suit, if it does not."""
        self.fill((plan, trial) for trial in trials)
        return next((self.errors[plan, trial] for trial in trials if (plan, trial) in self.errors), None)

    def _jobs(self, wanted: Iterable[tuple[Plan, Trial]]) -> Iterator[ScoringJob]:
        # The training set without folds 2 and 5 serves the inner searches of both, so it is fitted once.
        fits: defaultdict[tuple[Parts, Plan], set[Parts]] = defaultdict(set)
        for plan, trial in wanted:
            if (plan, trial) not in self.scores and (plan, trial) not in self.errors:
                if self.journal and (score := self.journal.find(plan, trial)) is not None:
                    self.scores[plan, trial] = score
                    self.advance(1)
                else:
                    fits[trial.without, plan].add(trial.on)
        alike: defaultdict[tuple[Parts, tuple[Parts, ...]], list[Plan]] = defaultdict(list)
        for (without, plan), on in fits.items():
            alike[without, tuple(sorted(on))].append(plan)
        for (without, parts), plans in sorted(alike.items()):
            plans.sort(key=lambda plan: ([stage.key for stage in plan.relabel], plan.key))
            for first in range(0, len(plans), _PLANS_IN_A_JOB):
                some = plans[first : first + _PLANS_IN_A_JOB]
                yield ScoringJob(without, parts, some, self.objective.name, self.lenient)
