"""Names for the kinds of array, and a few operations on them that NumPy lacks."""

from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
"""An array of truth values."""
Floats: TypeAlias = NDArray[np.float64]
"""An array of floating-point numbers."""
Hashes: TypeAlias = NDArray[np.uint64]
"""An array of 64-bit hashes."""
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
"""An array of whole numbers."""

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """A view that cannot be written through."""
    if not array.flags.writeable:
        return array
    view = array.view()
    view.setflags(write=False)
    return view


def distinct(codes: Ints, bound: int) -> tuple[Ints, Ints]:
    """The distinct `codes` in rising order, and each code's place among them. All lie in [0, bound)."""
    if bound > 4096 + 16 * codes.size:
        found, places = np.unique(codes, return_inverse=True)
        return found, places.reshape(codes.shape).astype(np.int32)
    # Indexing would make this copy twice, and a table's column lies far apart in memory.
    codes, seen = codes.astype(np.intp, copy=False), np.zeros(bound, bool)
    seen[codes] = True
    found = seen.nonzero()[0]
    place = np.empty(bound, np.int32)
    place[found] = np.arange(len(found))
    return found, place[codes]


def same_in_every_row(array: NDArray[Any]) -> bool:
    """Whether `array` is one row that was broadcast, and so takes the memory of one row.

    The engine keeps a table's positions that way, and weights that all cases share. False does not mean
    that the rows differ.
    """
    return len(array) > 1 and array.strides[0] == 0


def unbroadcast(array: _Array) -> _Array:
    """The first row alone if `array` is that row broadcast, and else all of it.

    Either broadcasts against `array`, so a calculation on the result is done once where once is enough.
    """
    return cast(_Array, array[:1]) if same_in_every_row(array) else array
