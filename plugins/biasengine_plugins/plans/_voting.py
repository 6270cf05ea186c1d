"""Choosing how many neighbours vote, and how a vote falls with its distance, by leaving cases out."""

import math
from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine_plugins.attention.sample import Sample
from biasengine_plugins.attention.terms import Term
from biasengine_plugins.attention.weights import FAR
from biasengine_plugins.maths.calibration import MOST_CLASSES, calibrate

_WORK = 100_000_000
_ROWS_AT_ONCE = 64
_KS = 1, 5, 15, 50, 200
_DECAYS = {0.0: 3.0, 0.5: 1.5, 1.0: 0.0, 2.0: 1.5}
"""Each with a handicap, in units of summed log-loss: the weights were learned for 1. 0 is a majority vote."""


def choose_vote(sample: Sample, terms: Sequence[Term], weights: Floats) -> tuple[int, float]:
    """The `k` and the decay under which left-out cases lose least, given the `weights` of `terms`."""
    size, classes, width = len(sample), sample.classes, len(sample.classes.labels)
    tested = np.arange(min(size, int(np.clip(_WORK // (size * sum(term.work for term in terms)), 200, 1000))))
    ks, counts = sorted({min(k, size) for k in _KS}, reverse=True), classes.weights_or_ones()
    pieces = np.split(tested, range(_ROWS_AT_ONCE, len(tested), _ROWS_AT_ONCE))
    found = zip(*(_neighbours(sample, terms, weights, left_out, ks[0]) for left_out in pieces), strict=True)
    row, stored, distance, rank = map(np.concatenate, found)
    outcomes, cells = sample.outcomes(row, stored[:, None])[:, 0], row * width + classes.codes[stored]
    votes = {decay: np.exp(-decay * distance) * counts[stored] for decay in _DECAYS}

    def loss(k: int, decay: float) -> float:
        """The summed log-loss, after calibration; for numbers, that of normal errors."""
        shares = votes[decay] * (rank < k)
        shares /= np.bincount(row, shares)[row]
        if not classes.numeric and width <= MOST_CLASSES:
            table = np.bincount(cells, shares, len(tested) * width).astype(float).reshape(-1, width)
            return calibrate(table, classes.codes[tested], counts[tested])[1]
        means, own = np.bincount(row, shares * outcomes), counts[tested]
        if classes.numeric:
            return float(own.sum() / 2 * math.log(np.average(means**2, weights=own) + 1e-12))
        return float(-(own * np.log(means + 0.01)).sum())

    # With nothing to choose between them, more neighbours give the steadier probabilities.
    losses = {
        (k, decay): loss(k, decay) + handicap + place
        for place, k in enumerate(ks)
        for decay, handicap in _DECAYS.items()
    }
    return min(losses, key=losses.__getitem__)


def _neighbours(
    sample: Sample, terms: Sequence[Term], weights: Floats, left_out: Ints, k: int
) -> tuple[Ints, Ints, Floats, Ints]:
    """The `k` nearest of each left-out case, with all that tie.

    For each pair it gives the two cases, the distance beyond the nearest's, and how many are nearer.
    """
    distances = np.zeros((len(left_out), len(sample)), np.float32)
    for term, weight in zip(terms, weights.astype(np.float32), strict=True):
        distances += weight * term.costs(left_out, np.arange(len(sample)))
    distances[sample.units[left_out, None] == sample.units] = FAR
    beyond = (distances - distances.min(axis=1, keepdims=True)).astype(float)
    reach = np.minimum(np.sort(np.partition(beyond, k - 1)[:, :k]) + 1e-5, FAR / 2)
    row, stored = np.nonzero(beyond <= reach[:, -1:])
    ranks = [own.searchsorted(found[found <= own[-1]]) for own, found in zip(reach, beyond, strict=True)]
    return left_out[row], stored, beyond[row, stored], np.concatenate(ranks)
