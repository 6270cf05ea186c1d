"""An instance base: TiMBL's stored model, which is a tree of its training cases."""

from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Floats, Ints, check_size
from biasengine_plugins.timbl._instances import Instances
from biasengine_plugins.timbl.trie import Trie, split


@dataclass(frozen=True, eq=False)
class InstanceBase:
    """What an instance base's file holds. A node whose counts the file leaves out has no cells."""

    trie: Trie
    pruned: bool
    """Whether it is an IGTree, which no longer holds every case."""
    order: list[int]
    """The column that each level tests."""
    ignored: list[int]
    ranges: dict[int, tuple[float, float]]
    """The least and the greatest value of each numeric column."""
    bins: int
    values: list[bytes]
    """Each value of the trie as the file spells it. They count from 1, so the first is empty."""
    classes: list[bytes]
    strengths: Floats | None = None
    """For each cell its exemplar weight, or 0."""

    @property
    def features(self) -> int:
        return len(self.order) + len(self.ignored)

    @property
    def has_all_counts(self) -> bool:
        """Whether every node has its classes' counts, as +D stores them."""
        return bool(np.diff(self.trie.starts).all())

    def paths(self, nodes: Ints, values: Ints) -> Ints:
        """Nodes × features: the codes of the `values` that lead to each node; elsewhere, the empty one's."""
        check_size(len(nodes), self.features)
        columns = np.full((self.features, len(nodes)), values[0], np.int32)
        for column, level in reversed(list(zip(self.order, list(self.trie.levels())[1:], strict=False))):
            here = nodes >= level.start
            parent, value = split(self.trie.edges[nodes])
            np.copyto(columns[column], values.take(value, mode="clip"), where=here)
            nodes = np.where(here, parent, nodes)
        return columns.T

    def instances(self, values: Ints, classes: Ints) -> Instances:
        """The cases of this base, given the code of each of its `values` and `classes`.

        A pruned base gives cases that lack their last features, from which `igtree` grows the same tree.
        """
        if self.pruned:
            nodes, labels, counts = (_own_cases if self.has_all_counts else _deciding_cases)(self.trie)
            strengths = None
        else:
            *_, leaves = self.trie.levels()
            places, cells = self.trie.cells(np.arange(leaves.start, leaves.stop))
            nodes = places + leaves.start
            labels, counts = self.trie.label[cells], self.trie.count[cells]
            strengths = None if self.strengths is None else self.strengths[cells]
        # First comes a row for each class that is no case, and only settles the order of the classes.
        first = len(classes), 0
        return Instances(
            self.paths(np.pad(nodes, first, "edge"), values),
            np.append(classes, classes[labels]),
            np.pad(counts, first),
            np.pad(strengths, first) if strengths is not None and strengths.any() else None,
        )


def _own_cases(trie: Trie) -> tuple[Ints, Ints, Floats]:
    """What each node counts beyond its children: nodes, labels and counts."""
    node, _ = trie.cells(np.arange(len(trie)))
    size, below = int(trie.label.max()) + 1, node > 0
    keys = np.concatenate([node, trie.parent[node[below]]]) * size + np.append(trie.label, trie.label[below])
    keys, places = np.unique(keys, return_inverse=True)
    counts = np.bincount(places, np.append(trie.count, -trie.count[below])).astype(float)
    return *np.divmod(keys[counts > 0], size), counts[counts > 0]


def _deciding_cases(trie: Trie) -> tuple[Ints, Ints, Floats]:
    """One case for each node of a tree without counts, just heavy enough for the node's class to win."""
    size, weights = int(trie.winner.max()) + 1, np.zeros(len(trie))
    parent, keys, totals = trie.parent, np.zeros(0, np.int64), np.zeros(0)
    for level in reversed(list(trie.levels())):
        node, label = np.divmod(keys, size)
        rival, own = np.zeros(len(trie))[level], label == trie.winner[node]
        np.maximum.at(rival, node[~own] - level.start, totals[~own])
        rival[node[own] - level.start] -= totals[own]
        weights[level] = np.maximum(rival + 1, 0)
        above = np.append(parent[node] * size + label, parent[level] * size + trie.winner[level])
        keys, places = np.unique(above, return_inverse=True)
        totals = np.bincount(places, np.append(totals, weights[level])).astype(float)
    nodes = np.flatnonzero(weights)
    return nodes, trie.winner[nodes], weights[nodes]
