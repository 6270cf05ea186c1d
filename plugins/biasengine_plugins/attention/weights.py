"""Learning the weights of a distance, so that each left-out case is best predicted by its neighbours.

This is neighbourhood components analysis (Goldberger et al. 2004) with one weight for each term, by Adam
(Kingma and Ba 2015) on the weights' logarithms. A neighbour votes with exp(-distance).
"""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Floats
from biasengine_plugins.attention.sample import Sample
from biasengine_plugins.attention.terms import Term

FAR = 1e9
"""The distance of a case that is left out."""
_STEPS, _BATCH, _RATE = 100, 48, 0.15
_STEPS_TO_ADJUST, _STRETCH_TO_ADJUST = 40, 400
_MOMENTUM, _MEMORY = 0.8, 0.95
_WORK_IN_A_STEP = 30_000
"""Stored cases × differences, for each left-out case."""
_PENALTY = 0.5
"""On the square of each feature's mean part in the distance. The discriminant has a tenth of it."""
_SMOOTHING = 0.02


def learn_weights(sample: Sample, terms: Sequence[Term], start: Floats | None = None) -> Floats:
    """A weight for each of `terms`. Weights to `start` from are only adjusted, which is quicker."""
    size, weights = len(sample), sample.classes.weights_or_ones()
    steps = _STEPS if start is None else _STEPS_TO_ADJUST
    stretch = min(size, int(np.clip(_WORK_IN_A_STEP // sum(term.work for term in terms), 200, 1000)))
    stretch = stretch if start is None else min(stretch, _STRETCH_TO_ADJUST)
    batch, relative = min(_BATCH, size), (weights / weights.mean()).astype(np.float32)
    typical = np.array([term.costs(np.arange(batch), np.arange(stretch)).mean() for term in terms]) + 1e-3
    of_features = np.array([bool(term.features) for term in terms])
    penalties = np.where(of_features, _PENALTY, _PENALTY / 10) / weights.sum()
    logs = np.log(np.where(of_features, 1.5 / of_features.sum() ** 0.5, 2.0))
    logs = logs if start is None else np.log((np.exp(logs) + start * typical) / 2)
    momentum, squares, total = np.zeros((3, len(terms)))
    totals, variance = sample.classes.totals(), 1.0
    floors = (_SMOOTHING * totals / totals.sum()).astype(np.float32)[sample.classes.codes, None]
    costs = np.empty((len(terms), batch, stretch), np.float32)
    for step in range(steps):
        left_out = (step * batch + np.arange(batch)) % size
        stored = (step * stretch * 37 // 7 + np.arange(stretch)) % size
        for place, term in enumerate(terms):
            costs[place] = term.costs(left_out, stored)
        parts = np.exp(logs)
        # `einsum` adds in one order, and BLAS in another for each number of threads.
        distances = np.einsum("t,tls->ls", (parts / typical).astype(np.float32), costs)
        distances[sample.units[left_out, None] == sample.units[stored]] = FAR
        votes = np.exp(np.maximum(distances.min(axis=1, keepdims=True) - distances, -50)) * relative[stored]
        shares, outcomes = votes / votes.sum(axis=1, keepdims=True), sample.outcomes(left_out, stored)
        means = (shares * outcomes).sum(axis=1, keepdims=True)
        if sample.classes.numeric:  # a normal error, whose variance is estimated along the way
            variance = max(1e-6, 0.9 * variance + 0.1 * float((means**2).mean()))
        by_mean = means / variance if sample.classes.numeric else -1 / (means + floors[left_out])
        slopes = shares * (means - outcomes) * by_mean * relative[left_out, None]
        by_weight = np.einsum("tls,ls->t", costs, slopes.astype(np.float32)) / typical / batch
        gradient = parts * (by_weight + penalties * parts)
        momentum += (1 - _MOMENTUM) * (gradient - momentum)
        squares += (1 - _MEMORY) * (gradient**2 - squares)
        spread = np.sqrt(squares / (1 - _MEMORY ** (step + 1))) + 1e-3
        logs -= _RATE * momentum / (1 - _MOMENTUM ** (step + 1)) / spread
        if step >= steps // 2:
            total += logs
    return np.asarray(np.exp(total / (steps // 2)) / typical)
