"""An instance base: TiMBL's stored model, which is a tree of its training cases."""

from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Floats, Ints, check_size
from biasengine_plugins.timbl.trie import Trie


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

    def paths(self, nodes: Ints) -> Ints:
        """Nodes × features: the values that lead to each node, and 0 for the features that do not."""
        check_size(len(nodes), self.features)
        codes, nodes = np.zeros((len(nodes), self.features), np.int32), nodes.copy()
        parent, value = self.trie.parent, self.trie.value
        for column, level in reversed(list(zip(self.order, list(self.trie.levels())[1:], strict=False))):
            here = np.flatnonzero(nodes >= level.start)
            codes[here, column], nodes[here] = value[nodes[here]], parent[nodes[here]]
        return codes

    def leaf_cells(self) -> tuple[Ints, Ints]:
        """The cases of a complete base: for each its leaf, and its cell."""
        *_, last = self.trie.levels()
        leaves, cells = self.trie.cells(np.arange(last.start, last.stop))
        return leaves + last.start, cells
