"""Restricted memory."""

import numpy as np

from biasengine.plugin import Batch, Bools, Count, Floats, hookimpl


def memory(cases: Batch, weights: Floats, n: Count) -> Bools:
    """Keep each case's `n` heaviest features, with ties broken at random (Cardie 1996).

    A word keeps all its tags besides, and among its other features a missing one loses a tie.
    """
    if cases.tags:
        weights = np.where(cases.is_tag, 0, weights)
    if n >= len(cases.names):
        return np.ones(cases.shape, bool)
    least = np.sort(weights, axis=1)[:, -n, None]
    # Rounding must not decide a tie, or scaling the weights would change what is kept.
    slack = 1e-9 * least
    standing = (weights < least - slack).astype(np.int8) - (weights > least + slack)
    if cases.of_words:
        standing = np.where(cases.is_tag, 4, 2 * standing + ~cases.present).astype(np.int8)
    keep = np.zeros(cases.shape, bool)
    keep[np.arange(len(cases))[:, None], np.lexsort((cases.tiebreak(), standing), axis=1)[:, :n]] = True
    return keep | cases.is_tag if cases.tags else keep


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return [memory]
