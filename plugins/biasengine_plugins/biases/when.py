"""Biases that act under a condition, and biases that multiply."""

import functools

import numpy as np

from biasengine.plugin import Batch, Bools, Classes, Floats, Formula, Proposal, State, SubPlan, hookimpl


class _Conditional:
    learns = False
    uses_case_weights = True

    def __init__(self, condition: Formula, plan: SubPlan, otherwise: SubPlan | None = None) -> None:
        self.condition, self.plans = condition, [plan, otherwise] if otherwise else [plan]

    def _fitted(self, cases: Batch, classes: Classes, of_plans: list[State]) -> State:
        return {
            "condition": self.condition.fit(cases, None, classes.weights, each_feature=True),
            "plans": of_plans,
        }

    def _branches(self, state: State, cases: Batch) -> list[tuple[SubPlan, State, Bools]]:
        """Each plan with its state, and where it acts."""
        holds = self.condition.evaluate(cases, state=state["condition"], each_feature=True).truths()
        return list(zip(self.plans, state["plans"], (holds, ~holds), strict=False))


class _Discarding(_Conditional):
    """Run the discard biases of each plan where the condition holds, or fails."""

    def fit(self, cases: Batch, classes: Classes, weights: Floats | None = None) -> State:
        return self._fitted(
            cases, classes, [plan.fit_discards(cases, classes, weights) for plan in self.plans]
        )

    def apply(self, state: State, cases: Batch, weights: Floats) -> Floats:
        after = weights
        for plan, own, acts in self._branches(state, cases):
            after = np.where(acts, plan.discard(own, cases, weights), after)
        return after


class When(_Conditional):
    """Let a `plan` act only where a `condition` holds, and the plan `otherwise` only where it fails.

    `when(pronoun == "yes", focus(animacy)*3, drop(animacy))`. The plans hold weight and discard biases, which
    are fitted on all the training cases. The condition reads what `weigh` does, so it may pick cases or
    features: `when(@type == "pp", drop("*"))`.
    """

    discarding = _Discarding

    def fit(self, cases: Batch, classes: Classes) -> State:
        return self._fitted(cases, classes, [plan.fit(cases, classes) for plan in self.plans])

    def apply(self, state: State, cases: Batch) -> Proposal:
        weights, where = np.zeros(()), np.zeros((), bool)
        for plan, own, acts in self._branches(state, cases):
            proposal = plan.propose(own, cases)
            weights, where = np.where(acts, proposal.weights, weights), np.where(acts, proposal.where, where)
        return Proposal(weights, where)


class Product:
    """Multiply weight biases, where all of them propose a weight. It is written `recency * gain_ratio`."""

    learns = False
    uses_case_weights = True

    def __init__(self, first: SubPlan, *others: SubPlan) -> None:
        self.plans = first, *others

    def fit(self, cases: Batch, classes: Classes) -> State:
        return [plan.fit(cases, classes) for plan in self.plans]

    def apply(self, state: State, cases: Batch) -> Proposal:
        proposals = [plan.propose(own, cases) for plan, own in zip(self.plans, state, strict=True)]
        with np.errstate(over="ignore"):
            weights = functools.reduce(np.multiply, (np.asarray(own.weights) for own in proposals))
        return Proposal(
            weights, functools.reduce(np.logical_and, (np.asarray(own.where) for own in proposals))
        )


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [When, Product]
