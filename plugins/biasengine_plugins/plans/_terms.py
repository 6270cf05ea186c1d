"""The terms of the distance that `auto` weighs, each as its metric would measure it for a left-out case."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from biasengine.plugin import Floats, Ints, Symbols
from biasengine_plugins.linear import ridge
from biasengine_plugins.maths import numbers
from biasengine_plugins.maths.folds import FOLDS
from biasengine_plugins.plans._sample import Sample

Costs: TypeAlias = Callable[[Ints, Ints], NDArray[Any]]
"""For some left-out and some stored cases of the sample, the cost of each pair."""

_MOST_TERMS = 100
"""With more features, those of one metric share a weight."""
_MANY_WORDS = 8
_PENALTIES = 0.1, 1.0, 10.0, 30.0, 100.0, 300.0, 1000.0


@dataclass(frozen=True, eq=False)
class Term:
    """Some features, their metric, and the costs that it gives."""

    metric: str
    features: tuple[str, ...]
    costs: Costs
    work: int = 1
    """How many differences a cost adds up."""


def feature_terms(sample: Sample) -> list[Term]:
    """A term for each feature that has more than one value, in the order of their names."""
    columns = {name: sample.rows.column(name) for name in sorted(sample.rows.names)}
    terms = [_term(sample, name, values) for name, values in columns.items() if np.ptp(values.codes)]
    if len(terms) <= _MOST_TERMS:
        return terms
    by_metric = itertools.groupby(sorted(terms, key=lambda term: term.metric), lambda term: term.metric)
    return [_joined(list(alike)) for _, alike in by_metric]


def _joined(terms: list[Term]) -> Term:
    def costs(left_out: Ints, stored: Ints) -> NDArray[Any]:
        return sum((term.costs(left_out, stored) for term in terms), np.zeros((), np.float32))

    features = tuple(term.features[0] for term in terms)
    return Term(terms[0].metric, features, costs, sum(term.work for term in terms))


def _term(sample: Sample, name: str, values: Symbols) -> Term:
    classes, weights = sample.classes, sample.classes.weights_or_ones()
    codes = np.ascontiguousarray(values.codes)
    if numbers.is_numeric(values):
        given = numbers.numbers_of(values)
        if skewed := numbers.moments(given, weights)[2]:
            points = numbers.percentiles(given, numbers.percentile_knots(given, weights))
        else:
            points = (given - np.nanmin(given)) / (np.nanmax(given) - np.nanmin(given))
        return Term("percentile" if skewed else "numeric", (name,), _gaps(codes, points[None], points[None]))
    if classes.numeric or len(classes.labels) > ridge.MOST_CLASSES or len(np.unique(codes)) < _MANY_WORDS:
        return Term("overlap", (name,), lambda left_out, stored: codes[left_out, None] != codes[stored])
    counts = np.eye(len(classes.labels))[classes.codes] * weights[:, None]
    of_value = _totals(codes, counts)
    of_others = (of_value - _totals(codes.astype(np.int64) * len(sample) + sample.units, counts)).round(9)
    with np.errstate(invalid="ignore"):
        places = [(each / each.sum(axis=1, keepdims=True)).T / 2 for each in (of_others, of_value)]
    return Term("mvdm", (name,), _gaps(codes, *places), len(classes.labels))


def _totals(keys: Ints, counts: Floats) -> Floats:
    """For each case, the sum of the `counts` of all cases with its key."""
    found, places = np.unique(keys, return_inverse=True)
    totals = np.zeros((len(found), counts.shape[1]))
    np.add.at(totals, places, counts)
    return totals[places]


def _gaps(codes: Ints, as_left_out: Floats, as_stored: Floats) -> Costs:
    """Σ |a - b| over points, given as dimensions × cases. A NaN costs 1 against any other value."""
    axes = [np.ascontiguousarray(points, np.float32) for points in (as_left_out, as_stored)]
    unplaced = np.isnan(as_left_out).any()

    def costs(left_out: Ints, stored: Ints) -> NDArray[Any]:
        gaps = np.abs(axes[0][:, left_out, None] - axes[1][:, None, stored])
        total: NDArray[Any] = gaps.sum(axis=0) if len(gaps) > 1 else gaps[0]
        return np.where(np.isnan(total), codes[left_out, None] != codes[stored], total) if unplaced else total

    return costs


def discriminant_term(sample: Sample) -> tuple[Term, float] | None:
    """The term of the metric `discriminant` and its best penalty; None where the metric does not apply.

    A left-out case is measured by the model that was fitted without its fold.
    """
    rows, classes, fold = sample.rows, sample.classes, sample.fold
    too_many = not classes.numeric and len(classes.labels) > ridge.MOST_CLASSES
    if too_many or len(rows.names) > ridge.MOST_FEATURES or not np.ptp(fold):
        return None
    weights, outputs = classes.weights_or_ones(), ridge.targets(classes)
    encodings = ridge.choose_inputs(rows, sorted(rows.names), weights)
    matrix = ridge.design(encodings, rows)
    both = np.hstack([matrix, outputs]) * weights[:, None]
    within = [matrix[fold == number].T @ both[fold == number] for number in range(FOLDS)]
    whole, each = sum(within), np.arange(len(sample))
    tried = {
        penalty: np.array([matrix @ ridge.solve(whole - own, penalty) for own in within])
        for penalty in _PENALTIES
    }
    errors = {
        penalty: ((scores[fold, each] - outputs).T ** 2 * weights).sum() for penalty, scores in tried.items()
    }
    best = min(errors, key=lambda penalty: errors[penalty].round(6))
    axes = np.ascontiguousarray(tried[best].transpose(2, 0, 1), np.float32)

    def costs(left_out: Ints, stored: Ints) -> NDArray[Any]:
        model = fold[left_out]
        gaps = (np.abs(axis[model, left_out, None] - axis[:, stored][model]) for axis in axes)
        return sum(gaps, np.zeros((), np.float32))

    return Term("discriminant", (), costs, len(axes)), best
