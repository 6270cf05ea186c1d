"""Choosing how many neighbours vote, and how a vote falls with its distance, by leaving cases out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine_plugins.linear import ridge
from biasengine_plugins.maths.calibration import MOST_CLASSES, calibrate
from biasengine_plugins.plans._attention import FAR
from biasengine_plugins.plans._sample import Sample
from biasengine_plugins.plans._terms import Term

_KS = 1, 5, 15, 50, 200
_DECAYS = {0.0: 3.0, 0.5: 1.5, 1.0: 0.0, 2.0: 1.5}
"""Each with a handicap, in units of summed log-loss: the weights were learned for 1. 0 is a majority vote."""
_WORK = 100_000_000
_ROWS_AT_ONCE = 64


def choose_vote(sample: Sample, terms: Sequence[Term], weights: Floats) -> tuple[int, float]:
    """The `k` and the decay under which left-out cases lose least, given the `weights` of `terms`."""
    size, classes = len(sample), sample.classes
    tested = np.arange(min(size, int(np.clip(_WORK // (size * sum(term.work for term in terms)), 200, 1000))))
    stored = classes.codes.argsort(kind="stable")
    ks = sorted({min(k, size) for k in _KS}, reverse=True)
    pieces = [
        _predictions(sample, _distances(sample, terms, weights, left_out, stored), left_out, stored, ks)
        for left_out in np.split(tested, range(_ROWS_AT_ONCE, len(tested), _ROWS_AT_ONCE))
    ]
    # With nothing to choose between them, more neighbours give the steadier probabilities.
    losses = {
        (k, decay): _loss(sample, np.concatenate([piece[k, decay] for piece in pieces])) + handicap + rank
        for rank, k in enumerate(ks)
        for decay, handicap in _DECAYS.items()
    }
    return min(losses, key=losses.__getitem__)


def _distances(
    sample: Sample, terms: Sequence[Term], weights: Floats, left_out: Ints, stored: Ints
) -> Floats:
    distances = np.zeros((len(left_out), len(stored)), np.float32)
    for term, weight in zip(terms, weights.astype(np.float32), strict=True):
        distances += weight * term.costs(left_out, stored)
    distances[sample.units[left_out, None] == sample.units[stored]] = FAR
    return np.asarray(distances - distances.min(axis=1, keepdims=True), np.float64)


def _predictions(
    sample: Sample, distances: Floats, left_out: Ints, stored: Ints, ks: Sequence[int]
) -> dict[tuple[int, float], Floats]:
    """For each k and decay, what the left-out cases get: means, or shares of the votes."""
    classes = sample.classes
    nearest = np.sort(np.partition(distances, ks[0] - 1, axis=1)[:, : ks[0]], axis=1)
    reach = np.minimum(nearest + 1e-5, FAR / 2)
    row, place = np.nonzero(distances <= reach[:, -1:])
    distance, case = distances[row, place], stored[place]
    numbers = ridge.targets(classes)[case, 0] if classes.numeric else None
    labels = len(classes.labels)
    # Among very many classes, only the true one's share is kept.
    label = (
        classes.codes[case] if labels <= MOST_CLASSES else classes.codes[case] == classes.codes[left_out[row]]
    )
    width = labels if labels <= MOST_CLASSES else 2
    found: dict[tuple[int, float], Any] = {}
    for decay in _DECAYS:
        votes = np.exp(-decay * distance) * classes.weights_or_ones()[case]
        for k in ks:
            shares = votes * (distance <= reach[row, k - 1])
            shares /= np.bincount(row, shares)[row]
            if numbers is None:
                found[k, decay] = np.bincount(row * width + label, shares, len(left_out) * width).reshape(
                    -1, width
                )
            else:
                found[k, decay] = np.bincount(row, shares * numbers)
    return found


def _loss(sample: Sample, predicted: Floats) -> float:
    """The summed log-loss of the sample's first cases; for numbers, that of normal errors."""
    classes, tested = sample.classes, slice(len(predicted))
    weights = classes.weights_or_ones()[tested]
    if classes.numeric:
        errors = predicted - ridge.targets(classes)[tested, 0]
        return float(weights.sum() / 2 * math.log(np.average(errors**2, weights=weights) + 1e-12))
    if len(classes.labels) > MOST_CLASSES:
        return float(-(weights * np.log(predicted[:, 1] + 0.01)).sum())
    return calibrate(predicted, classes.codes[tested], weights)[1]
