"""Arrays and data frames as batches of cases."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.cells import cell_text, widened
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.data.frames import columns_of, is_frame
from biasengine.retrieval.start_up import distinct_numbers

_TRUTHS = ("False", "True"), ("0", "1")
_FIRST_ROWS = 16


def unchanged_cells(table: Any) -> Any:
    """`table` such that making one array of it changes no cell, as NaN beside text would become `nan`."""
    if isinstance(table, list | tuple):
        cells = np.array(table, object)
    elif is_frame(table) and (columns := list(columns_of(table).values())):
        if all(isinstance(column, np.ndarray) for column in columns):
            return np.stack(columns, axis=1)
        cells = np.stack([np.fromiter(column, object, len(column)) for column in columns], axis=1)
    else:
        return table
    return cells.astype(float) if all(type(cell) is float for cell in cells.flat) else cells


def symbols_of(cells: NDArray[Any]) -> Symbols:
    """The cells of an array as values of features. Floats become text only when that is needed."""
    if cells.dtype.kind in "biu":
        return Symbols.of(cells)
    if cells.dtype.kind == "f" and ((complete := np.isfinite(cells).all()) or not np.isinf(cells).any()):
        numbers = widened(cells).ravel()
        if not complete:
            missing = np.isnan(numbers)
            codes = np.zeros(len(numbers), np.int32)
            different, codes[~missing] = distinct_numbers(numbers[~missing])
        else:
            different, codes = distinct_numbers(numbers)
        return Symbols(codes.reshape(cells.shape), Vocabulary.of_numbers(different))
    flat = Symbols.of(map(cell_text, cells.ravel().tolist() if cells.dtype.kind != "f" else cells.flat))
    return Symbols(flat.codes.reshape(cells.shape), flat.vocabulary)


def first_release_symbols(cells: NDArray[Any]) -> Symbols:
    """The same, as estimators that the first release pickled have stored their cases."""
    flat = (str(cell) if isinstance(cell, bytes) else cell for cell in cells.ravel().tolist())
    words = Symbols.of(map(cell_text, flat))
    return Symbols(words.codes.reshape(cells.shape), words.vocabulary)


def truth_columns(values: Symbols) -> dict[int, Sequence[str]]:
    """The columns that hold only truth values, or only 0 and 1; each with its words for false and true."""
    found: dict[int, Sequence[str]] = {}
    first = values[:_FIRST_ROWS].numbers()
    for column in np.flatnonzero((np.isnan(first) | (first == 0) | (first == 1)).all(axis=0)).tolist():
        if len(different := np.unique(values.codes[:, column])) <= 3:
            words = set(values.vocabulary.texts_of(different)) - {""}
            for pair in _TRUTHS:
                if words and words <= set(pair):
                    found[column] = pair
    return found


def with_truths(values: Symbols, truths: Mapping[int, Sequence[str]]) -> Symbols:
    """`values`, in which True and 1 are one word in the columns of `truths`, as are False and 0."""
    changed = {}
    for column, wanted in truths.items():
        spelling = {
            word: own for pair in _TRUTHS for word, own in zip(pair, wanted, strict=True) if word != own
        }
        texts, places = values[:, column].distinct()
        if spelling.keys() & texts:
            changed[column] = values.vocabulary.encode(spelling.get(text, text) for text in texts)[places]
    codes = values.codes.copy() if changed else values.codes
    for column, new in changed.items():
        codes[:, column] = new
    return Symbols(codes, values.vocabulary)
