"""The plain search: every problem row against every stored row. It defines the right answer."""

import itertools
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.retrieval.search import Found, Line, Search

_PAIRS_AT_ONCE = 1 << 16


def scan(codes: Ints, labels: Ints, search: Search) -> Found:
    """Find the neighbours by comparing all pairs of rows, with NumPy alone.

    Parameters
    ----------
    codes : the stored rows × columns.
    labels : a number from 0 up for each stored row, such as its class.
    search : the problem rows, and how far to look.

    Returns
    -------
    The `k` nearest stored rows of each problem row, with all that tie with them.

    Examples
    --------
    >>> search = Search(np.array([[1, 2]]), np.ones((1, 2)), tolerance=np.zeros(1), order=np.arange(2))
    >>> found = scan(np.array([[0, 0], [1, 0]]), np.array([7, 8]), search)
    >>> found.key.tolist(), found.distance.tolist()
    ([8], [1.0])
    """
    step = max(1, _PAIRS_AT_ONCE // max(1, len(codes)))
    columns = np.ascontiguousarray(codes.T) if len(search) > 1 and len(search.order) else codes.T
    if len(search) <= step:
        return _scan(columns, labels, search)
    parts = []
    for start in range(0, len(search), step):
        found = _scan(columns, labels, search.take(slice(start, start + step)))
        parts.append(replace(found, row=found.row + start))
    return Found.concatenate(parts)


def column_distances(columns: Ints, search: Search) -> Floats:
    """Problem rows × stored rows: the distances without the `vectors`. `columns` is columns × stored rows."""
    order = search.order[np.logical_or.reduce(search.weights)[search.order]]
    if not search.measures and len(search) == 1 and len(order):
        # The same sum in a few calls, for a parser that asks about one case at a time.
        terms = (columns[order] != search.codes[0, order, None]) * search.weights[0, order, None]
        return terms.cumsum(axis=0)[-1:]  # type: ignore[no-any-return]
    distances = np.zeros((len(search), columns.shape[1]))
    for column in order.tolist():
        stored, measure = columns[column], search.measures.get(column)
        costs = search.codes[:, column, None] != stored
        if isinstance(measure, Line):
            gaps = np.abs(measure.problem[:, None] - measure.stored[stored])
            gaps = measure.offset + gaps / np.reshape(measure.span, (-1, 1))
            costs = np.where(costs, np.where(np.isnan(gaps), 1.0, gaps), 0.0)
        elif measure is not None:
            values, places = np.unique(measure.problem, return_inverse=True)
            costs = measure.costs(values)[places[:, None], stored]
        distances += costs * search.weights[:, column, None]
    return distances


def _scan(columns: Ints, labels: Ints, search: Search) -> Found:
    distances = column_distances(columns, search)
    for term, problem in itertools.product(search.vectors, range(len(search))):
        distances[problem] += term.between(np.array([problem]), slice(None))
    search.pass_over(distances)
    reach = kth_distance(distances, search) + search.tolerance
    row, stored = np.nonzero(distances <= np.minimum(reach, min(search.radius, np.finfo(float).max))[:, None])
    return entries(columns, labels, search, row, stored, distances[row, stored])


def entries(columns: Ints, labels: Ints, search: Search, row: Ints, stored: Ints, distance: Floats) -> Found:
    """Pairs of a problem `row` and a `stored` row, in order, with those that are alike counted together."""
    key = stored if search.by_row else labels[stored]
    preferred = np.full(len(row), len(search.prefer) > 0)
    for column in search.prefer.tolist():
        preferred &= search.codes[row, column] == columns[column, stored]
    order = np.lexsort((preferred, key, distance, row))
    found = Found(row, distance, key, np.ones(len(row), np.int64), preferred).take(order)
    new = found.firsts()
    for same in (found.distance, found.key, found.preferred):
        new[1:] |= same[1:] != same[:-1]
    return replace(found.take(new), count=np.bincount(new.cumsum() - 1))


def kth_distance(distances: Floats, search: Search) -> Floats:
    """For each problem row, the distance of its k-th stored row or ring; infinite if it has fewer.

    `distances` is problem rows × stored rows, and `search` says what k is and whether it counts rings.
    """
    if search.k > distances.shape[1]:
        return np.full(len(distances), np.inf)
    if search.k > 1 and not search.rings:
        return np.partition(distances, search.k - 1, axis=1)[:, search.k - 1]
    kth: Floats = distances.min(axis=1)
    for _ in range(search.k - 1):
        if np.isinf(kth).all():
            break
        kth = np.where(distances > (kth + search.tolerance)[:, None], distances, np.inf).min(axis=1)
    return kth
