"""The generalized context model."""

from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Floats, Neighbourhood, SearchSettings, VoteRule, Weight, hookimpl

_LAST_SAFE_EXPONENT = 500.0


@dataclass(frozen=True)
class Gcm(VoteRule):
    """Every stored case votes with its weight × exp(-`sensitivity` × d^`power`) (Nosofsky 1986).

    Here d is its distance under feature weights w that are scaled to sum to 1: Σ w |Δ| over each range under
    `numeric`, and √(Σ w Δ²) under `euclidean`. Where even the nearest case's vote would be too small to hold,
    all are scaled up alike, which leaves each class its share.
    """

    default_k = "all"

    sensitivity: Weight = 1.0
    power: Weight = 1.0

    def settings(self, given: SearchSettings) -> SearchSettings:
        return replace(given, weighs_squares=True)

    def vote(self, neighbours: Neighbourhood) -> Floats:
        with np.errstate(over="ignore"):
            exponent = np.minimum(
                self.sensitivity * np.minimum(neighbours.relative_distance**self.power, 1e300), 1e300
            )
        least = np.full(len(neighbours.total), np.inf)
        np.minimum.at(least, neighbours.row, exponent)
        shift: Floats = np.where(least > _LAST_SAFE_EXPONENT, least, 0)[neighbours.row]
        return np.asarray(np.exp(shift - exponent))


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return [Gcm]
