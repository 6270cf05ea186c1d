"""Names for the kinds of array, and two operations on them that NumPy lacks."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Hashes: TypeAlias = NDArray[np.uint64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]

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
