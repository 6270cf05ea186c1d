"""From an instance base to cases, and back."""

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine_plugins.timbl._instances import Instances
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.trie import Trie


def instances_of(base: InstanceBase, values: Ints, classes: Ints) -> Instances:
    """The cases of `base`, given the code of each of its `values` and `classes`.

    A pruned base gives cases that lack their last features, from which `igtree` grows the same tree.
    """
    if base.pruned:
        nodes, labels, counts = _own_cases(base.trie) if base.has_all_counts else _deciding_cases(base.trie)
        strengths = None
    else:
        nodes, cells = base.leaf_cells()
        labels, counts = base.trie.label[cells], base.trie.count[cells]
        strengths = None if base.strengths is None else base.strengths[cells]
    cases = Instances(values[base.paths(nodes)], classes[labels], counts, strengths)
    class_order = Instances(cases.codes[[0] * len(classes)], classes).times(0)
    return Instances.concatenate([class_order, cases])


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


def trie_of(cases: Instances, order: list[int], rank: Ints, pruned: bool) -> tuple[Trie, Floats | None]:
    """The tree of `cases` that all occur, and each of its cells' exemplar weight."""
    trie = Trie.grow(cases.codes, order, cases.labels, cases.counts, rank, whole=not pruned)
    if pruned or cases.strengths is None:
        return trie.pruned() if pruned else trie, None
    size, strengths = len(rank), np.zeros(len(trie.label))
    node, _ = trie.cells(np.arange(len(trie)))
    leaves, _ = trie.descend(cases.codes, order)
    strengths[(node * size + trie.label).searchsorted(leaves * size + cases.labels)] = cases.strengths
    return trie, strengths
