"""When compiled code is worth its start-up. Either way gives the same result to the last bit."""

import sys

import numpy as np

from biasengine.cases.arrays import Floats

_START_UP = 150_000_000
"""Loading Numba takes about as long as NumPy does to compare so many values."""
_BUILDING = 400_000, 30
"""So does building an index: a fixed part, and a part for each stored value."""
_ONE_SCAN = 30_000

_compared = 0


def _compiling_pays(comparisons: int) -> bool:
    """Whether Numba is loaded, or NumPy has by now done so much work that loading it would have paid."""
    global _compared
    _compared += comparisons
    return _compared > _START_UP or "biasengine.retrieval.compiler" in sys.modules


def worth_indexing(cells: int, rows: int, rows_so_far: int) -> bool:
    """Whether to index `cells` stored values, to search for `rows` more problem rows of `rows_so_far`."""
    return (
        _compiling_pays(cells * rows + _ONE_SCAN)
        and cells * rows_so_far > _BUILDING[0] + _BUILDING[1] * cells
    )


def gaps(problem: Floats, stored: Floats) -> Floats:
    """Problem points × stored points: Σ |a - b|, added from the first dimension to the last."""
    total, by_axis = np.zeros((len(problem), len(stored))), np.array(stored.T, np.float64, order="C")
    if _compiling_pays(total.size * len(by_axis)):
        from biasengine.retrieval.arrange import add_gaps

        more = -len(by_axis) % 4
        points = np.ascontiguousarray(np.pad(problem, ((0, 0), (0, more))), np.float64)
        add_gaps(points, np.ascontiguousarray(np.pad(by_axis, ((0, more), (0, 0)))), total)
    else:
        for axis, values in enumerate(by_axis):
            total += np.abs(problem[:, axis, None] - values)
    return total
