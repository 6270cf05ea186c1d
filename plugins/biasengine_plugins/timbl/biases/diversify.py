"""Make more of the differences between weights."""

import numpy as np

from biasengine.plugin import Batch, Feature, Floats, hookimpl, unbroadcast
from biasengine_plugins.timbl import EPSILON


def diversify(cases: Batch, weights: Floats, ignore: tuple[Feature, ...] = ()) -> Floats:
    """Subtract each case's least weight from all its weights, as TiMBL's --Diversify does.

    The lightest feature keeps 2⁻⁵². The features in `ignore` lose their weight, and are not the lightest.
    """
    own, counted = unbroadcast(weights), ~cases.select(*ignore)
    if cases.trained is not None:  # a feature that only another problem case has is not this one's lightest
        own, counted = weights, counted & cases.applies
    least = own.min(axis=1, keepdims=True, where=counted, initial=np.inf)
    return np.broadcast_to(np.where(counted, np.minimum(own, own - least + EPSILON), 0), cases.shape)


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return [diversify]
