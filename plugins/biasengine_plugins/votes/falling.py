"""Votes that fall with the distance."""

from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Floats, Neighbourhood, VoteRule, Weight, hookimpl

_EPSILON = 2.0**-52
_GREATEST = 1e300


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
        exponent = self._exponent(neighbours.distance)
        if self.scaled:
            return np.exp(self._exponent(neighbours.nearest) - exponent)
        votes = np.exp(-exponent)
        return np.where(votes > 0, votes, _EPSILON)

    def _exponent(self, distance: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.minimum(self.decay * np.minimum(distance**self.power, _GREATEST), _GREATEST)


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return [Inverse, Linear, Exponential]
