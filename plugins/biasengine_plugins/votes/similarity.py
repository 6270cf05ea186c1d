"""Votes that a formula computes."""

from dataclasses import dataclass

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Floats, Formula, Neighbourhood, VoteRule, hookimpl


@dataclass(frozen=True)
class Similarity(VoteRule):
    """A neighbour's vote is a formula of its `@distance`, or of `@relative`: that over the total weight.

    In `-> similarity((1 - @relative)**3)` every stored case votes, unless `k` is given. Nil is no vote.
    """

    default_k = "all"

    formula: Formula

    def __post_init__(self) -> None:
        if self.formula.learns:
            raise ExpressionError(
                "a vote cannot learn from the cases", "Write a number in place of that part."
            )

    def vote(self, neighbours: Neighbourhood) -> Floats:
        # Rounding must not take a case that differs in everything past 1, and its vote below 0.
        supplied = {"distance": neighbours.distance, "relative": neighbours.relative_distance.round(14)}
        return np.nan_to_num(self.formula.evaluate(None, supplied).amounts("vote"))


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return [Similarity]
