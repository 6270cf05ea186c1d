"""What a metric is."""

import abc
from collections.abc import Sequence
from dataclasses import dataclass

from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.plugin.biases import State


class Metric(abc.ABC):
    """The cost of a mismatch, which the feature's weight then scales. Equal values cost nothing.

    The constructor's parameters are the metric's keyword arguments in an expression.
    """

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        """Learn from the stored rows. `features` are those that this metric is to measure."""
        return None

    @abc.abstractmethod
    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        """Problem values × stored values: costs that are finite and not negative. Nil is the empty text."""


@dataclass(frozen=True)
class MetricChoice:
    """A metric as an expression names it: `mvdm`, or `numeric(age, "size*")` for some features only.

    A learner's parameter of the type `tuple[MetricChoice, ...]` takes one metric or a list of them.
    """

    name: str
    """The metric and its parameters as text: equal for equal choices."""
    metric: Metric
    features: tuple[str, ...] = ()
