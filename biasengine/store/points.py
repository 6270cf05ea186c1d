"""The places that a metric gives to values, as a NumPy array or as SciPy's sparse rows."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Floats
from biasengine.plugin.biases import State
from biasengine.plugin.metrics import Metric
from biasengine.retrieval.start_up import gaps as dense_gaps

Points: TypeAlias = Any
"""Values × dimensions: an array, or a `scipy.sparse.csr_array`."""


def is_sparse(points: Points) -> bool:
    """Whether `points` are one of SciPy's arrays. Asking does not import SciPy."""
    return type(points).__module__.startswith("scipy.sparse")


def as_points(given: Any) -> Points:
    """What a metric gave, in float64, and if sparse, with each row's dimensions in order."""
    if not is_sparse(given):
        return np.asarray(given, np.float64)
    points = given.tocsr().astype(np.float64)
    points.sum_duplicates()
    return points


def nowhere(points: Points) -> Bools:
    """Which values have a NaN, and so no place."""
    if is_sparse(points):
        return np.asarray(np.diff(np.append(0, np.isnan(points.data).cumsum())[points.indptr]) > 0)
    return np.asarray(np.isnan(points).any(axis=1))


def without_nan(points: Points) -> Points:
    """`points` with 0 for each NaN."""
    if not is_sparse(points):
        return np.nan_to_num(points)
    points = points.copy()
    np.nan_to_num(points.data, copy=False)
    points.eliminate_zeros()
    return points


def keys(points: Points) -> list[bytes]:
    """For each value, bytes that are equal just where the points are."""
    if is_sparse(points):
        spans = map(slice, points.indptr[:-1].tolist(), points.indptr[1:].tolist())
        return [
            points.indices[span].astype(np.int64).tobytes() + points.data[span].tobytes() for span in spans
        ]
    return [point.tobytes() for point in points]


def stacked(parts: Sequence[Points]) -> Points:
    """The values of several `parts`, one after another."""
    if is_sparse(parts[0]):
        from scipy.sparse import vstack

        return vstack(parts, format="csr")
    return np.concatenate(parts)


def storable(points: Points) -> Any:
    """`points` as a model file can hold them."""
    if not is_sparse(points):
        return points
    return {"arrays": (points.data, points.indices, points.indptr), "shape": points.shape}


def restored(stored: Any) -> Points:
    """The points that `storable` was given."""
    if not isinstance(stored, dict):
        return stored
    from scipy.sparse import csr_array

    points = csr_array(stored["arrays"], shape=stored["shape"], copy=True)
    points.check_format()  # compiled code checks no bounds
    return points


def gaps(problem: Points, stored: Points) -> Floats:
    """Problem points × stored points: Σ |a - b|. Sparse points give what dense ones do, to the last bit."""
    if not is_sparse(stored):
        return dense_gaps(problem, stored)
    from biasengine.retrieval.manhattan import add_sparse_gaps

    total, by_axis = np.zeros((problem.shape[0], stored.shape[0])), stored.tocsc()
    starts, axes, axis_starts, holders = (
        np.asarray(part, np.int64)
        for part in (problem.indptr, problem.indices, by_axis.indptr, by_axis.indices)
    )
    add_sparse_gaps(starts, axes, axis_starts, holders, problem.data, by_axis.data, total)
    return total


def pair_costs(
    metric: Metric, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]
) -> Floats:
    """The costs of pairs of values under a fitted metric, whether it defines `costs` or `coordinates`.

    Parameters
    ----------
    metric, state : the metric, and what its `fit` gave.
    feature : the name of the feature.
    problem, stored : values of that feature.

    Returns
    -------
    A table of `problem` values × `stored` values. Equal values cost 0.
    """
    ours, theirs = (metric.coordinates(state, feature, values) for values in (problem, stored))
    if not problem or not stored:
        return np.zeros((len(problem), len(stored)))
    if ours is None or theirs is None:
        costs = np.array(metric.costs(state, feature, problem, stored), np.float64)
    else:
        a, b = as_points(ours.points), as_points(theirs.points)
        own = metric.between(without_nan(a), without_nan(b))
        costs = (gaps(a, b) if own is None else own) / ours.span + ours.offset
        costs[nowhere(a)] = costs[:, nowhere(b)] = 1
    costs[np.array(problem, object)[:, None] == np.array(stored, object)] = 0
    return costs
