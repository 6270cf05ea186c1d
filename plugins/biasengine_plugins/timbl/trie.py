"""A tree of stored cases that tests one feature at each level, as IGTree and TRIBL use it."""

import functools
import itertools
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from biasengine.plugin import Batch, Bools, Classes, Floats, Ints, Symbols
from biasengine_plugins.maths.association import Counts, first_seen, ranks

_VALUE_BITS = 32


@dataclass(frozen=True, eq=False)
class Trie:
    """Nodes are numbered level by level from the root, 0, and within a level by parent and value.

    A node has one *cell* for each class among the cases below it.
    """

    edges: Ints
    """For each node, its parent and the value that leads to it, in one number; so they rise."""
    starts: Ints
    """Each node's first cell, and then the number of cells."""
    label: Ints
    count: Floats
    winner: Ints
    """For each node, the class that it answers; -1 for a tie that was left open."""

    @classmethod
    def grow(
        cls,
        codes: Ints,
        order: Sequence[int],
        labels: Ints,
        weights: Floats | None = None,
        rank: Ints | None = None,
        whole: bool = True,
    ) -> "Trie":
        """Build the tree of some cases.

        Parameters
        ----------
        codes : cases × features
        order : the column that each level tests
        labels : each case's class
        weights : how often each case counts; by default once
        rank : each class's place, of which the lowest wins a tie; without it, ties stay open
        whole : false stops at a node whose cases have one class, since `pruned` would drop the rest
        """
        size = int(labels.max()) + 1
        rows, node = np.arange(len(codes)), np.zeros(len(codes), np.int64)
        edges, sizes, label, count, winner, first = [np.array([-1])], [], [], [], [], 0
        for column in [*order, None]:
            cells, places = np.unique(node * size + labels[rows], return_inverse=True)
            owner = cells // size
            sizes.append(np.bincount(owner))
            label.append((cells % size).astype(np.int32))
            count.append(np.bincount(places, None if weights is None else weights[rows]).astype(float))
            winner.append(_winners(owner, label[-1], count[-1], rank))
            if not whole:
                rows, node = rows[sizes[-1][node] > 1], node[sizes[-1][node] > 1]
            if column is None or not len(rows):
                break
            below, node = np.unique(edge(node + first, codes[rows, column]), return_inverse=True)
            first += len(edges[-1])
            edges.append(below)
        starts = np.concatenate([[0], *sizes]).cumsum()
        return cls(np.concatenate(edges), starts, *map(np.concatenate, (label, count, winner)))

    def arrays(self) -> dict[str, Ints | Floats]:
        """The fields by name, for a learner's state."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.edges)

    @property
    def parent(self) -> Ints:
        """Each node's parent; -1 for the root."""
        return self.edges >> _VALUE_BITS

    @property
    def value(self) -> Ints:
        """The value that leads to each node."""
        return self.edges & (1 << _VALUE_BITS) - 1

    def children(self, nodes: Ints) -> Ints:
        """How many children each of `nodes` has."""
        return self.edges.searchsorted(edge(nodes + 1, 0)) - self.edges.searchsorted(edge(nodes, 0))

    def levels(self) -> Iterator[slice]:
        """The nodes of each level, from the root down."""
        start = 0
        while start < len(self):
            end = int(self.edges.searchsorted(start << _VALUE_BITS))
            yield slice(start, end)
            start = end

    def pruned(self) -> "Trie":
        """The tree without the nodes that answer as their parent does, and as all below them do."""
        parent = np.maximum(self.parent, 0)
        kept = (self.winner != self.winner[parent]) | (self.winner < 0)
        for level in reversed(list(self.levels())):
            kept[parent[level][kept[level]]] = True
        return self.only(kept)

    def only(self, kept: Bools) -> "Trie":
        """The tree of the root and the nodes that are `kept`, among which must be the parent of each."""
        kept = np.concatenate([[True], kept[1:]])
        edges = edge((kept.cumsum() - 1)[self.parent[kept]], self.value[kept])
        edges[0] = -1
        sizes = np.diff(self.starts)
        cells = np.repeat(kept, sizes)
        starts = np.concatenate([[0], sizes[kept]]).cumsum()
        return Trie(edges, starts, self.label[cells], self.count[cells], self.winner[kept])

    def descend(self, codes: Ints, order: Sequence[int]) -> tuple[Ints, Ints]:
        """For each row of `codes`, the last node that it reaches by equal values, and that node's depth."""
        node, depth = np.zeros((2, len(codes)), np.int64)
        rows = np.arange(len(codes))
        for column in order:
            wanted = edge(node[rows], codes[rows, column].astype(np.uint32))
            child = np.minimum(self.edges.searchsorted(wanted), len(self) - 1)
            onward = self.edges[child] == wanted
            rows = rows[onward]
            if not len(rows):
                break
            node[rows] = child[onward]
            depth[rows] += 1
        return node, depth

    def cells(self, nodes: Ints) -> tuple[Ints, Ints]:
        """All cells of `nodes`: for each, its node's place in `nodes`, and its own number."""
        ends = self.starts[nodes + 1]
        sizes = ends - self.starts[nodes]
        cells = np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        return np.repeat(np.arange(len(nodes)), sizes), cells

    @functools.cached_property
    def totals(self) -> Floats:
        """The sum of each node's counts."""
        return np.add.reduceat(self.count, self.starts[:-1])

    @functools.cached_property
    def leading(self) -> "Trie":
        """The same tree with only each node's largest cells, which is all that its answer needs."""
        owner = np.repeat(np.arange(len(self)), np.diff(self.starts))
        most = np.zeros(len(self))
        np.maximum.at(most, owner, self.count)
        winner = self.winner[owner]
        kept = np.where(winner < 0, _is_level(self.count, most[owner]), self.label == winner)
        starts = np.concatenate([[0], kept.cumsum()])[self.starts]
        return Trie(self.edges, starts, self.label[kept], self.count[kept], self.winner)


