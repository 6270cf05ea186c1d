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
    weights = np.where(cases.present & (cases.distance >= 0), cases.ranks(context), 1)
    return Proposal(weights, where=~cases.is_tag if cases.tags else True)


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [recency]
