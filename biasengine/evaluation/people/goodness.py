"""How well predictions account for responses, beside the worst and the best that a model could do."""

import functools
import math
from dataclasses import dataclass, replace

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.evaluation.people.responses import Responses
from biasengine.plugin.scores import LEAST_PROBABILITY, standardised, total

_SPLITS = 200
_IMPLIED_PARAMETERS = {"choices": 0, "proportions": 1, "ratings": 3}
"""The variance of the residuals; and for ratings, the line's intercept and slope."""


@dataclass(frozen=True)
class Goodness:
    """The figures of one model on some responses; None where one has no meaning.

    Attributes
    ----------
    log_likelihood
        The sum of ln p over the trials. For proportions and ratings, that of normal residuals over the items.
    log_loss
        The mean of −ln p over the trials.
    free_parameters
        How many were fitted. That includes the residuals' variance, and the line from scores to ratings.
    aic, bic
        Akaike's and Schwarz's criteria. Lower is better.
    rmse, pearson
        The root of the mean squared error over the items, and Pearson's r.
    """

    log_likelihood: float | None = None
    log_loss: float | None = None
    free_parameters: int | None = None
    aic: float | None = None
    bic: float | None = None
    rmse: float | None = None
    pearson: float | None = None


def goodness(responses: Responses, predicted: Floats, free: int | None) -> Goodness:
    """The figures of a model with so many `free` parameters; None of them if it was fitted to other items."""
    known, observed = responses.known_ratings()
    predicted, size, loss = predicted[known], float(len(observed)), None
    rmse = math.sqrt(total((observed - predicted) ** 2) / size)
    if responses.kind == "choices":
        counts = np.rint(observed * responses.sizes[known])
        size, likelihood = total(counts), total(counts * np.log(predicted.clip(LEAST_PROBABILITY, 1)))
        loss = abs(likelihood) / size
    elif rmse:
        likelihood = -size / 2 * (math.log(2 * math.pi * rmse**2) + 1)
    else:
        return Goodness(rmse=0.0, pearson=_pearson(predicted, observed))
    found = Goodness(likelihood, loss, rmse=rmse, pearson=_pearson(predicted, observed))
    if free is None:
        return found
    free += _IMPLIED_PARAMETERS[responses.kind]
    aic, bic = (cost * free - 2 * likelihood for cost in (2, math.log(size)))
    return replace(found, free_parameters=free, aic=aic, bic=bic)


def null_parameters(responses: Responses) -> int:
    """How many free parameters the null model has: its shares; or for ratings, one less than a line."""
    if responses.kind == "ratings":
        return -1
    known = responses.known_ratings()[0]
    shares = responses.null()[known][np.unique(responses.pools[known].distinct()[1], return_index=True)[1]]
    free = len(shares) - (abs(total(shares) - 1) < 0.01)  # the last share may follow from the others
    return free * responses.shares_answers


@functools.lru_cache(1)
def ceiling(responses: Responses) -> Goodness | None:
    """What a perfect model could reach; None if the responses do not tell.

    The likelihood is that of each item's own shares, which no model can pass. The rest needs participants: r
    is the root of the reliability of what was observed, from split halves (Spearman 1910; Brown 1910).
    """
    own = (
        goodness(responses, np.asarray(responses.ratings), None)
        if responses.kind == "choices"
        else Goodness()
    )
    found = Goodness(own.log_likelihood, own.log_loss)
    if halves := _agreement_of_halves(responses):
        reliability = 2 * halves / (1 + halves)
        noise = float(responses.known_ratings()[1].std()) * math.sqrt(1 - reliability)
        found = replace(found, rmse=noise, pearson=math.sqrt(reliability))
    return None if found == Goodness() else found


def _agreement_of_halves(responses: Responses) -> float:
    """The mean r between what two random halves of the people did; 0 if there is none above that."""
    generator, count, found = np.random.default_rng(0), len(responses.people), []
    for _ in range(_SPLITS if len(np.unique(responses.rows.person)) > 1 else 0):
        half = (generator.permutation(count) < count // 2)[responses.rows.person]
        first, second = (np.asarray(responses.only(rows).ratings) for rows in (half, ~half))
        both = ~np.isnan(first + second)
        if both.sum() > 2 and (r := _pearson(first[both], second[both])) is not None:
            found.append(r)
    return max(0.0, math.fsum(found) / len(found)) if found else 0.0


def _pearson(first: Floats, second: Floats) -> float | None:
    first, second = standardised(first), standardised(second)
    return float(np.clip(np.mean(first * second), -1, 1)) if first.any() and second.any() else None
