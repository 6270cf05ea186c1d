"""The values in arrays and data frames, as the words that cases hold."""

import numpy as np

_MISSING_TYPES = ("NoneType", "NAType", "NaTType")


def cell_text(cell: object) -> str:
    """The word for one value; the empty text for `None`, NaN and pandas' missing values.

    >>> [cell_text(cell) for cell in (3.0, np.float32(0.1), b"ox", True, float("nan"))]
    ['3', '0.1', 'ox', 'True', '']
    """
    if type(cell) is str:
        return cell
    if isinstance(cell, float | np.floating):
        # A column of whole numbers turns to floats once a cell is missing, and must still match.
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if type(cell).__name__ in _MISSING_TYPES else str(cell)
