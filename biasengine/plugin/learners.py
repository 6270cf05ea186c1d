"""What a learner receives and returns."""

import abc
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.plugin.biases import State


@dataclass(frozen=True, eq=False)
class Training:
    """The stored rows, after relabelling."""

    rows: Batch
    classes: Classes
    weigh: Callable[[Batch], Floats]
    """The plan's final weights for any of `rows`, were they problem cases."""
    shared: Callable[[Hashable, Callable[[], Any]], Any]
    """`shared(key, compute)` computes once for all plans that have these rows and classes."""
    jobs: int = 1


@dataclass(frozen=True, eq=False)
class Problems:
    """Problem rows. Their first columns are the stored rows', in that order; any more match nothing."""

    rows: Batch
    weights: Floats
    """Rows × features. Where all rows have the same weights, this is one row broadcast (stride 0)."""
    jobs: int = 1
    want_neighbours: bool = False
    leave_out: Ints | None = None
    """For each row, a stored row to pass over. Given only to a learner that `leaves_out`."""


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The stored rows that voted: one entry each, by rising problem `row`, the nearest first."""

    row: Ints
    stored: Ints
    distance: Floats
    vote: Floats


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry for each problem `row` and class `label` that has a vote, by rising row."""

    row: Ints
    label: Ints
    amount: Floats
    winner: Ints | None = None
    """For each problem row, the winning label, from a learner with a tie rule of its own; else -1."""
    distance: Floats | None = None
    """For each problem row, the distance of its nearest neighbour."""
    neighbours: Neighbours | None = None

    @classmethod
    def from_table(cls, table: Floats) -> "Votes":
        """Votes from a matrix of problem rows × labels."""
        row, label = np.nonzero(table)
        return cls(row, label, table[row, label])


class Learner(abc.ABC):
    """Turns weighted rows into votes. The constructor's parameters are the learner's in an expression."""

    adapt: bool = True
    """Whether the engine adapts a class that names constituents to the problem case before it votes."""

    @abc.abstractmethod
    def fit(self, training: Training) -> State: ...

    @abc.abstractmethod
    def apply(self, state: State, problems: Problems) -> Votes: ...

    def add(self, state: State, rows: Batch, classes: Classes) -> State | None:
        """Store more rows and give the new state; or None, to be fitted again before the next `apply`.

        The columns of `rows` and the labels of `classes` are those so far, followed by any new ones.
        """
        return None

    @property
    def leaves_out(self) -> bool:
        """Whether `Problems.leave_out` gives the votes that fitting without that row would."""
        return False
