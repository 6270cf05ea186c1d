"""Activation that fades with distance."""

import numpy as np

from biasengine.plugin import Batch, Proposal, Weight, hookimpl, needs


@needs("positions")
def decay(cases: Batch, rate: Weight = 0.5) -> Proposal:
    """Activation fades as a power of the distance (Anderson and Schooler 1991; Lewis and Vasishth 2005).

    Proposes (1 + distance) to the power of -`rate` for each feature that has a value and a position, and
    nothing for the rest. Context is at distance 0 and the nearest constituent at 1. Unlike under
    `recency`, a weight does not depend on how long the clause is.
    """
    return Proposal(
        (1.0 + np.maximum(cases.distance, 0)) ** -rate, where=cases.present & (cases.distance >= 0)
    )


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [decay]
