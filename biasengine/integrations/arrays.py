"""Arrays and data frames as batches of cases."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.cells import cell_text
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.data.frames import columns_of, is_frame
from biasengine.retrieval.start_up import distinct_numbers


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
    if cells.dtype.kind == "f" and not np.isinf(cells).any():
        different, codes = distinct_numbers(cells.ravel())
        return Symbols(codes.reshape(cells.shape), Vocabulary.of_numbers(different))
    flat = Symbols.of(map(cell_text, cells.ravel().tolist() if cells.dtype.kind != "f" else cells.flat))
    return Symbols(flat.codes.reshape(cells.shape), flat.vocabulary)


def first_release_symbols(cells: NDArray[Any]) -> Symbols:
    """The same, as estimators that the first release pickled have stored their cases."""
    flat = (str(cell) if isinstance(cell, bytes) else cell for cell in cells.ravel().tolist())
    words = Symbols.of(map(cell_text, flat))
    return Symbols(words.codes.reshape(cells.shape), words.vocabulary)
