"""Choosing between NumPy and compiled code, which takes time to load. No result depends on the choice."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import Floats, Ints, read_only
from biasengine.cases.cells import restore_decimals, widened

_START_UP = 150_000_000
"""Loading Numba takes about as long as NumPy does to compare so many values."""
_BUILDING = 400_000, 30
"""So does building an index: a fixed part, and a part for each stored value."""
_ONE_SCAN = 30_000
"""And so does one call of `scan`, however small."""

_compared = 0
"""How many values NumPy has been asked to compare in this process."""


def compiling_pays(comparisons: int) -> bool:
    """Whether Numba is loaded, or NumPy has by now done so much work that loading it would have paid."""
    global _compared
    _compared += comparisons
    return _compared > _START_UP or "biasengine.retrieval.compiler" in sys.modules


def worth_indexing(cells: int, rows: int, rows_so_far: int) -> bool:
    """Whether building an `Index` would be quicker than going on with `scan`.

    Parameters
    ----------
    cells : stored rows × columns.
    rows : the problem rows that are to be searched now.
    rows_so_far : all that have been searched among these stored rows, `rows` included.
    """
    return (
        compiling_pays(cells * rows + _ONE_SCAN) and cells * rows_so_far > _BUILDING[0] + _BUILDING[1] * cells
    )


def distinct_numbers(cells: NDArray[Any]) -> tuple[Floats, Ints]:
    """The different numbers among some flat `cells`, `widened`, after a NaN; and each cell's place there."""
    codes = np.zeros(len(cells), np.int32)
    # Sorting takes about as long for one number as comparing fifty does.
    if not compiling_pays(50 * len(cells)):
        known = ~np.isnan(cells)
        different, places = np.unique(widened(cells[known]), return_inverse=True)
        codes[known] = places + 1
        return np.append(np.nan, different), codes
    from biasengine.retrieval.arrange import number_in_turn

    narrow, found = cells.dtype == np.float32, np.empty(len(cells) + 1)
    cells = read_only(np.ascontiguousarray(cells, np.float32 if narrow else np.float64))
    table = np.zeros(2 * len(cells), np.uint32)
    count = number_in_turn(cells, (1 << len(cells).bit_length()) - 1, table, found, codes)
    found = found[:count] if 2 * count > len(found) else found[:count].copy()
    found[0] = np.nan
    return restore_decimals(found) if narrow else found, codes


def gaps(problem: Floats, stored: Floats) -> Floats:
    """The Manhattan distance of each pair of points, added from the first dimension to the last.

    Parameters
    ----------
    problem, stored : points × dimensions.

    Returns
    -------
    Problem points × stored points.

    Examples
    --------
    >>> gaps(np.array([[0.0, 1.0]]), np.array([[0.0, 1.0], [2.0, 2.0]]))
    array([[0., 3.]])
    """
    total, by_axis = np.zeros((len(problem), len(stored))), np.array(stored.T, np.float64, order="C")
    if compiling_pays(total.size * len(by_axis)):
        from biasengine.retrieval.manhattan import add_gaps

        more = -len(by_axis) % 4
        points = np.ascontiguousarray(np.pad(problem, ((0, 0), (0, more))), np.float64)
        add_gaps(points, np.ascontiguousarray(np.pad(by_axis, ((0, more), (0, 0)))), total)
    else:
        for axis, values in enumerate(by_axis):
            total += np.abs(problem[:, axis, None] - values)
    return total
