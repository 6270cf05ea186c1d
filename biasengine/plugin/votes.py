"""What a vote rule is, and what it sees."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.classes import Classes, Label
from biasengine.core.errors import PluginError
from biasengine.plugin.hooks import name_of
from biasengine.plugin.learners import Neighbours, Training, Votes
from biasengine.plugin.metrics import Metric, MetricChoice

ALL = 2**40
"""The `k` of a search for every stored case."""


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The neighbours of some problem rows: one entry each, by rising `row` and `distance`.

    Stored cases of one class at one distance may share an entry, whose `weight` is then their sum.
    """

    row: Ints
    label: Ints
    distance: Floats
    weight: Floats
    total: Floats
    """For each problem row, the sum of its features' weights."""
    labels: Sequence[Label] = ()
    """The classes that `label` numbers."""
    stored: Ints | None = None
    """Each entry's stored row, where the neighbours are to be listed."""

    @functools.cached_property
    def _firsts(self) -> Bools:
        first: Bools = np.diff(self.row, prepend=-1) != 0
        return first

    @property
    def nearest(self) -> Floats:
        """For each entry, the distance of its problem row's nearest neighbour."""
        return np.asarray(self.distance[self._firsts][self._firsts.cumsum() - 1])

    @property
    def farthest(self) -> Floats:
        """For each entry, the distance of its problem row's farthest neighbour."""
        return np.asarray(self.distance[np.roll(self._firsts, -1)][self._firsts.cumsum() - 1])

    @property
    def relative_distance(self) -> Floats:
        """Each distance over its problem row's total weight: from 0 to 1, where a mismatch costs 1."""
        return self.distance / np.where(self.total > 0, self.total, 1)[self.row]

    def add_up(self, votes: ArrayLike) -> tuple[Ints, Ints, Floats]:
        """Each problem row's total for each label, as rows, labels and amounts, given a case's `votes`."""
        size = int(np.maximum.reduce(self.label, initial=0)) + 1
        if not np.ndim(votes) and len(self.total) * size <= 4096 + 16 * len(self.row):
            totals = np.bincount(self.row * size + self.label, self.weight)
            (cells,) = totals.nonzero()
            return cells // size, cells % size, np.multiply(totals[cells], votes, dtype=np.float64)
        keys = self.row.astype(np.int64) << 32 | self.label
        order = keys.argsort(kind="stable")
        keys, each = keys[order], np.broadcast_to(votes, len(keys))[order]
        # Cases with equal votes are counted before any product is added, so their order cannot show.
        new = np.diff(keys, prepend=-1) != 0
        run = new | (np.diff(self.distance[order], prepend=0) != 0) | (np.diff(each, prepend=0) != 0)
        amounts = np.bincount(run.cumsum() - 1, self.weight[order]) * each[run]
        keys = keys[new]
        return keys >> 32, keys & 0xFFFFFFFF, np.bincount(new[run].cumsum() - 1, amounts).astype(float)

    def count(self, votes: ArrayLike) -> Votes:
        """The `Votes` that result if a case of each entry has these `votes`."""
        row, label, amount = self.add_up(votes)
        if not amount.all():
            row, label, amount = row[amount > 0], label[amount > 0], amount[amount > 0]
        return Votes(row, label, amount, None, self.least_distances, self.listed(votes))

    @property
    def least_distances(self) -> Floats:
        """For each problem row, the distance of its nearest neighbour; infinite if it has none."""
        least = np.full(len(self.total), np.inf)
        np.minimum.at(least, self.row, self.distance)
        return least

    def listed(self, votes: ArrayLike) -> Neighbours | None:
        """The neighbours for `explain`, given a case's `votes`; None if they are not wanted."""
        if self.stored is None:
            return None
        return Neighbours(self.row, self.stored, self.distance, self.weight * np.asarray(votes))


@dataclass(frozen=True)
class SearchSettings:
    """How the neighbours are found. These are the parameters of `knn`, which a vote rule may change."""

    k: int = 1
    rings: bool = False
    """Whether `k` counts different distances, not cases."""
    metrics: tuple[MetricChoice, ...] = ()
    prefer: str | None = None
    exact: bool | None = None
    ignore: tuple[str, ...] = ()
    prefer_identical: bool = False
    """Whether the stored rows that match on every feature are marked as preferred."""
    least_tolerance: float = 0.0
    """Distances that differ by no more than this tie, however small the weights."""
    weighs_squares: bool = False
    """Whether a Euclidean term is √(W Σ w Δ²), with W the total weight, in place of √Σ (w Δ)²."""
    like: str | None = None
    """A feature or a carried column. Only stored rows with the problem row's value there are searched."""
    unlike: str | None = None
    """The same, for the stored rows that do not have that value."""


class Searcher(Protocol):
    """Finds the neighbours of some problem rows. It is a `biasengine.store.NeighbourSearch`."""

    def neighbours(self, *, levelled: bool = True) -> Neighbourhood:
        """The neighbours. If `levelled`, distances that tie are made equal to the last bit."""


class VoteRule:
    """Turns neighbours into votes. The constructor's parameters are the rule's in an expression.

    A rule defines `vote`. It is used as `knn(k=5, vote=NAME)`, or as `-> NAME`, which also takes the
    parameters of `knn`. The other methods are for a rule that must change the search or search again.

    Examples
    --------
    >>> class Halving(VoteRule):
    ...     def vote(self, neighbours):
    ...         return 0.5**neighbours.distance
    """

    default_k: ClassVar[int | Literal["all"]] = 1
    """How many neighbours vote where the rule follows `->` and no `k` is given."""

    def __str__(self) -> str:
        return name_of(type(self))

    def vote(self, neighbours: Neighbourhood) -> ArrayLike:
        """The vote of a case of weight 1, for each entry of `neighbours`: finite and not negative."""
        raise NotImplementedError("a vote rule defines `vote`")

    def decide(self, search: Searcher) -> Votes:
        """Have `search` find the neighbours, and give their `Votes`."""
        neighbours = search.neighbours()
        votes = np.asarray(self.vote(neighbours), np.float64)
        if votes.shape not in ((), neighbours.row.shape) or not ((votes >= 0) & (votes < np.inf)).all():
            hint = "Give one finite number from 0 up for each entry of `neighbours`."
            raise PluginError(f"the vote rule `{self}` gave votes that cannot be counted", hint)
        return neighbours.count(votes)

    def settings(self, given: SearchSettings) -> SearchSettings:
        """The settings to search with, in place of those `given`."""
        return given

    def class_order(self, classes: Classes) -> Ints | None:
        """The number of each label of `classes` as the metrics are to see it; None for the sorted order."""
        return None

    def feature_order(self, training: Training, columns: Ints, metrics: Sequence[Metric | None]) -> Ints:
        """The order in which the costs of the `columns` of `training` are added.

        `metrics` has each column's metric.
        """
        return columns
