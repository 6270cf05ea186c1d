"""Ridge regression from a case's features to its class: a linear score for each class."""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Batch, Classes, Floats, State
from biasengine_plugins.maths import numbers

MOST_FEATURES = 1000
MOST_CLASSES = 32
_MOST_INDICATORS = 500
_ROWS_AT_ONCE = 4096
_CLIP = 4.0
"""In standard deviations, so that an outlier does not decide a score."""
_INDICATOR, _PERCENTILE = 1.4, 3.46
"""These factors give the other inputs about the spread of a standardised number."""
_GRAIN = 2.0**-24
"""Coefficients are rounded to this, since their last digits depend on the machine and its threads."""


def choose_inputs(rows: Batch, features: Sequence[str], weights: Floats) -> list[State]:
    """For each of `features`, how its values become inputs.

    A number is standardised, and a skewed one gives its percentile too. Each of the 500 commonest other
    values, nil too, is an indicator.
    """
    encodings: list[State] = []
    counted = []
    for place, name in enumerate(features):
        values, scale, knots = rows.column(name), None, None
        words = np.ones(len(rows), bool)
        if numbers.is_numeric(values):
            given = numbers.numbers_of(values)
            *scale, skewed = numbers.moments(given, weights)
            knots, words = numbers.percentile_knots(given, weights) if skewed else None, np.isnan(given)
        if (words & values.present).any():
            texts, places = values[words].distinct()
            totals = np.bincount(places, weights[words]).round(9).tolist()
            counted += [(-total, place, text) for text, total in zip(texts, totals, strict=True)]
        elif words.any():
            counted.append((-float(weights[words].sum().round(9)), place, ""))
        encodings.append({"name": name, "scale": scale, "knots": knots, "words": []})
    for _, place, text in sorted(counted)[:_MOST_INDICATORS]:
        encodings[place]["words"].append(text)
    return encodings


def inputs(encoding: State, rows: Batch) -> Floats:
    """Rows × the inputs that one feature gives."""
    values = rows.column(encoding["name"])
    columns = [(values == word if word else ~values.present) * _INDICATOR for word in encoding["words"]]
    if encoding["scale"]:
        given, (mean, deviation) = numbers.numbers_of(values), encoding["scale"]
        columns.append(np.nan_to_num((given - mean) / deviation).clip(-_CLIP, _CLIP))
        if encoding["knots"] is not None:
            columns.append(np.nan_to_num(numbers.percentiles(given, encoding["knots"]) - 0.5) * _PERCENTILE)
    return np.reshape(columns, (len(columns), len(rows))).T


def targets(classes: Classes) -> Floats:
    """Cases × outputs: a numeric class, standardised; else an indicator for each class, or one for two."""
    if classes.numeric:
        given = numbers.class_numbers(classes)
        mean, deviation, _ = numbers.moments(given, classes.weights_or_ones())
        return (given[:, None] - mean) / deviation
    indicators = np.eye(len(classes.labels))[classes.codes]
    return indicators[:, 1:] if len(classes.labels) == 2 else indicators


def design(encodings: Sequence[State], rows: Batch) -> Floats:
    """Rows × inputs, after a 1 for the intercept."""
    return np.hstack([np.ones((len(rows), 1)), *(inputs(encoding, rows) for encoding in encodings)])


def products(encodings: Sequence[State], rows: Batch, outputs: Floats, weights: Floats) -> Floats:
    """Inputs × (inputs and `outputs`): the weighted sums of products, which are all that `solve` needs."""
    total: Floats = np.zeros(())
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        matrix = design(encodings, rows.take(some))
        total = total + (matrix.T * weights[some]) @ np.hstack([matrix, outputs[some]])
    return total


def solve(sums: Floats, penalty: float) -> Floats:
    """Inputs × outputs: the coefficients, given the `sums` of products. The intercept has no `penalty`."""
    size = len(sums)
    penalties = np.diag(np.minimum(np.arange(size), 1) * penalty)
    return np.asarray(np.rint(np.linalg.solve(sums[:, :size] + penalties, sums[:, size:]) / _GRAIN) * _GRAIN)
