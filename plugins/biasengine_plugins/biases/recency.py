"""Recency weighting."""

import numpy as np

from biasengine.plugin import Batch, Proposal, Weight, hookimpl, needs


@needs("positions")
def recency(cases: Batch, context: Weight = 1.0) -> Proposal:
    """Favour what is near the focus (Cardie 1996).

    The farthest constituent or position gets 1, and each nearer one 1 more. Missing and unplaced
    features get 1. Context features, and any at position 0, come `context` steps after the nearest
    constituent (our choice). A word's tags are left alone.
    """
    distance = cases.distance
    rows = np.arange(len(cases))[:, None]
    farthest_first = np.argsort(-distance, axis=1)
    ordered = distance[rows, farthest_first]
    steps = ordered > 0
    steps[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
    rank = np.empty(cases.shape)
    rank[rows, farthest_first] = steps.cumsum(axis=1)
    rank += context * (distance == 0)
    weights = np.where(cases.present & (distance >= 0), np.maximum(rank, 1), 1)
    return Proposal(weights, where=~cases.is_tag if cases.tags else True)


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [recency]
