"""Weights that a formula computes."""

from biasengine.plugin import Batch, Classes, Formula, Proposal, State, hookimpl


class Weigh:
    """Propose a formula's result as each feature's weight: `weigh(1 / (1 + @length))`. Nil proposes nothing.

    The formula may read the case's features, and of the feature being weighed: its `@value`, `@name` and
    `@type`; its `@distance` from the focus, its `@order` from the left (from 0) and its `@rank` as `recency`
    counts; whether it is `@present`, and whether it is a word's `@tag`; and each attribute, such as `@lemma`.
    A function such as `count(@value)` learns from each feature apart.
    """

    learns = False
    uses_case_weights = True

    def __init__(self, formula: Formula) -> None:
        self.formula = formula

    def fit(self, cases: Batch, classes: Classes) -> State:
        return self.formula.fit(cases, weights=classes.weights, each_feature=True)

    def apply(self, state: State, cases: Batch) -> Proposal:
        weights = self.formula.evaluate(cases, state=state, each_feature=True).amounts("weight")
        return Proposal(weights, where=weights >= 0)


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [Weigh]
