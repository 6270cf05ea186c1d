"""The values in arrays and data frames, as the words that cases hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import Floats

_MISSING_TYPES = ("NoneType", "NAType", "NaTType")
_POWERS = np.array([float(10**power) for power in range(23)])
"""The powers of ten that a float64 holds exactly."""
_CELLS_AT_ONCE = 1 << 14


def rounded(numbers: NDArray[Any], digits: int) -> Floats:
    """`numbers` to so many significant `digits`, or to whole numbers where those have more."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        places = (digits - 1 - np.floor(np.log10(np.abs(numbers)))).astype(np.intp)
        scales = _POWERS.take(places, mode="clip")
        return np.asarray(np.rint(numbers * scales) / scales)


def widened(numbers: NDArray[Any]) -> Floats:
    """Floats as a new array of float64, with -0 as 0.

    A float32 that stands for a decimal of up to six digits becomes that decimal, so that 0.1 is 0.1.
    """
    wide = np.asarray(np.add(numbers, 0.0, dtype=np.float64, order="C"))
    return restore_decimals(wide.ravel()).reshape(wide.shape) if numbers.dtype == np.float32 else wide


def restore_decimals(numbers: Floats) -> Floats:
    """Change flat `numbers` that were float32 to the decimals that they stand for, as `widened` says."""
    for start in range(0, len(numbers), _CELLS_AT_ONCE):
        some = numbers[start : start + _CELLS_AT_ONCE]
        narrow = some.astype(np.float32)
        short = rounded(narrow, 6)
        decimal = np.flatnonzero(short.astype(np.float32) == narrow)
        some[decimal] = short[decimal]
    return numbers


def cell_text(cell: object) -> str:
    """The word for one value; the empty text for `None`, NaN and pandas' missing values.

    >>> [cell_text(cell) for cell in (3.0, np.float32(0.1), b"ox", True, float("nan"))]
    ['3', '0.1', 'ox', 'True', '']
    """
    if type(cell) is str:
        return cell
    if isinstance(cell, float | np.floating):
        number = float(cell if isinstance(cell, float) else widened(np.array([cell]))[0])
        # A column of whole numbers turns to floats once a cell is missing, and must still match.
        return "" if number != number else str(int(number)) if number.is_integer() else repr(number)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if type(cell).__name__ in _MISSING_TYPES else str(cell)
