"""Keep the heaviest features."""

import numpy as np

from biasengine.plugin import Batch, Bools, Count, Floats, hookimpl, unbroadcast


def top(cases: Batch, weights: Floats, n: Count) -> Bools:
    """Keep each case's `n` heaviest features; among equals, those whose names come first.

    After a learned weight, as in `gain_ratio | top(10)`, this is feature selection by ranking (Guyon and
    Elisseeff 2003). A word keeps all its tags besides. `memory(n)` differs only in breaking ties at random.
    """
    if cases.tags:
        weights = np.where(cases.is_tag, 0, weights)
    if n >= len(cases.names):
        return np.ones(cases.shape, bool)
    by_name = np.array(sorted(range(len(cases.names)), key=cases.names.__getitem__))
    ranked = unbroadcast(weights)[:, by_name]
    excess = ranked - np.sort(ranked, axis=1)[:, [-n]]
    slack = 1e-9 * ranked.sum(axis=1, keepdims=True)
    heavier, tied = excess > slack, np.abs(excess) <= slack
    kept = heavier | (tied & (tied.cumsum(axis=1) <= n - heavier.sum(axis=1, keepdims=True)))
    return np.broadcast_to(kept[:, by_name.argsort()] | cases.is_tag, cases.shape)


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return [top]
