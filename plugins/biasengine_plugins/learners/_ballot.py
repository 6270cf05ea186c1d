"""From the rows that a search found to votes."""

from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Bools, Floats, Ints
from biasengine.retrieval import Found

EPSILON = 2.0**-52


@dataclass(frozen=True)
class Decay:
    """How a vote falls with its distance."""

    kind: str
    rate: float
    power: float
    absolute: bool
    """Whether exponential votes are TiMBL's, rather than scaled so that the nearest is 1."""

    def __call__(self, found: Found) -> Floats:
        """The vote of one stored row of each entry."""
        distance = found.distance
        if self.kind == "majority" or not len(distance):
            return np.ones(len(distance))
        if self.kind == "inverse":
            return np.reciprocal(distance + EPSILON)
        first = found.firsts()
        owner = first.cumsum() - 1
        if self.kind == "linear":
            nearest, farthest = distance[first][owner], distance[np.roll(first, -1)][owner]
            ones = np.ones(len(distance))
            np.divide(farthest - distance, farthest - nearest, out=ones, where=distance > nearest)
            return ones
        with np.errstate(over="ignore"):
            exponent = np.minimum(self.rate * np.minimum(distance**self.power, 1e300), 1e300)
        if not self.absolute:
            exponent = exponent - exponent[first][owner]
        votes = np.exp(-exponent)
        return np.where(votes > 0, votes, EPSILON * self.absolute)


def at_ring_distances(found: Found, opens: Bools) -> Found:
    """Give each entry the distance of the one that opened its ring."""
    return replace(found, distance=found.distance[opens][opens.cumsum() - 1])


def has_preferred(found: Found, rows: int) -> Bools:
    """For each problem row, whether a preferred row was found."""
    return np.bincount(found.row[found.preferred], minlength=rows) > 0


def only_preferred(found: Found, rows: int) -> Found:
    """Where a problem row has preferred neighbours, just those."""
    return (
        found.take(found.preferred | ~has_preferred(found, rows)[found.row])
        if found.preferred.any()
        else found
    )


def count_up(found: Found, labels: Ints) -> tuple[Ints, Ints, Floats]:
    """How many rows of each label each problem row has, by row and label."""
    size = int(np.maximum.reduce(labels, initial=0)) + 1
    if not len(labels) or (found.row[-1] + 1) * size > 4096 + 16 * len(labels):
        return add_up(found, labels, np.ones(len(labels)))
    totals = np.bincount(found.row * size + labels, found.count)
    (cells,) = totals.nonzero()
    return cells // size, cells % size, totals[cells].astype(float, copy=False)


def add_up(found: Found, labels: Ints, votes: Floats) -> tuple[Ints, Ints, Floats]:
    """Each problem row's total for each label, by row and label.

    Rows are counted within a ring before any float is added, so the order of the stored rows cannot show.
    """
    keys = found.row.astype(np.int64) << 32 | labels
    order = keys.argsort(kind="stable")
    keys, distance = keys[order], found.distance[order]
    new = np.ones(len(keys), bool)
    new[1:] = keys[1:] != keys[:-1]
    ring = new.copy()
    ring[1:] |= distance[1:] != distance[:-1]
    amounts = np.bincount(ring.cumsum() - 1, found.count[order]) * votes[order][ring]
    keys = keys[new]
    return keys >> 32, keys & 0xFFFFFFFF, np.bincount(new[ring].cumsum() - 1, amounts).astype(float)
