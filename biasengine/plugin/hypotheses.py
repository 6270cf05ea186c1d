"""What proposes hypotheses to a search, and what it gives."""

import abc
from collections.abc import Sequence
from dataclasses import dataclass

from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes


@dataclass(frozen=True)
class Hypothesis:
    """Something that the training cases suggest, which a search then puts to the test."""

    about: str
    """Its kind and its features in words, by which it is recognised in other folds: `ratio: a, b`."""
    stages: str
    """Relabel and discard stages that add it to any plan."""
    alone: str
    """A plan that goes by it and nothing else."""


class Proposer(abc.ABC):
    """Finds hypotheses for a `search` that was given no space. It never sees an outer fold's own cases."""

    @abc.abstractmethod
    def propose(self, rows: Batch, classes: Classes) -> Sequence[Hypothesis]:
        """A few hypotheses about the training `rows` and their `classes`, the most promising first."""
