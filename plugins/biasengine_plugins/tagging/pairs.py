"""Working out something once for each distinct pair of values."""

import numpy as np

from biasengine.plugin import Ints, Symbols


def distinct_pairs(left: Symbols, right: Symbols) -> tuple[list[tuple[str, str]], Ints]:
    """The distinct pairs of a value of `left` and that of `right`, and each row's place among them."""
    (lefts, left_place), (rights, right_place) = left.distinct(), right.distinct()
    numbers = left_place.astype(np.int64) * len(rights) + right_place
    if len(lefts) * len(rights) <= len(numbers):  # a table of all pairs is then quicker than sorting
        occurs = np.bincount(numbers) > 0
        found, places = np.flatnonzero(occurs), (occurs.cumsum() - 1)[numbers]
    else:
        found, places = np.unique(numbers, return_inverse=True)
    return [(lefts[n // len(rights)], rights[n % len(rights)]) for n in found.tolist()], places
