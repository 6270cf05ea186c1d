"""Lower bounds on a term of `Vectors`, in float32, for some problem rows and all stored rows at once.

They allow for every rounding error, so that no neighbour is lost however BLAS orders its sums.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.retrieval.layout import LANES, Array
from biasengine.retrieval.vectors import Vectors, directions

PADDING = 512
"""The stored rows are padded to a multiple of this, with rows that are infinitely far."""
_ROUNDING = 2.0**-23
_FARTHEST = 1e12
"""Points are clipped to this, so that no float32 overflows. A lower bound stays one."""
_TINY = 1e-30
"""More than all that can underflow."""
_CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class Estimates:
    """A pair's distance is at least `unit × (value - slack) ** exponent`, by its problem row's terms."""

    values: Array
    """Problem rows × padded stored rows."""
    unit: Floats
    slack: Floats
    exponent: float = 1.0

    def distances(self) -> Floats:
        """The bounds themselves."""
        lifted = np.maximum(self.values - self.slack[:, None], 0)
        with np.errstate(invalid="ignore"):
            return np.asarray(self.unit[:, None] * lifted**self.exponent)

    def limits(self, reach: Floats) -> Floats:
        """For each problem row, the greatest value of a pair whose distance is within its `reach`."""
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            limits = (reach / self.unit) ** (1 / self.exponent) * (1 + _ROUNDING) + self.slack
        return np.asarray(np.fmin(limits, np.finfo(self.values.dtype).max))


def padded(rows: int) -> int:
    """How many stored rows there are with the padding."""
    return -(-rows // PADDING) * PADDING


def _stretches(points: Floats) -> Iterator[slice]:
    """Whole blocks of rows, few enough at a time to stay in the processor's cache."""
    step = LANES * max(1, _CELLS_AT_ONCE // LANES // points.shape[1])
    return (slice(start, min(start + step, len(points))) for start in range(0, len(points), step))


def _known(points: Floats) -> Floats:
    return np.where(infinite, np.nan, points) if (infinite := np.isinf(points)).any() else points


class ManhattanEstimator:
    """Holds the stored rows between -1 and 1, in blocks for the compiled loop."""

    def __init__(self, vectors: Vectors) -> None:
        stored = _known(vectors.stored)
        low, high = (np.nan_to_num(extreme.reduce(stored)) / 2 for extreme in (np.fmin, np.fmax))
        self._centre, self._extent = low + high, np.where(high > low, high - low, 1.0)
        rows = np.zeros((padded(len(stored)), stored.shape[1]), np.float32)
        for some in _stretches(stored):
            rows[some] = (stored[some] - self._centre) / self._extent
        self._blocks = np.ascontiguousarray(rows.reshape(-1, LANES, stored.shape[1]).transpose(0, 2, 1))

    def suits(self, vectors: Vectors) -> bool:
        return True

    def estimate(self, vectors: Vectors) -> Estimates:
        from biasengine.retrieval.manhattan import add_up

        points = np.clip((_known(vectors.problem) - self._centre) / self._extent, -_FARTHEST, _FARTHEST)
        weights = np.broadcast_to(vectors.weights, points.shape) * ~np.isnan(points)
        points, unit = np.nan_to_num(points), np.maximum(weights.max(axis=1), 1e-300)
        most = weights / unit[:, None]
        factors = np.minimum(most * (self._extent / vectors.spans), _FARTHEST)
        values = np.empty((len(points), len(self._blocks) * LANES), np.float32)
        points32, factors32, most32 = (np.ascontiguousarray(a, np.float32) for a in (points, factors, most))
        add_up(self._blocks, points32, factors32, most32, values)
        values[:, len(vectors.stored) :] = np.inf
        slack = 2 * _ROUNDING * (factors * (np.abs(points) + 1)).sum(axis=1) + _TINY
        return Estimates(values, unit * (1 - (points.shape[1] + 8) * _ROUNDING), slack)


class ProductEstimator:
    """For `euclidean` and `cosine` under one row of weights: |a - b|² = |a|² + |b|² - 2 a·b, by BLAS."""

    def __init__(self, vectors: Vectors) -> None:
        stored = vectors.stored
        self._weights = vectors.weights[0].copy()
        self._cosine = vectors.norm == "cosine"
        self._heaviest = self._weights.max()
        self._factors = self._weights / (self._heaviest or 1.0)
        self._extent, self._centre = 1.0, np.zeros(stored.shape[1])
        if not self._cosine:
            sample = stored[:: len(stored) // 256 + 1]
            self._centre = sample.mean(axis=0)
            self._extent = float((np.ptp(sample, axis=0) * self._factors).max()) + 1e-150
        self._shrink = 1 - 2 * (stored.shape[1] + 8) * _ROUNDING
        # The last column holds |b|², less all the error that it can be blamed for.
        self._rows = np.zeros((padded(len(stored)), stored.shape[1] + 1), np.float32)
        for some in _stretches(stored):
            points = self._rows[some, :-1]
            points[:] = self._placed(stored[some])
            self._rows[some, -1] = np.einsum("ij,ij->i", points, points) * self._shrink

    def _placed(self, points: Floats) -> Floats:
        if self._cosine:
            return directions(points * self._factors)
        placed = points - self._centre
        with np.errstate(over="ignore"):
            placed *= self._factors / self._extent
        return placed.clip(-_FARTHEST, _FARTHEST, out=placed)

    def suits(self, vectors: Vectors) -> bool:
        return bool((vectors.weights == self._weights).all())

    def estimate(self, vectors: Vectors) -> Estimates:
        points = self._placed(vectors.problem)
        left = np.ones((len(points), points.shape[1] + 1), np.float32)
        left[:, :-1] = -2 * points
        values = left @ self._rows.T
        values[:, len(vectors.stored) :] = np.inf
        slack = _TINY - np.einsum("ij,ij->i", points, points) * self._shrink
        if self._cosine:
            return Estimates(values, np.full(len(points), self._heaviest / 2), slack)
        return Estimates(values, np.full(len(points), self._heaviest * self._extent), slack, 0.5)


def alike_rows(terms: tuple[Vectors, ...], rows: int) -> list[Ints]:
    """The problem rows, in sets that one estimator for each term can serve."""
    varying = [term.weights for term in terms if term.norm != "manhattan" and len(term.weights) > 1]
    if not varying:
        return [np.arange(rows)]
    _, kind, counts = np.unique(np.hstack(varying), axis=0, return_inverse=True, return_counts=True)
    return np.split(kind.ravel().argsort(kind="stable"), counts.cumsum()[:-1])
