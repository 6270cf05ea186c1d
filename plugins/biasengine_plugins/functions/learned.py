"""Functions that learn from the training cases. A case counts as often as its weight says."""

import math

import numpy as np

from biasengine.plugin import Floats, State, Symbols, hookimpl
from biasengine_plugins.maths.numbers import moments


class _Summary:
    """Learns some figures of all the numbers, and of those of each group."""

    def figures(self, x: Floats, weights: Floats) -> tuple[float, float]:
        """The centre and the spread of some numbers."""
        return moments(x, weights)[:2]

    def fit(self, weights: Floats, x: Floats, group: Symbols | None = None) -> State:
        known = ~np.isnan(x)
        groups, members = list[str](), []
        if group is not None and len(rows := np.flatnonzero(known & group.present)):
            groups, places = group[rows].distinct()
            members = np.split(rows[places.argsort()], np.bincount(places).cumsum()[:-1])
        figures = [self.figures(x[own], weights[own]) for own in members]
        figures.append(self.figures(x[known], weights[known]) if known.any() else (math.nan, math.nan))
        return {"groups": Symbols.of(groups), "figures": np.array(figures)}

    def of_cases(self, state: State, x: Floats, group: Symbols | None) -> Floats:
        """2 × cases: the figures of each case's group; for nil or a new group, those of all."""
        places = np.full(len(x), -1) if group is None else group.places_in(state["groups"])
        return np.asarray(state["figures"][places].T)


class Mean(_Summary):
    """The mean over the training cases, or over those with this case's `group`: `mean(length, verb)`.

    A group that no training case has gets the mean of all.
    """

    def apply(self, state: State, x: Floats, group: Symbols | None = None) -> Floats:
        return np.asarray(self.of_cases(state, x, group)[0])


class Median(Mean):
    """The median over the training cases, or over those of a `group`, as under `mean`."""

    def figures(self, x: Floats, weights: Floats) -> tuple[float, float]:
        order = np.lexsort((weights, x))
        so_far = weights[order].cumsum()
        low, high = (x[order[so_far.searchsorted(so_far[-1] / 2, side)]] for side in ("left", "right"))
        return float(low / 2 + high / 2), 1.0


class Zscore(_Summary):
    """How many standard deviations a number lies above the mean. Both are learned as under `mean`."""

    def apply(self, state: State, x: Floats, group: Symbols | None = None) -> Floats:
        mean, deviation = self.of_cases(state, x, group)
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
