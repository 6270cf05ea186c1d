"""Testing the hypotheses that proposers find in a search's own training cases."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from biasengine.cases.batch import RowKind
from biasengine.core.errors import without_notices
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.folds import Trial
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan, Stage
from biasengine.plugin.hypotheses import Hypothesis
from biasengine.plugin.offers import Offer
from biasengine.searching.strategies import Round, SearchRun, Strategy

_CLEARLY = math.sqrt(2)
"""One standard error of a difference, whose variance cross-validation doubles."""


class TestedHypothesis(NamedTuple):
    """A hypothesis with its scores under the objective, which are as optimistic as the best plan's own."""

    about: str
    stages: str
    alone: float | None
    """The score of a plan that goes by it and nothing else."""
    adds: float | None
    """By how much it changes the score of the best plan without any."""
    folds: int
    """In how many outer folds the search found one about the same thing."""
    used: bool
    """Whether the best plan has it."""


class _Plans(NamedTuple):
    alone: Plan
    added: Plan


@dataclass(eq=False)
class HypothesisTests:
    """The hypotheses of one `run`, each tried alone and added to a plan, before and after its strategy."""

    run: SearchRun
    experiment: Experiment
    proposers: Sequence[Offer]
    deadline: float | None
    base: Plan | None = None
    """The plan that they were last added to."""
    _tried: dict[Plan, dict[Hypothesis, _Plans]] = field(default_factory=dict)
    _proposed: dict[tuple[Stage, ...], list[Hypothesis]] = field(default_factory=dict)
    _with_hypotheses: dict[Plan, Sequence[Hypothesis]] = field(default_factory=dict)

    def steps(self, strategy: Strategy) -> Iterator[Iterable[Round]]:
        """The hypotheses on the start, then the `strategy`, then the hypotheses on the best plan without any.

        Each step is made when the one before it has ended. The first leaves half of the budget at least.
        """
        yield self._test(self.run.start, self.run.room / 2)
        if not self._is_settled():
            yield strategy(self.run)
            yield self._test(self._best_without(), self.run.room)

    def _is_settled(self) -> bool:
        """Whether a hypothesis alone gets every case right, so that no plan can beat it."""
        run, scored = self.run, filter(self.run.is_scored, self._alone())
        return run.cache.objective.name == "accuracy" and any(run.value(plan) == 1 for plan in scored)

    def _alone(self) -> list[Plan]:
        return [pair.alone for plans in self._tried.values() for pair in plans.values()]

    def _best_without(self) -> Plan:
        return next(
            (plan for plan in self.run.ranking() if plan not in self._with_hypotheses), self.run.start
        )

    def _test(self, base: Plan, room: float) -> Iterator[Round]:
        """Score each hypothesis alone; `base`; each added to it; and all that helped, together."""
        run = self.run
        found = self._propose(base)[: int(min(room, 1000)) // 2] if room >= 2 else []
        plans = {each: _Plans(_alone(base, each), _added(base, [each])) for each in found}
        self._with_hypotheses |= {plan: [each] for each, pair in plans.items() for plan in pair}
        if plans:
            self.base, self._tried[base] = base, plans
        yield Round(run.untried([pair.alone for pair in plans.values()], math.inf), run.folds)
        if self._is_settled() and not run.is_scored(base):  # only the main search reports what they add
            return
        yield Round([base], run.folds)
        yield Round(run.untried([pair.added for pair in plans.values()], math.inf), run.folds)
        helped = [each for each, pair in plans.items() if self._clearly_better(pair.added, base)]
        together = {_added(base, helped): helped} if len(helped) > 1 else {}
        self._with_hypotheses |= together
        yield Round(run.untried(together, 1), run.folds)

    def _propose(self, base: Plan) -> list[Hypothesis]:
        """What the proposers find in the cases that this run may see, as `base` relabels them."""
        is_new = self.proposers and base.relabel not in self._proposed
        if is_new and time.monotonic() < (self.deadline or math.inf):
            hidden = tuple(sorted(set.intersection(*(set(trial.without) for trial in self.run.trials))))
            training = (
                self.experiment.split(Trial(hidden, hidden)).training if hidden else self.experiment.whole
            )
            with without_notices():
                stored = training.stored(replace(base, tree=None))
            found = self._proposed[base.relabel] = []
            # A class that names constituents, or a word's change, means something else in each case.
            if stored.rows.kind is not RowKind.REFERRING and not self.experiment.task.adapts:
                for offer in self.proposers:
                    with offer.guard():
                        found += offer.target().propose(stored.rows, stored.classes)
        return self._proposed.get(base.relabel, [])

    def _clearly_better(self, plan: Plan, other: Plan) -> bool:
        """Whether `plan` beats `other` by more than the standard error of their difference."""
        run = self.run
        return run.is_scored(plan) and (not run.is_scored(other) or run.leads(plan, other, _CLEARLY))

    def ranking(self) -> list[Plan]:
        """The run's plans, the best first, but for the one that is chosen, which leads.

        The shorter plan wins unless the longer is clearly better. So a hypothesis is added to a plan only if
        it clearly helps, and one that stands alone is chosen unless another plan clearly beats it.
        """
        if not (ranking := self.run.ranking()) or not self._tried:
            return ranking
        without = self._best_without()
        best = next((p for p in ranking if p == without or self._clearly_better(p, without)), without)
        chosen = next(
            (plan for plan in self._alone() if plan in ranking and not self._clearly_better(best, plan)), best
        )
        return list(dict.fromkeys([chosen, *ranking]))

    def tested(self, outer: Sequence["HypothesisTests"]) -> list[TestedHypothesis]:
        """Each hypothesis that was last added to a plan, and any other that the chosen plan has."""
        run, found = self.run, dict[str, TestedHypothesis]()
        used = self._with_hypotheses.get(self.ranking()[0], [])
        topics = [{each.about for own in other._proposed.values() for each in own} for other in outer]
        for base, plans in reversed(self._tried.items()):
            for each, pair in plans.items():
                alone, added = (run.value(plan) if run.is_scored(plan) else None for plan in pair)
                if (base == self.base or each in used) and each.stages not in found:
                    adds = None if added is None else round(added - run.value(base), 12)
                    folds = sum(each.about in own for own in topics)
                    found[each.stages] = TestedHypothesis(
                        each.about, each.stages, alone, adds, folds, each in used
                    )
        return list(found.values())


def _alone(base: Plan, hypothesis: Hypothesis) -> Plan:
    plan = compile_plan(hypothesis.alone, base.registry, quiet=True)
    return replace(plan, relabel=base.relabel + plan.relabel)


def _added(base: Plan, hypotheses: Sequence[Hypothesis]) -> Plan:
    """`base` with the stages of some `hypotheses` after its own."""
    stages = " | ".join(each.stages for each in hypotheses)
    if base.tree:  # what it stands for is not yet chosen
        before, arrow, learner = str(base).partition(" -> ")
        return compile_plan(f"{before} | {stages}{arrow}{learner}", base.registry, quiet=True)
    own = compile_plan(stages, base.registry, quiet=True)
    return replace(
        base, relabel=base.relabel + own.relabel, discard=base.discard + own.discard, on_recommended=None
    )
