"""Cases as scikit-learn takes them: one indicator for each word of each feature, and numbers as numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.plugin import Batch, Classes, Floats, Ints, State, Symbols, Training, Vocabulary, notice
from biasengine_plugins.maths.numbers import different_numbers, listed, moments, numbers_of, report_words

_FEW_WHOLE_NUMBERS = 4
"""So few are codes as often as quantities, and indicators serve for both."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """Rows × the encoding's features. Each feature of a row sets one column of the matrix, or none."""

    column: Ints
    """-1 for none."""
    value: Floats
    """1 for an indicator; a number, standardised."""
    strength: Floats
    """The feature's weight over the row's greatest."""


@dataclass(frozen=True, eq=False)
class Examples:
    """The training rows as a sparse matrix. The order of rows and columns depends on their content alone."""

    encoding: State
    matrix: Any
    classes: Classes


def examples(training: Training, learner: str, *, scaled: bool, numbers: bool) -> Examples:
    """Encode the training rows for the `learner` of this name.

    An input is 0 where its feature has no weight; if `scaled`, it is multiplied by the relative weight.
    Unless `numbers`, a number is a word like any other.
    """
    from scipy.sparse import csr_matrix

    solved = training.classes.answerable
    rows, classes = training.rows.take(solved), training.classes.take(solved)
    weights = training.weigh(training.rows)[solved]
    weighed = [rows.names[column] for column in np.flatnonzero(weights.any(axis=0)) if numbers]
    encoding = _encoding(rows, classes, [name for name in sorted(weighed) if _is_quantity(rows.column(name))])
    if named := list(encoding["numbers"]):
        notice(f"`{learner}` takes {listed(named)} as numbers; with `numbers=false` they are words")
    inputs = inputs_of(encoding, rows, weights)
    found, cells = inputs.column, inputs.value * (inputs.strength if scaled else np.sign(inputs.strength))
    order = np.lexsort([classes.weights_or_ones(), classes.codes, *cells.T, *found.T])
    found, cells = found[order], cells[order]
    on, shape = np.nonzero(found >= 0), (len(rows), int(encoding["starts"][-1]))
    return Examples(encoding, csr_matrix((cells[on], (on[0], found[on])), shape), classes.take(order))


def _is_quantity(values: Symbols) -> bool:
    found = different_numbers(values)
    return len(found) > _FEW_WHOLE_NUMBERS or (len(found) > 2 and bool((found % 1).any()))


def _encoding(rows: Batch, classes: Classes, numeric: list[str]) -> State:
    """A feature's columns are its words', from `starts`; and then one for its number, if it is `numeric`."""
    names, words, scales = sorted(rows.names), [], {}
    for name in names:
        values = rows.column(name)
        if name in numeric:
            numbers = numbers_of(values)
            scales[name], values = moments(numbers, classes.weights_or_ones())[:2], values[np.isnan(numbers)]
        words.append(Vocabulary(values.distinct()[0], normalise=False))
    sizes = [len(own) + (name in scales) for name, own in zip(names, words, strict=True)]
    return {"names": names, "values": words, "starts": np.cumsum([0, *sizes]), "numbers": scales}


def inputs_of(encoding: State, rows: Batch, weights: Floats) -> Inputs:
    """Rows with these `weights`, under the `encoding` of some `Examples`."""
    place = {name: column for column, name in enumerate(rows.names)}
    columns = [place[name] for name in encoding["names"]]
    # Only ratios of weights have a meaning; rounding keeps the order of a sum's terms from mattering.
    heaviest = weights.max(axis=1, keepdims=True, initial=0)
    strength = (weights[:, columns] / np.where(heaviest > 0, heaviest, 1)).round(9)
    found, value = np.empty(strength.shape, np.int64), np.ones(strength.shape)
    for feature, (name, words) in enumerate(zip(encoding["names"], encoding["values"], strict=True)):
        values = rows.values[:, place[name]]
        if scale := encoding.get("numbers", {}).get(name):
            numbers = numbers_of(values)
            report_words(encoding, [name], values[:, None], numbers[:, None])
            known = ~np.isnan(numbers)
            found[known, feature], value[known, feature] = len(words), (numbers[known] - scale[0]) / scale[1]
            found[~known, feature] = values[~known].codes_in(words)
        else:
            found[:, feature] = values.codes_in(words)
    return Inputs(
        np.where((found >= 0) & (strength > 0), found + encoding["starts"][:-1], -1), value, strength
    )


def feature_of_columns(encoding: State) -> Ints:
    """For each column of the matrix, its feature's place in the encoding's `names`."""
    return np.repeat(np.arange(len(encoding["names"])), np.diff(encoding["starts"]))
