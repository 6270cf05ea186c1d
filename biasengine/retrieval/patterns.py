"""A search for every stored row, where all that matters of one is its label and the columns that match."""

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.retrieval.reference import added_up, scan
from biasengine.retrieval.search import Found, Search

_PAIRS_AT_ONCE = 1 << 22


def scan_all(codes: Ints, labels: Ints, search: Search) -> Found:
    """What `scan` finds where `k` is past all the stored rows. Each pattern of matches is measured once."""
    weighed = search.order[search.weights.any(axis=0)[search.order]].tolist()
    width, kinds = len(weighed) + 1, int(labels.max(initial=0)) + 1
    plain = not (search.measures or search.vectors or search.by_row) and search.leave_out is None
    size = len(search) * kinds << width
    if not plain or search.radius < np.inf or len(search) * len(codes) > _PAIRS_AT_ONCE or size >> 63:
        return scan(codes, labels, search)
    # A pair's key holds its problem row, a bit for each mismatch, whether it is preferred, and its label.
    keys = np.arange(len(search), dtype=np.int64 if size >> 31 else np.int32)[:, None].repeat(len(codes), 1)
    for column in weighed:
        differs = search.codes[:, column, None] != np.ascontiguousarray(codes[:, column])
        differs[search.weights[:, column] == 0] = False
        keys += keys
        keys += differs
    keys += keys
    if len(search.prefer):
        keys += (search.codes[:, None, search.prefer] == codes[:, search.prefer]).all(axis=2)
    keys, count = np.unique(keys * kinds + labels.astype(keys.dtype), return_counts=True)
    patterns, label = np.divmod(keys, kinds)
    row, distance = (patterns >> width).astype(np.intp), np.zeros(len(keys))
    for bit, column in zip(range(width - 1, 0, -1), weighed, strict=True):
        distance += (patterns >> bit & 1) * search.weights[:, column][row]
    return added_up(Found(row, distance, label.astype(labels.dtype), count, (patterns & 1).astype(bool)))
