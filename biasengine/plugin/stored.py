"""What a bias on the stored cases sees."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Hashes, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.hashing import hash_texts, mix
from biasengine.core.errors import PluginError


@dataclass(frozen=True, eq=False)
class StoredCases:
    """The stored cases that the earlier biases have left, in no promised order."""

    weights: Floats
    """Each case's weight so far, which is above 0."""
    classes: Classes
    rows: Batch
    """The cases after relabelling. Where a case became several rows, `rows.source` gives each one's case."""
    _ordered: bool
    _outvoted: Callable[[int], Bools]

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def age(self) -> Ints:
        """For each case, how many of these were stored after it. To read it, declare `@needs("order")`."""
        if not self._ordered:
            raise PluginError("a bias reads `age` without saying so", 'Put @needs("order") before it.')
        return np.arange(len(self))[::-1]

    def tiebreak(self) -> Hashes:
        """A seeded hash of each case's features and class, to use in place of random numbers."""
        hashes, of_rows = np.zeros(len(self), np.uint64), self.rows.tiebreak(["stored"])[:, 0]
        np.add.at(hashes, np.arange(len(self)) if self.rows.source is None else self.rows.source, of_rows)
        return mix(hashes ^ hash_texts(self.classes.names)[self.classes.codes])

    def outvoted(self, k: int) -> Bools:
        """For each case, whether its `k` nearest others give a wrong answer more votes than any right one.

        They are found with the plan's feature weights and metrics, fitted to these cases.
        """
        return self._outvoted(k)
