"""An IGTree from a file. Its cases are gone, so there is nothing to fit: the tree itself answers."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from biasengine.plugin import Votes, notice
from biasengine_plugins.timbl import _expression, _weights
from biasengine_plugins.timbl._instances import Instances
from biasengine_plugins.timbl._options import Options
from biasengine_plugins.timbl._reader import Reader
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.trie import unmatched_weight


class StoredTree:
    """Has what testing needs of a `Trained`, under the same names."""

    def __init__(self, options: Options, reader: Reader, base: InstanceBase) -> None:
        self.options, self.reader, self.base, self.order = options, reader, base, base.order
        self.classes, self.values = reader.encode(base.classes), reader.encode(base.values[1:])
        self.letters = ["I" if column in base.ignored else "O" for column in range(base.features)]
        path = options.input_path(options.weights_from or f"{options.base_from}.wgt")
        if options.weights_from or Path(path).exists():
            self.weights = _weights.load(path, options.weighting, base.features)
        else:
            notice(f"{path} is missing, so each feature adds 1 to a distance; the answers are the same")
            self.weights = [1.0] * base.features
        learner = _expression.learner(options, self.letters, base.order, exemplars=False, bootstrap=0)
        self.expression = f"{_expression.written_out(self.weights)} -> {learner}"
        self._numbers = np.append(reader.codes.places(self.values, first=1), 0)  # the last is for new values

    def under(self, options: Options) -> "StoredTree":
        """The same tree, to be tested under other options."""
        return StoredTree(options, self.reader, self.base)

    def votes(self, cases: Instances | None, neighbours: bool, all_votes: bool) -> Votes:
        """The answers to `cases`; with `all_votes`, also the counts of the nodes that give them."""
        assert cases is not None
        trie = self.base.trie
        node, depth = trie.descend(self._numbers.take(cases.codes, mode="clip"), self.order)
        row, cells = trie.cells(node if all_votes else node[:0])
        distance = unmatched_weight(np.array([self.weights]), self.order, depth)
        return Votes(row, trie.label[cells], trie.count[cells], trie.winner[node], distance)

    def weights_file(self) -> Iterator[bytes]:
        """A file of the weights, under no heading, so that it serves whatever `-w` asks for."""
        return (b"%d\t%.15g\n" % pair for pair in enumerate(self.weights, 1))
