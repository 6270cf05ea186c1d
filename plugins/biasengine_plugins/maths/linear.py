"""The scores of a linear model that has one row of coefficients for each feature value."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.plugin import Floats, InputError, Ints

_MOST_VISITS = 100


def check_room(model: str, count: int, counted: str, classes: int, limit: int) -> None:
    """Refuse to fit `model` if `count` of what is `counted`, times `classes`, is more than `limit`."""
    if count * classes > limit:
        message = f"`{model}` would need {count:,} {counted} × {classes:,} classes; the limit is {limit:,}"
        raise InputError(message, "Use fewer features, or check that the class is the right column.")


def summed(table: NDArray[Any], places: Ints, start: Any, strengths: Floats | None = None) -> NDArray[Any]:
    """Add up each case's coefficients, from its first feature to its last.

    Parameters
    ----------
    table
        The coefficients, values × outputs.
    places
        Cases × features: the row of `table` for each value.
    start
        The intercept, one number or one for each output. Its type is that of the result.
    strengths
        Cases × features: a factor for each value, by default 1.

    Returns
    -------
    array
        The scores, cases × outputs.
    """
    scores = np.full((len(places), table.shape[1]), start)
    for feature, column in enumerate(places.T):
        scores += table.take(column, axis=0) if strengths is None else table[column] * strengths[:, [feature]]
    return scores


def visits(cases: Ints, weights: Floats | None) -> tuple[Ints, Floats]:
    """The order in which a trainer meets weighted cases.

    Parameters
    ----------
    cases
        The numbers of the cases to learn from, in order.
    weights
        The weight of every case, or None if all are 1.

    Returns
    -------
    cases, strengths
        Each case as often as its weight, rounded up, but at most 100 times; and the share of its weight that
        each visit has.
    """
    if weights is None:
        return cases, np.ones(len(cases))
    times = np.ceil(weights[cases]).clip(1, _MOST_VISITS).astype(int)
    return cases.repeat(times), (weights[cases] / times).repeat(times)
