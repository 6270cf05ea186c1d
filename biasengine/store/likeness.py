"""Searching only the stored rows that share a problem row's value in some column, or that do not."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.retrieval import Found
from biasengine.store.rows import RowStore
from biasengine.store.segment import Query

Finder = Callable[[RowStore, Query], Found]

_FURTHER = (1, 4, 32)
"""Under `unlike`, the whole store's index is first asked for so many times `k`."""


def find_among(store: RowStore, query: Query, find: Finder) -> Found:
    """What `find` gives among the stored rows that the query's `like` and `unlike` allow."""
    if not query.compared:
        return find(store, query)
    key, search = min(query.compared), query.search  # `like` comes first, since it leaves the fewest rows
    stored, wanted = store.whole(key), query.compared[key]
    query = replace(query, compared={other: codes for other, codes in query.compared.items() if other != key})
    none = np.zeros(0, np.int64)
    parts, waiting = [Found(none, np.zeros(0), none, none, np.zeros(0, bool))], np.arange(len(search))
    for factor in _FURTHER if key == "unlike" and query.weighted else ():
        if len(waiting) and factor * search.k < len(store):
            found = find(store, query.take(waiting).asking(k=factor * search.k, by_row=True))
            found = replace(found, row=waiting[found.row])
            found, enough = store.counted(found.take(stored[found.key] != wanted[found.row]), search)
            parts.append(store.weighed(found.take(enough[found.row]).nearest(search), not search.by_row))
            waiting = waiting[~enough[waiting]]
    # The remaining problem rows with one value search a store of their own.
    waiting = waiting[wanted[waiting].argsort(kind="stable")]
    values, firsts = np.unique(wanted[waiting], return_index=True)
    for value, problems in zip(values, np.split(waiting, firsts[1:]), strict=False):
        if len(rows := np.flatnonzero((stored == value) == (key == "like"))):
            found = _find_in_rows(store, rows, query.take(problems), find)
            parts.append(replace(found, row=problems[found.row]))
    return Found.merge(parts)


def _find_in_rows(store: RowStore, rows: Ints, query: Query, find: Finder) -> Found:
    if (leave_out := query.search.leave_out) is not None:
        query = query.asking(leave_out=np.where(np.isin(leave_out, rows), rows.searchsorted(leave_out), -1))
    found = find_among(store.only(rows), query, find)
    return replace(found, key=rows[found.key]) if query.search.by_row else found
