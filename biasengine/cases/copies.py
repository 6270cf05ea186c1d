"""Weighted cases for what cannot weigh them: a case of weight n becomes n copies."""

from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.core.errors import notice

MOST_COPIED_VALUES = 50_000_000


def counted_once(classes: Classes, user: str, reason: str) -> Classes:
    """`classes` without their weights, and a notice that `user` does without them for this `reason`."""
    notice(f"`{user}` counts each stored case once, whatever its weight: {reason}")
    return replace(classes, weights=None)


def as_copies(rows: Batch, classes: Classes, user: str) -> tuple[Batch, Classes, Ints]:
    """`rows` and their `classes` with each case repeated as its weight says, and the row behind each copy.

    Where that cannot be done, each case counts once, and a notice names the `user`.
    """
    weights, each = classes.weights_or_ones(), np.arange(len(rows))
    if (weights % 1).any():
        return rows, counted_once(classes, user, "it takes only whole weights"), each
    if weights.sum() * max(1, len(rows.names)) > MOST_COPIED_VALUES:
        reason = f"as copies they would be more than {MOST_COPIED_VALUES:,} values"
        return rows, counted_once(classes, user, reason), each
    counts = weights.astype(np.int64)
    copied, case = each.repeat(counts), None
    if rows.source is not None:  # the rows of each copy of a case must stand together
        copy = np.arange(len(copied)) - (counts.cumsum() - counts)[copied]
        order = np.lexsort((copy, rows.source[copied]))
        copied, copy = copied[order], copy[order]
        case = (
            (np.diff(rows.source[copied], prepend=-1) != 0) | (np.diff(copy, prepend=0) != 0)
        ).cumsum() - 1
    return rows.take(copied).replace(source=case), replace(classes.take(copied), weights=None), copied
