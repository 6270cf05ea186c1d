"""Weights that favour no feature."""

import numpy as np

from biasengine.plugin import Batch, Proposal, Weight, hookimpl


def base(cases: Batch, missing: Weight = 0.2) -> Proposal:
    """The baseline weights as a term: 1, or `missing` where the problem case has nil (Cardie 1996).

    A word's tags are left alone, and so each outweighs all its segments.
    """
    weights = 1 if cases.present.all() else np.where(cases.present, 1, missing)
    return Proposal(weights, where=~cases.is_tag if cases.tags else True)


def uniform(cases: Batch) -> Proposal:
    """1 for every feature, missing or not. `uniform | memory(n)` is the paper's random memory limit."""
    return Proposal(1)


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [base, uniform]
