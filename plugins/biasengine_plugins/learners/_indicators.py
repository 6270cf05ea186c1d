"""Cases as scikit-learn takes them: one indicator for each value of each feature."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.plugin import Batch, Floats, Ints, Problems, State, Training, Vocabulary


@dataclass(frozen=True, eq=False)
class Examples:
    """The training rows as a sparse matrix. The order of rows and columns depends on their content alone."""

    encoding: State
    matrix: Any
    classes: Ints


def examples(training: Training, *, scaled: bool) -> Examples:
    """An indicator is 0 where its feature has no weight, else 1 or, if `scaled`, the relative weight."""
    from scipy.sparse import csr_matrix

    solved = training.classes.answerable
    rows, classes = training.rows.take(solved), training.classes.codes[solved]
    names = sorted(rows.names)
    values = [Vocabulary(rows.column(name).distinct()[0], normalise=False) for name in names]
    encoding: State = {"names": names, "values": values, "starts": np.cumsum([0, *map(len, values)])}
    found, strength = _indicators(encoding, rows, training.weigh(training.rows)[solved])
    if not scaled:
        strength = np.sign(strength)
    order = np.lexsort([classes, *strength.T, *found.T])
    found, strength = found[order], strength[order]
    cells = np.nonzero(found >= 0)
    shape = len(rows), int(encoding["starts"][-1])
    return Examples(encoding, csr_matrix((strength[cells], (cells[0], found[cells])), shape), classes[order])


def indicators(encoding: State, problems: Problems) -> tuple[Ints, Floats]:
    """Rows × the encoding's features: the indicator that is on, or -1; and its relative weight."""
    return _indicators(encoding, problems.rows, problems.weights)


def _indicators(encoding: State, rows: Batch, weights: Floats) -> tuple[Ints, Floats]:
    place = {name: column for column, name in enumerate(rows.names)}
    columns = [place[name] for name in encoding["names"]]
    # Only ratios of weights have a meaning; rounding keeps the order of a sum's terms from mattering.
    heaviest = weights.max(axis=1, keepdims=True, initial=0)
    strength = (weights[:, columns] / np.where(heaviest > 0, heaviest, 1)).round(9)
    found = np.empty(strength.shape, np.int64)
    for feature, (column, values) in enumerate(zip(columns, encoding["values"], strict=True)):
        found[:, feature] = rows.values[:, column].codes_in(values)
    return np.where((found >= 0) & (strength > 0), found + encoding["starts"][:-1], -1), strength
