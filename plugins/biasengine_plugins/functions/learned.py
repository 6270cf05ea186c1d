"""Functions that learn from the training cases. A case counts as often as its weight says."""

import math

import numpy as np

from biasengine.plugin import Floats, State, Symbols, hookimpl
from biasengine_plugins.maths.numbers import moments


def _mean_and_deviation(weights: Floats, x: Floats) -> list[float | None]:
    return [None, None] if np.isnan(x).all() else [*moments(x, weights)[:2]]


class Mean:
    """The mean over the training cases."""

    def fit(self, weights: Floats, x: Floats) -> State:
        return _mean_and_deviation(weights, x)[0]

    def apply(self, state: State, x: Floats) -> Floats:
        return np.full(len(x), state, np.float64)


class Median(Mean):
    """The median over the training cases."""

    def fit(self, weights: Floats, x: Floats) -> State:
        known = np.flatnonzero(~np.isnan(x))
        if not len(known):
            return None
        order = known[np.lexsort((weights[known], x[known]))]
        so_far = weights[order].cumsum()
        low, high = (x[order[so_far.searchsorted(so_far[-1] / 2, side)]] for side in ("left", "right"))
        return float(low / 2 + high / 2)


class Zscore:
    """How many standard deviations a number lies above the mean, both taken from the training cases."""

    def fit(self, weights: Floats, x: Floats) -> State:
        return _mean_and_deviation(weights, x)

    def apply(self, state: State, x: Floats) -> Floats:
        mean, deviation = np.array(state, np.float64)
        return np.asarray((x - mean) / deviation)


class Count:
    """How many of the training cases have this value."""

    def fit(self, weights: Floats, x: Symbols) -> State:
        texts, places = x.distinct()
        order = np.argsort(weights)  # so that the order of the cases does not show in a sum
        return {"values": Symbols.of(texts), "counts": np.bincount(places[order], weights[order], len(texts))}

    def apply(self, state: State, x: Symbols) -> Floats:
        return np.where(x.present, np.append(state["counts"], 0.0)[x.places_in(state["values"])], math.nan)


@hookimpl
def biasengine_functions() -> list[object]:
    return [Mean, Median, Zscore, Count]
