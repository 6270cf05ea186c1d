"""Numbers compared as TiMBL does: by their inner product, or by what it calls the Euclidean distance."""

from typing import Any

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Floats, Ints, State, Symbols, hookimpl, unbroadcast
from biasengine.retrieval import Found, kth_distance
from biasengine.store import Query, RowStore
from biasengine_plugins.metrics.numeric import Numeric
from biasengine_plugins.metrics.overlap import Overlap
from biasengine_plugins.timbl import EPSILON
from biasengine_plugins.timbl.further import as_asked, first_k
from biasengine_plugins.timbl.metrics.exemplar import strengths

_PAIRS_AT_ONCE = 1 << 17
_GREATEST_PRODUCT = 2**31 - 1


class Dot(Overlap):
    """1 - Σ w a b / (2³¹ - 1) over all features, so that the greatest product is nearest (TiMBL's -mD).

    No other metric goes with it, but `exemplar` after it. A value that is no number, or is beyond ±1e50,
    counts as 0. Every stored case is compared.
    """

    uses_case_weights = reads_numbers = True

    def distances(self, problem: Floats, stored: Floats, weights: Floats) -> Floats:
        """Problem rows × stored rows, from features × rows of numbers and of the problem rows' weights."""
        return (_GREATEST_PRODUCT - _weighted_sum(problem[:, :, None], stored, weights)) / _GREATEST_PRODUCT

    def search(self, state: State, store: RowStore, query: Query) -> Found:
        search, codes, order = query.search, store.whole("codes"), query.search.order
        divisors = strengths(store)
        if sum(bool(own["columns"]) for own in store.metrics) > 1 + (divisors is not None):
            raise ExpressionError("this metric measures whole cases", "Give the learner no other metric.")
        if "numbers" not in store.derived:
            store.derived["numbers"] = _numbers(Symbols(codes[:, order], store.vocabulary))
        problem, parts = _numbers(query.values[:, order]), []
        step = 1 + _PAIRS_AT_ONCE // len(codes)
        for first in range(0, len(search), step):
            rows = np.arange(len(search))[first : first + step]
            weights = unbroadcast(search.take(rows).weights)[:, order].T
            distances = self.distances(problem[:, rows], store.derived["numbers"], weights)
            parts.append(
                _nearest(store, query, rows, distances if divisors is None else distances / divisors)
            )
        return as_asked(parts, store, search)


class TimblCosine(Dot):
    """1 - Σ w a b / √(Σ w a² × Σ w b²) over all features, to the last bit as TiMBL's -mC has it.

    Otherwise it is as `dot`. The metric `cosine` is faster.
    """

    def distances(self, problem: Floats, stored: Floats, weights: Floats) -> Floats:
        ours = problem[:, :, None]
        lengths = np.sqrt(_weighted_sum(ours, ours, weights) * _weighted_sum(stored, stored, weights))
        return 1 - _weighted_sum(ours, stored, weights) / (lengths + EPSILON)


class TimblEuclidean(Numeric):
    """√|a² - b²| over the range of the stored numbers, for each feature by itself, as TiMBL's -mE has it.

    That is not the straight-line distance, which is `euclidean`. Other values cost 1, as under `numeric`.
    """

    def between(self, problem: Floats, stored: Floats) -> Floats:
        return np.sqrt(np.abs(problem * problem - (stored * stored).T))


def _numbers(values: Symbols) -> Floats:
    numbers = values.numbers().T
    return np.ascontiguousarray(np.where(np.abs(numbers) <= 1e50, numbers, 0))


def _weighted_sum(left: Floats, right: Floats, weights: Floats) -> Floats:
    total = np.zeros(np.broadcast_shapes(left.shape[1:], right.shape[1:], (weights.shape[1], 1)))
    for a, b, weight in zip(left, right, weights, strict=True):
        if a.any():
            total += a * b * weight[:, None]
    return total


def _nearest(store: RowStore, query: Query, rows: Ints, distances: Floats) -> Found:
    """The neighbours of some problem `rows`, given their distances to all stored rows."""
    search = query.search.take(rows)
    search.pass_over(distances)
    if query.can_vote:
        row, key = np.indices(distances.shape).reshape(2, -1)
        distances[~query.can_vote(rows[row], store.labels_of(key)).reshape(distances.shape)] = np.inf
    reach = np.minimum(kth_distance(distances, search) + search.tolerance, 1e300)
    row, key = np.nonzero(distances <= reach[:, None])
    same = store.whole("codes")[key][:, search.prefer] == search.codes[row][:, search.prefer]
    count: Any = np.ones(len(key), np.int64) if store.weights is None else store.weights[key]
    preferred = same.all(axis=1) & bool(same.size)
    return first_k(Found(rows[row], distances[row, key], key, count, preferred), query.search)


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Dot, TimblCosine, TimblEuclidean]
