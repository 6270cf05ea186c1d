"""Types or tokens."""

import numpy as np

from biasengine.plugin import Floats, StoredCases, hookimpl


def frequency(cases: StoredCases, power: float) -> Floats:
    """Raise each stored case's weight to this `power`: 0 counts types, and 1 tokens (Bybee 1995)."""
    with np.errstate(over="ignore"):
        return cases.weights**power


@hookimpl
def biasengine_case_biases() -> list[object]:
    return [frequency]
