"""Groups of numeric columns that are measured together, and their exact distances."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from biasengine.cases.arrays import Floats, Ints

Norm: TypeAlias = Literal["manhattan", "euclidean", "cosine"]


@dataclass(frozen=True, eq=False)
class Vectors:
    """A term of the distance that is taken over many numbers at once.

    With a and b the two rows' numbers and w the `weights`, the term is, for each `norm`:

    - `manhattan`: Σ w × |a - b| / span. A NaN or an infinity costs w, but two NaNs nothing.
    - `euclidean`: √Σ (w × (a - b))².
    - `cosine`: the greatest w × (1 - the cosine of w × a and w × b). Zeros are at 1 from any other vector.

    Only `manhattan` takes those and `spans`.
    """

    norm: Norm
    stored: Floats
    """Stored rows × dimensions."""
    problem: Floats
    """Problem rows × dimensions."""
    weights: Floats
    """Problem rows × dimensions, or one row for them all. So are `spans`."""
    spans: Floats

    def take(self, rows: Ints | slice) -> "Vectors":
        """The same term for some of the problem rows."""
        weights, spans = (each if len(each) == 1 else each[rows] for each in (self.weights, self.spans))
        return replace(self, problem=self.problem[rows], weights=weights, spans=spans)

    def between(self, rows: Ints, stored: Ints | slice) -> Floats:
        """The term for each pair of a problem row and a stored row. One problem row pairs with them all.

        Each sum runs along a contiguous row, so its value does not depend on the other pairs.
        """
        own, others = self.take(rows), np.ascontiguousarray(self.stored[stored])
        heaviest = own.weights.max(axis=1)
        relative = own.weights / np.where(heaviest > 0, heaviest, 1)[:, None]
        if self.norm == "cosine":
            left, right = directions(own.problem * relative), directions(others * relative)
            gaps = _squares(right - left) / 2
            return np.asarray(heaviest * np.where(left.any(axis=1) == right.any(axis=1), gaps, 1))
        with np.errstate(invalid="ignore"):
            gaps = others - own.problem
        if self.norm == "euclidean":
            gaps *= relative
            return np.asarray(heaviest * np.sqrt(_squares(gaps)))
        np.abs(gaps, out=gaps)
        gaps /= own.spans
        if (unknown := ~np.isfinite(gaps)).any():
            gaps = np.where(unknown, ~(np.isnan(others) & np.isnan(own.problem)), gaps)
        gaps *= own.weights
        return np.asarray(gaps.sum(axis=1))


def _squares(vectors: Floats) -> Floats:
    return np.asarray(np.square(vectors, order="C").sum(axis=1))


def directions(vectors: Floats) -> Floats:
    """`vectors`, each scaled to the length 1. One of zeros stays so."""
    lengths = np.sqrt(_squares(vectors))
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1)[:, None])
