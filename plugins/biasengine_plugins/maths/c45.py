"""C4.5 for symbolic features (Quinlan 1993, chapters 2 and 4), a whole level of the tree at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.special import betaincinv

from biasengine.plugin import Bools, Floats, Ints

_SLACK = 1e-9
_MANY_VALUES = 0.3
"""A feature with this many values per case has a gain by chance, so it stays out of the mean gain."""
_PRUNING_MARGIN = 0.1
"""A subtree has to be better than a leaf by this many errors."""


@dataclass(frozen=True, eq=False)
class Level:
    """The nodes of one depth. `parent` is a place in the level above; `test` is -1 at a leaf."""

    parent: Ints
    value: Ints
    size: Ints
    errors: Ints
    """The cases that the node would get wrong as a leaf."""
    test: Ints


def grow(columns: Sequence[Ints], classes: Ints, least: int) -> list[Level]:
    """The unpruned tree. Values are codes from 0. Of two equally good columns, the first is tested."""
    if not len(classes) or not columns:
        return []
    table = np.stack(columns)
    values, labels = int(table.max()) + 1, int(classes.max()) + 1
    ordinary = table.max(axis=1) + 1 < _MANY_VALUES * len(classes)
    if not ordinary.any():
        ordinary[:] = True
    rows, node = np.arange(len(classes)), np.zeros(len(classes), np.int64)
    branches: Ints = np.zeros(1, np.int64)
    levels: list[Level] = []
    while len(rows):
        cells, counts = np.unique(node * labels + classes[rows], return_counts=True)
        size, majority = np.bincount(node), np.zeros(len(branches), np.int64)
        np.maximum.at(majority, cells // labels, counts)
        information = _x_log_x(size) - np.bincount(cells // labels, _x_log_x(counts))
        is_open = (majority < size) & (size >= 2 * least)
        rows, node = rows[is_open[node]], node[is_open[node]]
        test: Ints = np.full(len(size), -1)
        if len(rows):
            place = (is_open.cumsum() - 1)[node]
            splits = [_split(place, column[rows], classes[rows], least) for column in table]
            test[is_open] = _best_tests(np.array(splits), information[is_open], size[is_open], ordinary)
        levels.append(Level(branches // values, branches % values, size, size - majority, test))
        rows, node = rows[test[node] >= 0], node[test[node] >= 0]
        branches, node = np.unique(node * values + table[test[node], rows], return_inverse=True)
    return levels


def _x_log_x(counts: Ints) -> Floats:
    product: Floats = np.log2(counts, dtype=np.float64) * counts.astype(np.float64)
    return product


def _split(node: Ints, value: Ints, classes: Ints, least: int) -> tuple[Floats, Floats, Floats]:
    """For each node split on one feature: the bits of class left, Σ n log n of its branches, the big ones."""
    values, labels = int(value.max()) + 1, int(classes.max()) + 1
    cells, counts = np.unique((node * values + value) * labels + classes, return_counts=True)
    branches, starts = np.unique(cells // labels, return_index=True)
    sizes, owner = np.add.reduceat(counts, starts), branches // values
    spread = np.bincount(owner, _x_log_x(sizes)).astype(np.float64)
    left = spread - np.bincount(cells // labels // values, _x_log_x(counts))
    return left, spread, np.bincount(owner, sizes >= least).astype(np.float64)


def _best_tests(splits: Floats, information: Floats, size: Ints, ordinary: Bools) -> Ints:
    """For each node, the feature with the best gain ratio among those of at least the mean gain, or -1."""
    left, spread, big_branches = splits.transpose(1, 0, 2)
    gain, possible = (information - left) / size, big_branches >= 2
    counted = possible & ordinary[:, None]
    mean = (gain * counted).sum(axis=0) / np.maximum(counted.sum(axis=0), 1)
    eligible = possible & (gain > _SLACK) & (gain >= mean - _SLACK)
    ratio = np.divide(gain * size, _x_log_x(size) - spread, out=np.full(gain.shape, -1.0), where=eligible)
    return np.where(eligible.any(axis=0), (ratio >= ratio.max(axis=0) - _SLACK).argmax(axis=0), -1)


def pessimistic_errors(size: Ints, errors: Ints, confidence: float) -> Floats:
    """The errors to expect of leaves: their size times the binomial upper limit of their error rate."""
    expected: Floats = size * betaincinv(errors + 1, size - errors, 1 - confidence)
    return expected


def prune(levels: Sequence[Level], confidence: float) -> list[Level]:
    """The tree with a leaf for each subtree that promises no fewer errors. Nodes below it test nothing."""
    pruned: list[Level] = []
    parent, expected, made = np.zeros(0, np.int64), np.zeros(0), np.zeros(0)
    for level in reversed(levels):
        as_leaf = pessimistic_errors(level.size, level.errors, confidence)
        below, made_below = (np.bincount(parent, errors, len(as_leaf)) for errors in (expected, made))
        stays = (level.test >= 0) & (made_below < level.errors) & (below + _PRUNING_MARGIN < as_leaf)
        pruned.append(replace(level, test=np.where(stays, level.test, -1)))
        parent = level.parent
        expected, made = np.where(stays, below, as_leaf), np.where(stays, made_below, level.errors)
    pruned.reverse()
    for above, level in pairwise(pruned):
        level.test[above.test[level.parent] < 0] = -1
    return pruned