def edge(parent: Ints, value: Ints | int) -> Ints:
    """A parent node and a value in one number, as `Trie.edges` holds them."""
    return parent.astype(np.int64, copy=False) << _VALUE_BITS | value


def split(edges: Ints) -> tuple[Ints, Ints]:
    """The parent and the value that `edge` made one number of."""
    return edges >> _VALUE_BITS, edges & (1 << _VALUE_BITS) - 1


def commonest_first(labels: Ints, weights: Floats | None = None) -> Ints:
    """TiMBL's rank of each class for ties: by falling frequency, and then as first seen."""
    return np.lexsort((first_seen(labels), -np.bincount(labels, weights))).argsort()


def unmatched_weight(weights: Floats, order: Sequence[int], depth: Ints) -> Floats:
    """For each row, the sum of its `weights` (rows × features) in the columns of `order` past its `depth`."""
    distance = np.zeros(len(depth))
    for level, column in enumerate(order):
        distance += weights[:, column] * (depth <= level)
    return distance


def _is_level(count: Floats, most: Floats) -> Bools:
    return count >= most * (1 - 1e-12)  # case weights that are not whole add up with rounding


def _winners(owner: Ints, label: Ints, count: Floats, rank: Ints | None) -> Ints:
    """The class with the largest count in each node of one level."""
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    level = _is_level(count, np.maximum.reduceat(count, starts)[owner])
    if rank is None:
        alone = np.add.reduceat(level, starts, dtype=np.int64) == 1
        return np.where(alone, np.maximum.reduceat(np.where(level, label, -1), starts), -1)
    return rank.argsort()[np.minimum.reduceat(np.where(level, rank[label], len(rank)), starts)]


def named_columns(rows: Batch, names: Sequence[str], allowed: Sequence[int]) -> list[int]:
    """Those of the `allowed` columns that `names` select, each once, in the order of the names."""
    place, wanted = {name: column for column, name in enumerate(rows.names)}, set(allowed)
    selected = ([place[n]] if n in place else np.flatnonzero(rows.select(n)).tolist() for n in names)
    return [column for column in dict.fromkeys(itertools.chain(*selected)) if column in wanted]


def counts_as_seen(column: Symbols, classes: Classes, bins: int | None) -> tuple[Counts, int]:
    """A feature's table in TiMBL's order, and its number of values. Numbers are first cut into `bins`."""
    labels = first_seen(classes.codes)[classes.codes]
    counts = Counts.of(ranks(column, bool(bins), as_seen=True), labels, classes.weights)
    return counts.binned(bins) if bins else counts, len(counts.by_value)


def tree_order(rows: Batch, classes: Classes, columns: Ints, numeric: Container[int], bins: int) -> Ints:
    """TiMBL's order of the features: by falling gain ratio per value."""
    tables = (counts_as_seen(rows.values[:, c], classes, bins if c in numeric else None) for c in columns)
    merits = np.array([counts.gain_ratio() / values for counts, values in tables])
    return columns[np.argsort(-merits, kind="stable")]
