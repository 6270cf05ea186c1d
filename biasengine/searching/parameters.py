"""Fitting numeric parameters by non-linear least squares, and each one's interval (Bates and Watts 1988).

Parameters are points of the unit cube here.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, least_squares
from scipy.special import stdtrit
from scipy.stats import qmc

from biasengine.cases.arrays import Floats, Ints

_LATTICE = 32
"""The first, rough search moves in steps of one over this, so that the folds meet the same points."""
_SAMPLES_PER_PARAMETER = 12
_SLOPE_STEP = 0.01
_TOLERANCE = 0.001


def sample_points(dimensions: int) -> Floats:
    """Points spread evenly over the cube, the middle first; just one if there is no parameter."""
    if not dimensions:
        return np.zeros((1, 0))
    points = (qmc.Halton(dimensions, scramble=False).random(_SAMPLES_PER_PARAMETER * dimensions) + 0.5) % 1
    snapped: Floats = np.round(points * _LATTICE) / _LATTICE
    return snapped


@dataclass(frozen=True)
class Regression:
    """A `loss` and the `residuals` at any point. Where there are none, only the loss leads the way."""

    loss: Callable[[Floats], float]
    residuals: Callable[[Floats], Floats]

    def best_near(self, start: Floats) -> Floats:
        """The best point that can be reached from `start`.

        Long steps along each axis come first. They need no slope, which the scores of `knn` do not have.
        """
        point, directions = start, [sign * axis for axis in np.eye(len(start)) for sign in (-1, 1)]
        for step in (4 / _LATTICE, 2 / _LATTICE, 1 / _LATTICE):
            while True:
                moves = [np.clip(point + step * direction, 0, 1) for direction in directions]
                if (better := min([point, *moves], key=self.loss)) is point:
                    break
                point = better
        return self._descend(point, list(range(len(point))))

    def intervals(self, best: Floats, lemmas: Ints, tried: Floats) -> list[tuple[float, float]]:
        """Each parameter's profile interval around `best`. Together they have 95% confidence (Bonferroni).

        One holds the values at which, with the other parameters fitted again, the error is not
        significantly larger. It is widened to hold each of the `tried` points that fits as well as that.
        """
        freedom = min(len(np.unique(lemmas)) - 1, len(lemmas) - len(best) - 2)
        if freedom < 1 or not len(best) or not len(self.residuals(best)):
            return [(0.0, 1.0)] * len(best)
        variance = self._error(best) / (len(lemmas) - len(best) - 2)
        found = []
        for axis, inflation in enumerate(self._inflations(best, lemmas)):
            slack = variance * inflation * float(stdtrit(freedom, 1 - 0.025 / len(best))) ** 2
            held = [self._bound(best, axis, end, slack) for end in (0.0, 1.0)]
            held += (point[axis] for point in tried if self._error(point) <= self._error(best) + slack)
            found.append((max(0.0, min(held) - _TOLERANCE), min(1.0, max(held) + _TOLERANCE)))
        return found

    def _error(self, point: Floats) -> float:
        return float(np.sum(self.residuals(point) ** 2))

    def _slopes(self, point: Floats, axes: list[int]) -> Floats:
        """Items × `axes`: how each residual changes along each."""
        steps = np.diag(np.where(point > 1 - _SLOPE_STEP, -_SLOPE_STEP, _SLOPE_STEP))[axes]
        changes = [(self.residuals(point + step) - self.residuals(point)) / step.sum() for step in steps]
        return np.stack(changes, axis=1)

    def _descend(self, start: Floats, free: list[int]) -> Floats:
        """The nearest minimum of the error, moving along the `free` axes only."""

        def placed(values: Floats) -> Floats:
            point = start.copy()
            point[free] = values
            return point

        if not free or not len(self.residuals(start)):
            return start
        found = least_squares(
            lambda values: self.residuals(placed(values - 1)),
            start[free] + 1,  # SciPy's first step and its tolerance are relative, and so vanish at 0
            lambda values: self._slopes(placed(values - 1), free),
            bounds=(1, 2),
            method="dogbox",
            xtol=_TOLERANCE,
            ftol=1e-5,
            max_nfev=20,
        )
        return placed(found.x - 1)

    def _inflations(self, best: Floats, lemmas: Ints) -> Iterator[float]:
        """Each parameter's variance by lemma over its variance for independent items; 1 at least."""
        residuals, slopes = self.residuals(best), self._slopes(best, list(range(len(best))))
        count = len(np.unique(lemmas))
        for axis in range(len(best)):
            others = np.delete(slopes, axis, axis=1)
            own = slopes[:, axis] - others @ np.linalg.lstsq(others, slopes[:, axis])[0]
            by_lemma = np.sum(np.bincount(lemmas, own * residuals) ** 2) * count / (count - 1)
            independent = np.sum(own**2) * np.mean(residuals**2)
            yield max(1.0, by_lemma / independent) if independent > 1e-18 else 1.0

    def _bound(self, best: Floats, axis: int, end: float, slack: float) -> float:
        """The value between `best` and the `end` of an axis at which the error has risen by `slack`."""
        others = [other for other in range(len(best)) if other != axis]
        profile = {float(best[axis]): best}

        def excess(value: float) -> float:
            if value not in profile:
                start = profile[min(profile, key=lambda known: abs(known - value))].copy()
                start[axis] = value
                profile[value] = self._descend(start, others)
            # The root of the rise is nearly a straight line, which takes few steps to solve.
            return math.sqrt(max(0.0, self._error(profile[value]) - self._error(best))) - math.sqrt(slack)

        values = (float(best[axis] * (1 - share) + end * share) for share in (0, 1 / 8, 1 / 2, 1))
        for inside, outside in itertools.pairwise(values):
            if excess(outside) > 0:
                return float(brentq(excess, inside, outside, xtol=_TOLERANCE))
        return end
