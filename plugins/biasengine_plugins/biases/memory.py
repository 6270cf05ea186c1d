"""Restricted memory."""

import numpy as np

from biasengine.plugin import Batch, Bools, Count, Floats, hookimpl


def memory(cases: Batch, weights: Floats, n: Count) -> Bools:
    """Keep each case's `n` heaviest features, with ties broken at random (Cardie 1996)."""
    if n >= len(cases.names):
        return np.ones(cases.shape, bool)
    least = np.sort(weights, axis=1)[:, -n, None]
    # Rounding must not decide a tie, or scaling the weights would change what is kept.
    slack = 1e-9 * least
    standing = (weights < least - slack).astype(np.int8) - (weights > least + slack)
    keep = np.zeros(cases.shape, bool)
    keep[np.arange(len(cases))[:, None], np.lexsort((cases.tiebreak(), standing), axis=1)[:, :n]] = True
    return keep


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return [memory]
