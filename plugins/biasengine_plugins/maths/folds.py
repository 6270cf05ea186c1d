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


def folds(rows: Batch, hashes: Hashes | None = None, *, groups: Ints | None = None) -> Ints:
    """Each row's fold, from 0 to `FOLDS` - 1. A fold may be empty.

    The rows of a case, and equal cases, share one. With `groups`, which is `Classes.groups`, whole groups
    are dealt out instead, in the order of a hash of their content.
    """
    of_cases, starts = case_hashes(rows, hashes), case_starts(rows)
    if groups is None:
        return np.repeat((of_cases % np.uint64(FOLDS)).astype(int), np.diff(starts))
    found, group = np.unique(groups, return_inverse=True)
    of_groups = np.zeros(len(found), np.uint64)
    np.add.at(of_groups, group[starts[:-1]], of_cases)
    return of_groups.argsort(kind="stable").argsort()[group] % FOLDS
