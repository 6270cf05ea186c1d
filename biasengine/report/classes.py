"""One plan's figures class by class."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.report.blocks import Table, percent

_MOST_IN_A_MATRIX, _MOST_IN_A_TABLE = 20, 200


class Confusion:
    """How often each class got each answer. Of several right answers, the class is the one that was given."""

    def __init__(self, classes: Classes, answers: Symbols, right: Bools) -> None:
        firsts = [label[0] if label else "(out of reach)" for label in classes.labels]
        self._answers = answers.tolist()
        triples = zip(classes.codes.tolist(), self._answers, right.tolist(), strict=True)
        self._classes = [answer if is_right else firsts[code] for code, answer, is_right in triples]
        self.pairs = Counter(zip(self._classes, self._answers, strict=True))
        self.actual, self.answered = Counter(self._classes), Counter(self._answers)
        self.names = sorted(self.actual | self.answered, key=lambda name: (-self.actual[name], name))
        """The commonest first."""

    def figures(self) -> Table:
        """Precision, recall and F1 for each of the commoner classes."""

        def share(part: int, whole: int) -> str:
            return percent(part / whole) if whole else "–"

        rows = []
        for name in self.names[:_MOST_IN_A_TABLE]:
            hits, actual, answered = self.pairs[name, name], self.actual[name], self.answered[name]
            scores = share(hits, answered), share(hits, actual), share(2 * hits, actual + answered)
            rows.append([name, f"{actual:,}", f"{answered:,}", *scores])
        return Table(("class", "cases", "answered", "precision", "recall", "F1"), rows, range(1, 6))

    def places(self) -> tuple[Ints, Ints]:
        """Each case's row in the matrix, and its column."""
        place = {name: min(number, _MOST_IN_A_MATRIX) for number, name in enumerate(self.names)}
        return np.array([*map(place.get, self._classes)]), np.array([*map(place.get, self._answers)])

    def matrix(self) -> tuple[Sequence[str], list[list[int]]]:
        """Names, and counts as classes × answers. The rarer classes share the last row and column."""
        names = list(self.names)
        if len(names) > _MOST_IN_A_MATRIX + 1:
            names[_MOST_IN_A_MATRIX:] = [f"({len(names) - _MOST_IN_A_MATRIX} others)"]
        counts = np.zeros((len(names), len(names)), int)
        np.add.at(counts, self.places(), 1)
        return names, counts.tolist()
