"""Folds within the training set, for statistics that a stored case must not take from itself."""

import numpy as np

from biasengine.plugin import Batch, Hashes, Ints

FOLDS = 5


def case_starts(rows: Batch) -> Ints:
    """Where each case's rows begin, and then where the last one's end."""
    if rows.source is None:
        return np.arange(len(rows) + 1)
    return np.append(np.flatnonzero(np.diff(rows.source, prepend=-1)), len(rows))


def case_hashes(rows: Batch, hashes: Hashes | None = None) -> Hashes:
    """For each case, the sum of its rows' `hashes`: by default, seeded ones of their features."""
    of_rows = rows.tiebreak(["fold"])[:, 0] if hashes is None else hashes
    return np.add.reduceat(of_rows, case_starts(rows)[:-1]) if len(rows) else of_rows


def folds(rows: Batch, hashes: Hashes | None = None) -> Ints:
    """Each row's fold. The rows of a case, and equal cases, share one."""
    return np.repeat((case_hashes(rows, hashes) % np.uint64(FOLDS)).astype(int), np.diff(case_starts(rows)))
