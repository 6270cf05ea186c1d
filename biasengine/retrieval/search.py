"""What a search is asked, and what it finds."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints, same_in_every_row
from biasengine.retrieval.vectors import Vectors

TIE = 1e-9
"""Distances tie if they differ by no more than this share of the problem row's total weight."""


@dataclass(frozen=True, eq=False)
class Line:
    """A column whose values are numbers: a mismatch costs `offset + |a - b| / span`, or 1 beside a NaN."""

    stored: Floats
    """The number of each stored code."""
    problem: Floats
    """The number of each problem row."""
    offset: float = 0.0
    span: float | Floats = 1.0


@dataclass(frozen=True, eq=False)
class Table:
    """A column whose costs are looked up."""

    problem: Ints
    """Each problem row's value. A value keeps its number from one search of an index to the next."""
    costs: Callable[[Ints], Floats]
    """For some of those values, the cost of each stored code."""


@dataclass(frozen=True, eq=False)
class Search:
    """Problem rows, and how far to look.

    A distance is the sum of weight × cost over the columns, added in float64 in the given `order`. A
    column without a measure costs 0 where the codes are equal, and else 1.
    """

    codes: Ints
    """Rows × columns; -1 matches nothing."""
    weights: Floats
    """Rows × columns."""
    tolerance: Floats
    """For each row, by how much two distances may differ and still tie."""
    order: Ints
    """The columns that count."""
    k: int = 1
    rings: bool = False
    """Whether `k` counts different distances, not stored rows."""
    measures: Mapping[int, Line | Table] = field(default_factory=dict)
    """By column."""
    prefer: Ints = field(default_factory=lambda: np.zeros(0, np.intp))
    """The columns on which a stored row must match to be marked as preferred."""
    leave_out: Ints | None = None
    """For each problem row, a stored row to pass over, or -1."""
    by_row: bool = False
    """Whether to find stored rows one by one, rather than count them by label."""
    vectors: tuple[Vectors, ...] = ()
    """More terms of the distance, added last. `scan` and `DenseIndex` take them; `Index` does not."""
    radius: float = math.inf
    """Stored rows beyond this distance are not found, even if that leaves fewer than `k`."""

    def __len__(self) -> int:
        return len(self.codes)

    def pass_over(self, distances: Floats) -> None:
        """Make `distances` (problem rows × stored rows) infinite where a stored row is left out."""
        if self.leave_out is not None:
            leaving = np.flatnonzero(self.leave_out >= 0)
            distances[leaving, self.leave_out[leaving]] = np.inf

    def take(self, rows: Ints | slice) -> "Search":
        """The same search for some of the problem `rows`."""
        measures: dict[int, Line | Table] = {}
        for column, measure in self.measures.items():
            measure = replace(measure, problem=measure.problem[rows])  # type: ignore[arg-type]
            if isinstance(measure, Line) and isinstance(measure.span, np.ndarray):
                measure = replace(measure, span=measure.span[rows])
            measures[column] = measure
        codes, same = self.codes[rows], same_in_every_row(self.weights)
        return replace(
            self,
            codes=codes,
            weights=np.broadcast_to(self.weights[0], codes.shape) if same else self.weights[rows],
            tolerance=self.tolerance[rows],
            measures=measures,
            vectors=tuple(term.take(rows) for term in self.vectors),
            leave_out=None if self.leave_out is None else self.leave_out[rows],
        )


@dataclass(frozen=True, eq=False)
class Found:
    """The neighbours, as entries that are sorted by problem `row` and then by `distance`.

    An entry stands for `count` stored rows that have the same distance and `key`, and are all `preferred`
    or all not. The entries of a row whose distances tie are a *ring*.
    """

    row: Ints
    distance: Floats
    key: Ints
    """Their label; or, from a search `by_row`, the stored row."""
    count: Ints
    preferred: Bools

    def take(self, entries: Ints | Bools) -> "Found":
        """Some of the entries."""
        return Found(*(column[entries] for column in vars(self).values()))

    @classmethod
    def concatenate(cls, parts: "list[Found]") -> "Found":
        """The entries of `parts`, one after another."""
        if len(parts) == 1:
            return parts[0]
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @classmethod
    def merge(cls, parts: "list[Found]") -> "Found":
        """The entries of `parts` by problem row, and otherwise in their order."""
        found = cls.concatenate(parts)
        return found.take(found.row.argsort(kind="stable"))

    def firsts(self) -> Bools:
        """True for each problem row's first entry."""
        first = np.ones(len(self.row), bool)
        first[1:] = self.row[1:] != self.row[:-1]
        return first

    def ring_starts(self, tolerance: Floats) -> Bools:
        """True for the entries that open a ring: those beyond the tolerance of the last one that did."""
        distance, reach = self.distance, self.distance + tolerance[self.row]
        opens = self.firsts()
        opens[1:] |= distance[1:] > reach[:-1]
        while True:  # only a chain of near ties takes a second turn
            beyond = distance > reach[opens][opens.cumsum() - 1]
            if not beyond.any():
                return opens
            opens[1:] |= beyond[1:] & ~beyond[:-1]

    def nearest(self, search: Search) -> "Found":
        """Sort the entries, and keep the `k` nearest of each row as `search` counts them, with all ties."""
        found = self.take(np.lexsort((self.distance, self.row)))
        steps = found.ring_starts(search.tolerance) if search.rings else found.count
        passed = steps.cumsum() - steps
        first = found.firsts()
        passed -= passed[first][first.cumsum() - 1]
        last = (passed < search.k) & (passed + steps >= search.k)
        reach = np.full(len(search), np.inf)
        reach[found.row[last]] = found.distance[last]
        return found.take(found.distance <= np.minimum(reach + search.tolerance, search.radius)[found.row])
