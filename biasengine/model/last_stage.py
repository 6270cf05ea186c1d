"""Trying one last stage on answers after another, without fitting or asking the rest of the plan again."""

import functools
from dataclasses import dataclass, fields, replace
from typing import Any

from biasengine.cases.batch import Batch
from biasengine.model.answer_stages import as_columns, run_stages, votes_by_row
from biasengine.model.fitted import Decision, Fitted, votes_by_case
from biasengine.model.vote import tally
from biasengine.plan.needs import require
from biasengine.plan.plan import Plan
from biasengine.plugin.answer_stages import Poll


@dataclass(eq=False)
class Remembered:
    """A `fitted` plan, with its decision on the batch that it was asked about last."""

    fitted: Fitted
    _last: tuple[Batch, Decision, list[dict[str, float]]] | None = None

    def decision(self, cases: Batch) -> tuple[Decision, list[dict[str, float]]]:
        """The decision on `cases`, and each one's votes."""
        if self._last is None or self._last[0] is not cases:
            decision = self.fitted.decide(cases)
            self._last = cases, decision, votes_by_case(decision.answers)
        return self._last[1:]


class WithLastStage(Fitted):
    """A `plan` that is the `earlier` one with one more stage on answers. Its cases cannot be changed."""

    def __init__(self, earlier: Remembered, plan: Plan) -> None:
        fitted, stage = earlier.fitted, plan.answer_stages[-1]
        require(stage, fitted.memory.training.rows, plan.registry)
        self.__dict__.update({each.name: getattr(fitted, each.name) for each in fields(Fitted)})
        state = stage.fit(fitted.memory) if stage.offer.learns else None
        self.plan, self.answer_states, self._earlier = plan, [*fitted.answer_states, state], earlier

    def decide(self, cases: Batch, **how: Any) -> Decision:
        if (
            how.get("want_neighbours")
            or how.get("stages") is not None
            or self.store.numeric
            or not len(cases)
        ):
            return super().decide(cases, **how)
        (decision, votes), cases = self._earlier.decision(cases), self._seeded(cases)
        rows, ask = decision.problems.rows, self._earlier.fitted._ask
        row_votes = functools.partial(votes_by_row, decision.votes, self.learner.first_options, len(rows))
        poll = Poll(cases, votes, rows, self.memory, ask, False, row_votes)
        all_stages = len(self.plan.answer_stages) - 1
        final = run_stages(
            self.plan.answer_stages[-1:],
            self.answer_states[-1:],
            poll,
            lambda more, stages: ask(more, all_stages),
        )
        return replace(decision, answers=tally(cases, *as_columns(final), self.default))
