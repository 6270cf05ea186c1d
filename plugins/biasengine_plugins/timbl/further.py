"""Searching further and further, where what counts is not simply the nearest stored rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from biasengine.plugin import Bools, Floats
from biasengine.retrieval import Found, Search
from biasengine.store import Query, RowStore


def first_k(found: Found, search: Search) -> Found:
    """Of single stored rows, those that `search` asks for. A row counts as its weight, rounded up."""
    steps = np.ceil(np.minimum(found.count, 2.0**36)).astype(np.int64)
    return found.take(replace(found, key=np.arange(len(steps)), count=steps).nearest(search).key)


def kth_distances(found: Found, search: Search) -> Floats:
    """For each problem row, the distance of the k-th of what `first_k` gave; infinite if there are fewer."""
    steps = found.ring_starts(search.tolerance) if search.rings else np.ceil(found.count)
    reach = np.full(len(search), -np.inf)
    np.maximum.at(reach, found.row, found.distance)
    return np.where(np.bincount(found.row, steps, len(search)) >= search.k, reach, np.inf)


def as_asked(parts: list[Found], store: RowStore, search: Search) -> Found:
    """Single stored rows, by problem row; with labels for keys, unless `search` asks for the rows."""
    found = Found.merge(parts)
    return found if search.by_row else replace(found, key=store.labels_of(found.key))


def search_further(
    store: RowStore,
    query: Query,
    find: Callable[[Query], Found],
    select: Callable[[Found, Search], tuple[Found, Bools]],
) -> Found:
    """Ask `find` for ever more rows, until `select` has enough for each problem row.

    `select` gets what was found for some problem rows, and their part of the search of `query`. It gives the
    neighbours among those, and for each problem row whether looking further would change nothing.
    """
    search, parts = query.search, []
    waiting, k, rings = np.arange(len(search)), 1, search.rings
    while len(waiting):
        some = query.take(waiting)
        found, enough = select(find(some.asking(k=k, rings=rings, by_row=True)), some.search)
        enough = enough | (k >= max(len(store), 0 if store.weights is None else np.ceil(store.weights).sum()))
        parts.append(replace(found, row=waiting[found.row]).take(enough[found.row]))
        waiting = waiting[~enough]
        k, rings = (search.k, rings) if k < search.k else (8 * k, False)
    return as_asked(parts, store, search)
