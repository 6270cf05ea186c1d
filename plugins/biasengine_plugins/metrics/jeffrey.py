"""Value difference by divergence, which makes more of a class that one value has and the other lacks."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from biasengine.plugin import Floats, hookimpl
from biasengine_plugins.metrics.mvdm import Mvdm

_Term = Callable[[Floats, Floats], Floats]


class Jeffrey(Mvdm):
    """Jeffrey's divergence between P(class | a) and P(class | b), as TiMBL 6.5 has it.

    That is ½ (Σ p log₂(p/q) + Σ q log₂(q/p)), where a class seen with only one of the values adds its plain
    probability. A value that was stored fewer than `least` times, or never, costs 1 against any other.
    """

    def term(self, p: Floats, q: Floats) -> Floats:
        """What a class adds one way, if the two values have it with these probabilities above 0."""
        terms: Floats = p * np.log2(p / q)
        return terms

    def between(self, problem: Floats, stored: Floats) -> Floats:
        if not isinstance(stored, np.ndarray):
            return np.maximum(_of_sparse(2 * problem, 2 * stored, self.term), 0)
        p, q = 2 * problem, 2 * stored
        return np.maximum((_one_way(p, q, self.term) + _one_way(q, p, self.term).T) / 2, 0)


class JensenShannon(Jeffrey):
    """The Jensen-Shannon divergence between P(class | a) and P(class | b), from 0 to 1 (Lin 1991).

    That is ½ (Σ p log₂(p/m) + Σ q log₂(q/m)), where m is the mean of p and q. A value that was stored fewer
    than `least` times, or never, costs 1 against any other.
    """

    def term(self, p: Floats, q: Floats) -> Floats:
        terms: Floats = p * np.log2(2 * p / (p + q))
        return terms


def _of_sparse(problem: Any, stored: Any, term: _Term) -> Floats:
    """Two values with no class in common have 1, so only the classes that they share need be visited."""
    total, by_class = np.ones((problem.shape[0], stored.shape[0])), stored.tocsc()
    for row, (first, end) in enumerate(itertools.pairwise(problem.indptr.tolist())):
        starts = by_class.indptr[problem.indices[first:end]]
        sizes = by_class.indptr[problem.indices[first:end] + 1] - starts
        cells = np.repeat(starts + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        p, q = problem.data[first:end].repeat(sizes), by_class.data[cells]
        total[row] += np.bincount(
            by_class.indices[cells], (term(p, q) + term(q, p) - p - q) / 2, len(total[row])
        )
    return total


def _one_way(left: Floats, right: Floats, term: _Term) -> Floats:
    total = np.zeros((len(left), len(right)))
    for all_p, q in zip(left.T, right.T, strict=True):
        rows, both = np.flatnonzero(all_p), np.flatnonzero(q)
        p = all_p[rows, None]
        terms = np.repeat(p, len(q), axis=1)
        terms[:, both] = term(p, q[both])
        total[rows] += terms
    return total


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Jeffrey, JensenShannon]
