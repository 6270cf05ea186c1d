"""A memory that holds only so many cases."""

import numpy as np

from biasengine.plugin import Bools, Count, StoredCases, hookimpl


def capacity(cases: StoredCases, n: Count) -> Bools:
    """Keep the `n` stored cases of most weight, with ties broken at random."""
    kept = np.zeros(len(cases), bool)
    kept[np.lexsort((cases.tiebreak(), -cases.weights))[:n]] = True
    return kept


@hookimpl
def biasengine_case_biases() -> list[object]:
    return [capacity]
