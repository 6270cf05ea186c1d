"""A metric's costs as a plain table, for a metric that builds on another."""

from collections.abc import Sequence

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.plugin.biases import State
from biasengine.plugin.metrics import Metric
from biasengine.store import points


def pair_costs(
    metric: Metric, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]
) -> Floats:
    """The costs of pairs of values under a fitted metric, whether it defines `costs` or `coordinates`.

    Parameters
    ----------
    metric, state : the metric, and what its `fit` gave.
    feature : the name of the feature.
    problem, stored : values of that feature.

    Returns
    -------
    A table of `problem` values × `stored` values. Equal values cost 0.
    """
    ours, theirs = (metric.coordinates(state, feature, values) for values in (problem, stored))
    if not problem or not stored:
        return np.zeros((len(problem), len(stored)))
    if ours is None or theirs is None:
        costs = np.array(metric.costs(state, feature, problem, stored), np.float64)
    else:
        a, b = points.as_points(ours.points), points.as_points(theirs.points)
        own = metric.between(points.without_nan(a), points.without_nan(b))
        costs = (points.gaps(a, b) if own is None else own) / ours.span + ours.offset
        costs[points.nowhere(a)] = costs[:, points.nowhere(b)] = 1
    costs[np.array(problem, object)[:, None] == np.array(stored, object)] = 0
    return costs
