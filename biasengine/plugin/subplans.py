"""The type of a parameter that takes a plan."""

import abc

from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.plugin.biases import Proposal, State


class SubPlan(abc.ABC):
    """The type of a weight bias's parameter that takes a plan of weight biases, such as `recency + subject`.

    The plan may have discard biases too if the weight bias has an attribute `discarding`: a discard bias
    with the same parameters, which then runs in that phase.
    """

    @abc.abstractmethod
    def fit(self, cases: Batch, classes: Classes) -> State:
        """What its weight biases learn from the training cases."""

    @abc.abstractmethod
    def propose(self, state: State, cases: Batch) -> Proposal:
        """The sum of their proposals, where any of them makes one."""

    @abc.abstractmethod
    def fit_discards(self, cases: Batch, classes: Classes, weights: Floats | None) -> State:
        """What its discard biases learn from the training cases, which have these `weights` so far.

        Where none of them learns from weights, the `fit` of `discarding` is given none, and passes on None.
        """

    @abc.abstractmethod
    def discard(self, state: State, cases: Batch, weights: Floats) -> Floats:
        """The `weights` as its discard biases leave them."""
