"""The advantage of first mention."""

import numpy as np

from biasengine.plugin import Batch, Proposal, Weight, hookimpl, needs
from biasengine_plugins.biases.sites import Sites


@needs("constituents")
def first_mention(cases: Batch, boost: Weight = 2.0) -> Proposal:
    """The participant mentioned first stays the most accessible (Gernsbacher and Hargreaves 1988).

    Proposes `boost` for the first noun or prepositional phrase of each sentence, whatever its role, and
    nothing for the rest. A sentence is the constituents with the same `back`. After `candidates` it is that
    candidate's `value` that gets the weight.
    """
    sites = Sites(cases)
    nominal = sites["type"].isin(("np", "pp"))
    first = np.zeros(cases.shape, bool)
    first[sites.cells] = nominal & (sites.rank(sites.distance * nominal, within=sites["back"].codes) == 0)
    return Proposal(boost, where=first)


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [first_mention]
