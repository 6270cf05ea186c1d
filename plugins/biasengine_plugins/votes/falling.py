"""Votes that fall with the distance."""

from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Floats, Neighbourhood, SearchSettings, VoteRule, Weight, hookimpl

_EPSILON = 2.0**-52
_GREATEST = 1e300
_LAST_SAFE_EXPONENT = 500.0


@dataclass(frozen=True)
class Inverse(VoteRule):
    """A neighbour at the distance d has 1/d votes, so those at 0 outvote all others (Dudani 1976)."""

    def vote(self, neighbours: Neighbourhood) -> Floats:
        return np.reciprocal(neighbours.distance + _EPSILON)


@dataclass(frozen=True)
class Linear(VoteRule):
    """The votes run from 1 for the nearest neighbour to 0 for the farthest (Dudani 1976)."""

    def vote(self, neighbours: Neighbourhood) -> Floats:
        distance, nearest, farthest = neighbours.distance, neighbours.nearest, neighbours.farthest
        votes = np.ones(len(distance))
        np.divide(farthest - distance, farthest - nearest, out=votes, where=distance > nearest)
        return votes


@dataclass(frozen=True)
class Exponential(VoteRule):
    """A neighbour at the distance d has exp(-`decay` × d^`power`) votes (Shepard 1987).

    They are `scaled` so that the nearest has 1. If not, as in TiMBL, a vote that underflows is 2⁻⁵².
    """

    decay: Weight = 1.0
    power: Weight = 1.0
    scaled: bool = True

    def vote(self, neighbours: Neighbourhood) -> Floats:
        exponent = _exponent(neighbours.distance, self.decay, self.power)
        if self.scaled:
            return np.exp(_exponent(neighbours.nearest, self.decay, self.power) - exponent)
        votes = np.exp(-exponent)
        return np.where(votes > 0, votes, _EPSILON)


@dataclass(frozen=True)
class Gcm(VoteRule):
    """Every stored case votes with its weight × exp(-`sensitivity` × d^`power`) (Nosofsky 1986).

    Here d is its distance under feature weights w that are scaled to sum to 1: Σ w |Δ| over each range under
    `numeric`, and √(Σ w Δ²) under `euclidean`. Where even the nearest case's vote is below exp(-500), all are
    scaled up until it is that, which leaves each class its share.
    """

    default_k = "all"

    sensitivity: Weight = 1.0
    power: Weight = 1.0

    def settings(self, given: SearchSettings) -> SearchSettings:
        return replace(given, weighs_squares=True)

    def vote(self, neighbours: Neighbourhood) -> Floats:
        exponent = _exponent(neighbours.relative_distance, self.sensitivity, self.power)
        least = np.full(len(neighbours.total), np.inf)
        np.minimum.at(least, neighbours.row, exponent)
        nearest = least[neighbours.row]
        too_far = nearest > _LAST_SAFE_EXPONENT
        return np.exp(-np.where(too_far, exponent - nearest + _LAST_SAFE_EXPONENT, exponent))


def _exponent(distance: Floats, decay: float, power: float) -> Floats:
    with np.errstate(over="ignore"):
        return np.minimum(decay * np.minimum(distance**power, _GREATEST), _GREATEST)


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return [Inverse, Linear, Exponential, Gcm]
