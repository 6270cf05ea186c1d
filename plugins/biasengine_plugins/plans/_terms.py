"""The terms of the distance that `auto` weighs: each feature under its metric, and a linear model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.plugin import Ints, Symbols
from biasengine_plugins.attention.sample import Sample
from biasengine_plugins.attention.terms import Term, feature_term, gaps
from biasengine_plugins.linear import ridge
from biasengine_plugins.maths import numbers
from biasengine_plugins.maths.folds import FOLDS
from biasengine_plugins.metrics.mvdm import Mvdm
from biasengine_plugins.metrics.numeric import Numeric, Percentile
from biasengine_plugins.metrics.overlap import Overlap

_METRICS = {"numeric": Numeric(), "percentile": Percentile(), "mvdm": Mvdm(), "overlap": Overlap()}
_MOST_TERMS = 100
"""With more features, those of one metric share a weight."""
_MANY_WORDS = 8
_PENALTIES = 0.1, 1.0, 10.0, 30.0, 100.0, 300.0, 1000.0


def choose_metrics(sample: Sample) -> dict[str, list[str]]:
    """The features that have more than one value, in order, under the name of the metric that suits each."""
    chosen: dict[str, list[str]] = {}
    for name in sorted(sample.rows.names):
        if np.ptp((values := sample.rows.column(name)).codes):
            chosen.setdefault(_metric(sample, values), []).append(name)
    return chosen


def _metric(sample: Sample, values: Symbols) -> str:
    classes = sample.classes
    if numbers.is_numeric(values):
        skewed = numbers.moments(numbers.numbers_of(values), classes.weights_or_ones())[2]
        return "percentile" if skewed else "numeric"
    few_classes = not classes.numeric and len(classes.labels) <= ridge.MOST_CLASSES
    return "mvdm" if few_classes and len(np.unique(values.codes)) >= _MANY_WORDS else "overlap"


def feature_terms(sample: Sample, metrics: dict[str, list[str]]) -> list[Term]:
    """The terms of the features, given the `metrics` that `choose_metrics` chose."""
    alike = [[feature_term(sample, _METRICS[one], name) for name in names] for one, names in metrics.items()]
    terms = sorted((term for terms in alike for term in terms), key=lambda term: term.features)
    return terms if len(terms) <= _MOST_TERMS else list(map(_joined, alike))


def _joined(terms: Sequence[Term]) -> Term:
    def costs(left_out: Ints, stored: Ints) -> NDArray[Any]:
        return sum((term.costs(left_out, stored) for term in terms), np.zeros((), np.float32))

    return Term(tuple(term.features[0] for term in terms), costs, sum(term.work for term in terms))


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
    return Term((), gaps(sample, tried[best], each), outputs.shape[1]), best
