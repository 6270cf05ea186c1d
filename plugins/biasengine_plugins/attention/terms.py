"""The terms of a distance, each as its metric measures it for a left-out case."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from biasengine.plugin import Floats, InputError, Ints, Metric
from biasengine_plugins.attention.sample import Sample
from biasengine_plugins.maths.folds import FOLDS

Costs: TypeAlias = Callable[[Ints, Ints], NDArray[Any]]
"""For some left-out and some stored cases of the sample, the cost of each pair."""


@dataclass(frozen=True, eq=False)
class Term:
    """What one weight scales: the costs of some `features`, or of whole cases if there are none."""

    features: tuple[str, ...]
    costs: Costs
    work: int = 1
    """How many differences a cost adds up."""


def feature_term(sample: Sample, metric: Metric, name: str) -> Term:
    """The term of one feature. A `metric` that may learn from the classes is fitted without each fold."""
    rows, models = sample.rows.with_columns([name]), []
    texts, places = rows.column(name).distinct()
    once = metric.reads_numbers or not metric.defines("fit") or not np.ptp(sample.fold)
    for kept in [slice(None)] if once else [sample.fold != fold for fold in range(FOLDS)]:
        state = metric.fit(rows.take(kept), sample.classes.take(kept), [name])
        placed = metric.coordinates(state, name, texts)
        if placed is None or not isinstance(placed.points, np.ndarray) or metric.defines("between"):
            message = f"attention cannot be learned for `{name}` under its metric"
            raise InputError(message, "Use `overlap`, `numeric`, `percentile` or, for few classes, `mvdm`.")
        models.append((placed.points - np.fmin.reduce(placed.points)) / placed.span)
    assert placed is not None
    return Term((name,), gaps(sample, np.array(models), places, placed.offset), max(1, models[0].shape[1]))


def gaps(sample: Sample, points: Floats, places: Ints, offset: float = 0.0) -> Costs:
    """The costs among values that lie at `points`, as `Coordinates` defines them.

    `points` is models × values × dimensions, with one model in all, or one for the left-out cases of each
    fold. `places` has each case's value.
    """
    axes, unplaced = np.ascontiguousarray(points.transpose(2, 0, 1), np.float32), np.isnan(points).any()
    places = places.astype(np.min_scalar_type(points.shape[1]))  # narrow numbers are compared sooner

    def costs(left_out: Ints, stored: Ints) -> NDArray[Any]:
        ours, theirs = places[left_out, None], places[stored]
        model = sample.fold[left_out] if len(points) > 1 else np.zeros(1, int)
        parts = [abs(axis[model[:, None], ours] - axis.take(theirs, 1).take(model, 0)) for axis in axes]
        if offset:
            parts.append(ours != theirs if offset == 1 else (ours != theirs) * np.float32(offset))
        total: NDArray[Any] = functools.reduce(np.add, parts)
        return np.where(np.isnan(total), ours != theirs, total) if unplaced else total

    return costs
