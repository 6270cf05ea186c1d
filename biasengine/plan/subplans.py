"""Plans that are the arguments of a bias, as in `when` and `A * B`."""

from dataclasses import dataclass, replace

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.plan.plan import PRODUCT, Plan, Stage
from biasengine.plan.weigh import Weigher, after_discard, learns_from_weights
from biasengine.plugin.biases import Proposal, State
from biasengine.plugin.subplans import SubPlan


@dataclass(frozen=True)
class BoundPlan(SubPlan):
    """A `plan` of weight and discard biases alone."""

    plan: Plan

    @property
    def text(self) -> str:
        return self.plan.before_arrow()

    @property
    def key(self) -> str:
        return self.plan.before_arrow(qualified=True)

    @property
    def stages(self) -> list[Stage]:
        """Its biases, and all among their arguments."""
        own = *(term.stage for term in self.plan.weight), *self.plan.discard
        return [part for stage in own for part in (stage, *stage.inner)]

    def fit(self, cases: Batch, classes: Classes) -> State:
        return [
            term.stage.fit(cases, classes) if term.stage.offer.learns else None for term in self.plan.terms
        ]

    def propose(self, state: State, cases: Batch) -> Proposal:
        states = {term.stage.key: own for term, own in zip(self.plan.terms, state, strict=True)}
        return Proposal(*Weigher(self.plan, states, ()).proposed(cases))

    def fit_discards(self, cases: Batch, classes: Classes, weights: Floats | None) -> State:
        states: list[State] = []
        for stage in self.plan.discard:
            if weights is not None and learns_from_weights(stage):
                with stage.offer.guard(stage.span):
                    so_far = self.discard(states, cases, weights)
                    states.append(stage.instance.fit(cases, classes, weights=so_far))
            else:
                states.append(stage.fit(cases, classes) if stage.offer.learns else None)
        return states

    def discard(self, state: State, cases: Batch, weights: Floats) -> Floats:
        for stage, own in zip(self.plan.discard, state, strict=False):
            weights = after_discard(stage, own, cases, np.broadcast_to(weights, cases.shape))
        return weights


def in_each_phase(stage: Stage) -> list[Stage]:
    """`stage`; or, if its plans have discard biases, a stage for each phase in which they act."""
    kinds = {inner.offer.kind for inner in stage.inner_biases}
    if "discard" not in kinds:
        return [stage]
    offer = replace(stage.offer, kind="discard", target=stage.offer.target.discarding)
    return [*[stage] * ("weight" in kinds), replace(stage, offer=offer)]


def product_of(stage: Stage) -> Stage:
    """A call of `product`, written with `*`. The order of its factors makes no difference."""

    def factor(bound: BoundPlan, text: str) -> str:
        first, *others = bound.plan.weight
        return f"({text})" if others or first.factor != 1 or first.stage.offer.qualified == PRODUCT else text

    ordered = tuple(sorted(stage.arguments, key=lambda bound: bound.key))
    return replace(
        stage,
        text="*".join(factor(bound, bound.text) for bound in stage.arguments),
        key="*".join(factor(bound, bound.key) for bound in ordered),
        arguments=ordered,
    )
