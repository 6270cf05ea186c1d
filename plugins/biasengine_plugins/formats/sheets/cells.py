"""The cells of some rows as they were typed, held as codes so that each distinct cell is read once."""

import array
import copy
import itertools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from biasengine.plugin import Bools, Ints, Symbols, Vocabulary


class Cells:
    """Rows that give every one of their `width` cells."""

    def __init__(self, rows: Iterable[list[str]], width: int) -> None:
        self.typed = Vocabulary(normalise=False)
        self.codes = self.typed.encode(itertools.chain.from_iterable(rows)).reshape(-1, width)

    @classmethod
    def of_columns(cls, columns: Sequence[Symbols]) -> "Cells":
        """The cells of a table that is held by column."""
        cells = cls([], 1)
        cells.typed = columns[0].vocabulary
        cells.codes = np.stack([column.codes_in(cells.typed, add=True) for column in columns], axis=1)
        return cells

    def encode(self, columns: Sequence[int], value: Callable[[str], str], vocabulary: Vocabulary) -> Ints:
        """Rows × `columns`: the code in `vocabulary` of each cell's `value`."""
        return np.ascontiguousarray(self._recoded(self.codes[:, columns], value, vocabulary))

    def column(self, column: int, value: Callable[[str], str]) -> Symbols:
        """The `value` of each cell in one column."""
        vocabulary = Vocabulary()
        return Symbols(self.encode([column], value, vocabulary)[:, 0], vocabulary)

    def take(self, kept: Bools) -> "Cells":
        """The rows that are `kept`."""
        some = copy.copy(self)
        some.codes = self.codes[kept]
        return some

    def rows(self) -> list[list[str]]:
        """What is written back of each row."""
        rows: list[list[str]] = np.array(self.typed.texts, object)[self.codes].tolist()
        return rows

    def _recoded(self, codes: Ints, value: Callable[[str], str], vocabulary: Vocabulary) -> Ints:
        table = np.zeros(len(self.typed), np.int32)
        table[codes] = 1
        used, texts = table.nonzero()[0], self.typed.texts
        table[used] = vocabulary.encode([value(texts[code]) for code in used.tolist()])
        recoded: Ints = table[codes]
        return recoded


class SparseCells(Cells):
    """Rows that give some of their cells, by column. The others are as in `omitted`."""

    def __init__(self, rows: Iterable[dict[int, str]], omitted: list[str]) -> None:
        columns, sizes = array.array("i"), array.array("i")

        def values(row: dict[int, str]) -> Iterable[str]:
            columns.extend(row)
            sizes.append(len(row))
            return row.values()

        self.typed = Vocabulary(normalise=False)
        self.omitted = self.typed.encode(omitted)
        self.codes = self.typed.encode(itertools.chain.from_iterable(map(values, rows)))
        self.length, self.column_of = len(sizes), np.array(columns, np.int32)
        self.row_of = np.repeat(np.arange(self.length), np.array(sizes, np.int32))

    def encode(self, columns: Sequence[int], value: Callable[[str], str], vocabulary: Vocabulary) -> Ints:
        place = np.full(len(self.omitted), -1)
        place[list(columns)] = np.arange(len(columns))
        wanted = place[self.column_of] >= 0
        codes = np.empty((self.length, len(columns)), np.int32)
        codes[:] = self._recoded(self.omitted[list(columns)], value, vocabulary)
        at = self.row_of[wanted], place[self.column_of[wanted]]
        codes[at] = self._recoded(self.codes[wanted], value, vocabulary)
        return codes

    def take(self, kept: Bools) -> Cells:
        some, cells = copy.copy(self), kept[self.row_of]
        some.codes, some.column_of = self.codes[cells], self.column_of[cells]
        some.length, some.row_of = int(kept.sum()), (kept.cumsum() - 1)[self.row_of[cells]]
        return some

    def rows(self) -> list[list[str]]:
        last = self.codes[self.column_of == len(self.omitted) - 1]
        return [[self.typed.texts[code]] for code in last.tolist()]
