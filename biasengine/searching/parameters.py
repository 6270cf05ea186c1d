"""Fitting numeric parameters by non-linear least squares, and each one's interval (Bates and Watts 1988).

Parameters are points of the unit cube here. Each new point costs a run of the model, so slopes are taken at
the points of a lattice where that is close enough: the folds and the intervals then meet the same ones.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, least_squares

from biasengine.cases.arrays import Floats

_LATTICE = 32
_SAMPLES_PER_PARAMETER = 12
_HALTON_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
MOST_PARAMETERS = len(_HALTON_BASES)
_SLOPE_STEP = 1 / 128
_TOLERANCE = 0.001
_NEAR_THE_END = 0.02
"""An interval's end is found once the root of the error's rise is within this share of its goal."""


def sample_points(dimensions: int) -> Floats:
    """Points spread evenly over the cube (Halton 1960), the middle first; one if there is no parameter."""
    # `scipy.stats.qmc` gives the same, but takes longer to import than a small fit does to run.
    bases, places = np.array(_HALTON_BASES[:dimensions]), np.arange(8)[:, None, None]
    numbers = np.arange(_SAMPLES_PER_PARAMETER * dimensions or 1)[:, None]
    return _on_lattice(((numbers // bases**places % bases / bases ** (places + 1)).sum(axis=0) + 0.5) % 1)


def _on_lattice(points: Floats) -> Floats:
    return np.asarray(np.round(points * _LATTICE) / _LATTICE)


def slopes(values: Callable[[Floats], Floats], point: Floats, axes: list[int], step: float = 1) -> Floats:
    """Items × `axes`: how each of the `values` changes along each, over so many small steps."""
    steps = np.diag(np.where(point > 1 - 2 * _SLOPE_STEP, -_SLOPE_STEP, _SLOPE_STEP) * step)[axes]
    here = values(point)
    return np.stack([(values(point + move) - here) / move.sum() for move in steps], axis=1)


def close_slopes(values: Callable[[Floats], Floats], point: Floats, axes: list[int]) -> Floats:
    """The same from a step to each side, which a curve does not mislead."""
    ends = [
        ((point - move).clip(0, 1), (point + move).clip(0, 1))
        for move in np.eye(len(point))[axes] * _SLOPE_STEP
    ]
    return np.stack([(values(high) - values(low)) / (high - low).sum() for low, high in ends], axis=1)


@dataclass(frozen=True)
class Regression:
    """A `loss` and the `residuals` at any point. Where there are none, only the loss leads the way."""

    loss: Callable[[Floats], float]
    residuals: Callable[[Floats], Floats]

    def error(self, point: Floats) -> float:
        """The sum of the squared residuals."""
        return float(np.sum(self.residuals(point) ** 2))

    def best_near(self, start: Floats, *, closely: bool = True) -> Floats:
        """The best point that can be reached from `start`; to the last digit, if it is fitted `closely`."""
        if not len(start):
            return start
        axes = list(range(len(start)))
        point = self._descend(start if self._is_smooth(start) else self._stepped(start), axes)
        return self._descend(point, axes, 1e-8, exact=True) if closely else point

    def _is_smooth(self, point: Floats) -> bool:
        """Whether the residuals have slopes along every axis. Those of `knn` move in jumps."""
        near, far = (slopes(self.residuals, point, list(range(len(point))), step) for step in (1, 2))
        return bool((np.linalg.norm(far - near, axis=0) < 0.25 * np.linalg.norm(near, axis=0)).all())

    def _stepped(self, point: Floats) -> Floats:
        """The best point that long steps along each axis reach. They need no slope."""
        directions = [sign * axis for axis in np.eye(len(point)) for sign in (-1, 1)]
        for step in (4 / _LATTICE, 2 / _LATTICE, 1 / _LATTICE):
            while True:
                moves = [np.clip(point + step * direction, 0, 1) for direction in directions]
                if (better := min([point, *moves], key=self.loss)) is point:
                    break
                point = better
        return point

    def _descend(self, start: Floats, free: list[int], gain: float = 1e-4, *, exact: bool = False) -> Floats:
        """The nearest minimum along the `free` axes. A step must take `gain` of the error to go on."""

        def placed(values: Floats) -> Floats:
            point = start.copy()
            point[free] = values - 1
            return point

        def slopes_at(values: Floats) -> Floats:
            if exact:
                return close_slopes(self.residuals, placed(values), free)
            return slopes(self.residuals, _on_lattice(placed(values)), free)

        if not free or not len(self.residuals(start)):
            return start
        found = least_squares(
            lambda values: self.residuals(placed(values)),
            start[free] + 1,  # SciPy's first step and its tolerance are relative, and so vanish at 0
            slopes_at,
            bounds=(1, 2),
            method="dogbox",
            xtol=_TOLERANCE / (10 if exact else 1),
            ftol=gain,
            max_nfev=30,
        )
        return placed(found.x)

    def interval(self, best: Floats, axis: int, slack: float, tried: Floats) -> tuple[float, float]:
        """A parameter's profile interval around `best`.

        It holds the values at which, with the other parameters fitted again, the error rises by no more than
        `slack`. It is widened to hold each of the `tried` points that fits as well as that.
        """
        if not math.isfinite(slack):
            return 0.0, 1.0
        low, high = (self._bound(best, axis, end, slack) for end in (0.0, 1.0))
        outside, limit = (
            (point for point in tried if not low <= point[axis] <= high),
            self.error(best) + slack,
        )
        held = [low, high, *(float(point[axis]) for point in outside if self.error(point) <= limit)]
        return min(held), max(held)

    def _bound(self, best: Floats, axis: int, end: float, slack: float) -> float:
        """The value between `best` and the `end` of an axis at which the error has risen by `slack`."""
        others, least = [other for other in range(len(best)) if other != axis], self.error(best)
        if not slack or not (room := end - float(best[axis])):
            return float(best[axis])
        # Were the residuals straight, the other parameters would follow this path.
        straight, path = close_slopes(self.residuals, best, list(range(len(best)))), np.ones(len(best))
        path[others] = -np.linalg.lstsq(straight[:, others], straight[:, axis])[0]
        speed = float(np.linalg.norm(straight @ path)) * abs(room) / math.sqrt(slack)
        profile, rises = {0.0: best}, {0.0: 0.0}

        def excess(share: float) -> float:
            """The root of the rise over that of the slack, less 1. A root is nearly straight."""
            if share not in profile:
                nearest = min(profile, key=lambda known: abs(known - share))
                heading = (profile[nearest] - best) / nearest if nearest else path * room
                start = np.clip(best + heading * share, 0, 1)
                profile[share] = self._descend(start, others, 0.02 * slack / (least + slack))
                rises[share] = math.sqrt(max(0.0, self.error(profile[share]) - least) / slack)
            return 0.0 if abs(rises[share] - 1) < _NEAR_THE_END else rises[share] - 1

        inside, share = 0.0, 1 / max(speed, 4)
        while excess(share) < 0:
            if share == 1:
                return end
            inside, share = share, min(1.0, share / max(rises[share], 0.3))
        share = float(brentq(excess, inside, share, xtol=min(_TOLERANCE, share / 100)))
        return float(best[axis]) + room * (share if excess(share) else min(1.0, share / rises[share]))
