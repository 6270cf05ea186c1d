"""How far a fit's error may rise within a parameter's 95% interval, given that items and people differ.

Were all responses independent, that would follow from the residuals' variance. But the responses to one item
are alike, and so are one person's. So the variance is also estimated from whole items and whole people
(Cameron, Gelbach and Miller 2011), and that one is used where it is larger by more than chance explains.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from biasengine.cases.arrays import Floats, Ints
from biasengine.evaluation.people.responses import Responses

_BEYOND_CHANCE = 1.0
"""In standard errors: chance alone goes further one time in six."""
_TINY = 1e-18


class Linearised(NamedTuple):
    """A fit near its best point, with a row for each item that has a response."""

    residuals: Callable[[Floats], Floats]
    """The residuals, given what was observed for each item."""
    slopes: Floats
    """Items × parameters: how each residual changes."""
    variance: float
    """That of a residual, were the responses independent."""
    freedom: float
    """The degrees of freedom of that variance."""


def slacks(fit: Linearised, responses: Responses) -> Iterator[float]:
    """For each parameter, the rise of the sum of squares at the ends of its interval; infinite if unknown."""
    known, observed = responses.known_ratings()
    groups = np.unique(responses.groups[known], return_inverse=True)[1]
    residuals, pulls = fit.residuals(observed), _own_slopes(fit.slopes)
    if groups.max() < 1 or fit.freedom < 1:
        yield from [math.inf] * fit.slopes.shape[1]
        return
    basis = np.linalg.qr(fit.slopes)[0]
    # A fit lies nearer to its own items than the truth does, the more so the more they sway it.
    sway = np.column_stack([(_sums(groups, basis * pull[:, None]) ** 2).sum(axis=1) for pull in pulls.T])
    sway = (sway / np.maximum(_sums(groups, pulls**2), _TINY)).clip(max=0.9)
    by_item = (_sums(groups, pulls * residuals[:, None]) ** 2 / (1 - sway)).sum(axis=0)
    item_freedom = np.maximum(1 / np.maximum((_sums(groups, pulls**2) ** 2).sum(axis=0), _TINY), 2)
    by_person, by_both = np.zeros((2, pulls.shape[1]))
    for part, shift in responses.parts_of_people() if len(responses.people) > 1 else ():
        own = _sums(groups, pulls * (residuals * part + fit.residuals(observed + shift) - residuals)[:, None])
        by_person, by_both = by_person + own.sum(axis=0) ** 2, by_both + (own**2).sum(axis=0)
    person_freedom = max(1, len(responses.people) - 1)
    by_person = by_person * (1 + 1 / person_freedom)
    for items, people, both, freedom in zip(by_item, by_person, by_both, item_freedom, strict=True):
        clustered, freedom = items + max(0.0, people - both), min(freedom, groups.max())
        chance = math.sqrt(2 * fit.variance**2 / freedom + 2 * both**2 / person_freedom)
        if clustered <= fit.variance + _BEYOND_CHANCE * chance:
            yield fit.variance * _t(fit.freedom) ** 2
        else:  # with Satterthwaite's degrees of freedom
            yield (
                clustered * _t(max(1, clustered**2 / (items**2 / freedom + people**2 / person_freedom))) ** 2
            )


def _t(freedom: float) -> float:
    return float(stdtrit(freedom, 0.975))


def _sums(groups: Ints, values: Floats) -> Floats:
    """Groups × the columns of `values`."""
    return np.stack([np.bincount(groups, column) for column in values.T], axis=1)


def _own_slopes(slopes: Floats) -> Floats:
    """Each parameter's slopes less what the others can do in its place, scaled to length 1; else zeros."""
    columns = []
    for axis in range(slopes.shape[1]):
        others = np.delete(slopes, axis, axis=1)
        own = slopes[:, axis] - others @ np.linalg.lstsq(others, slopes[:, axis])[0]
        columns.append(own / math.sqrt(size) if (size := own @ own) > _TINY else np.zeros(len(own)))
    return np.stack(columns, axis=1)
