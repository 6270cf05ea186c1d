"""Fitting numeric parameters by non-linear least squares, and each one's interval (Bates and Watts 1988).

Parameters are points of the unit cube here. Each new point costs a run of the model, so slopes are mostly
read from a smooth surface through the points that were tried already (Wild, Regis and Shoemaker 2008).
"""

import functools
import math
from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq, lsq_linear

from biasengine.cases.arrays import Floats

_SAMPLES_PER_PARAMETER = 6
_HALTON_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
MOST_PARAMETERS = len(_HALTON_BASES)
_SLOPE_STEP = 1 / 128
_TOLERANCE = 0.001
_MOST_STEPS = 40
_STARTS = 3
_ROUGHLY, _CLOSELY = 0.05, 1e-3
"""A fit ends when a step would gain less than so many variances of a residual."""
_NEAR_THE_END = 0.02
"""An interval's end is found once the root of the error's rise is within this share of its goal."""


def sample_points(dimensions: int) -> Floats:
    """Points spread evenly over the cube (Halton 1960), the middle first; one if there is no parameter."""
    # `scipy.stats.qmc` gives the same, but takes longer to import than a small fit does to run.
    bases, places = np.array(_HALTON_BASES[:dimensions]), np.arange(8)[:, None, None]
    numbers = np.arange(_SAMPLES_PER_PARAMETER * (dimensions + 1) if dimensions else 1)[:, None]
    return np.asarray(((numbers // bases**places % bases / bases ** (places + 1)).sum(axis=0) + 0.5) % 1)


def _slopes_through(points: Floats, values: Floats, at: Floats) -> Floats:
    """Items × axes: the slopes `at` a point of the cubic spline through the `values` at some `points`."""
    count, axes = points.shape
    plane, offsets = np.column_stack([points - at, np.ones(count)]), at - points
    kernel = np.linalg.norm(points[:, None] - points, axis=2) ** 3 + _SLOPE_STEP**3 * np.eye(count)
    system = np.block([[kernel, plane], [plane.T, np.zeros((axes + 1, axes + 1))]])
    wanted = np.vstack([3 * np.linalg.norm(offsets, axis=1, keepdims=True) * offsets, np.eye(axes + 1, axes)])
    return values.T @ np.linalg.solve(system, wanted)[:count]


def close_slopes(values: Callable[[Floats], Floats], point: Floats, axes: list[int]) -> Floats:
    """Items × `axes`: how each of the `values` changes along each, from a small step to each side."""
    ends = [
        ((point - move).clip(0, 1), (point + move).clip(0, 1))
        for move in np.eye(len(point))[axes] * _SLOPE_STEP
    ]
    return np.stack([(values(high) - values(low)) / (high - low).sum() for low, high in ends], axis=1)


class Regression:
    """A `loss` and the `residuals` at any point. Where there are none, only the loss leads the way."""

    def __init__(self, loss: Callable[[Floats], float], residuals: Callable[[Floats], Floats]) -> None:
        self.loss, self._residuals = loss, residuals
        self._tried: dict[tuple[float, ...], Floats] = {}

    def residuals(self, point: Floats) -> Floats:
        """The residuals at a point, which is remembered."""
        if (key := tuple(point.tolist())) not in self._tried:
            self._tried[key] = self._residuals(point)
        return self._tried[key]

    def error(self, point: Floats) -> float:
        """The sum of the squared residuals."""
        return float(np.sum(self.residuals(point) ** 2))

    def _rough_slopes(self, point: Floats, axes: list[int]) -> Floats:
        for sample in sample_points(len(point)):
            self.residuals(sample)
        points, values = np.array(list(self._tried)), np.array(list(self._tried.values()))
        return _slopes_through(points, values, point)[:, axes]

    def best_near(self, start: Floats, *, closely: bool = True) -> Floats:
        """The best point that can be reached from `start`; to the last digit, if it is fitted `closely`."""
        if not len(start):
            return start
        axes = list(range(len(start)))
        point = self._descend(start if self._is_smooth(start) else self._stepped(start), axes)
        if not closely:
            return point
        # The nearest valley may not be the deepest.
        others = sorted(sample_points(len(axes)), key=self.loss)[1:_STARTS]
        point = min([point, *(self._descend(other, axes) for other in others)], key=self.loss)
        return self._descend(point, axes, closely=True)

    def _is_smooth(self, point: Floats) -> bool:
        """Whether the residuals have slopes along every axis. Those of `knn` move in jumps."""
        here, steps = self.residuals(point), np.diag(np.where(point > 0.5, -_SLOPE_STEP, _SLOPE_STEP))
        near, far = (
            np.array([self.residuals(point + n * step) - here for step in steps]) / n for n in (1, 2)
        )
        return bool((np.linalg.norm(far - near, axis=1) < 0.25 * np.linalg.norm(near, axis=1)).all())

    def _stepped(self, point: Floats) -> Floats:
        """The best point that long steps along each axis reach. They need no slope."""
        directions = [sign * axis for axis in np.eye(len(point)) for sign in (-1, 1)]
        for step in (1 / 8, 1 / 16, 1 / 32):
            while True:
                moves = [np.clip(point + step * direction, 0, 1) for direction in directions]
                if (better := min([point, *moves], key=self.loss)) is point:
                    break
                point = better
        return point

    def _descend(self, point: Floats, free: list[int], *, closely: bool = False) -> Floats:
        """The nearest minimum along the `free` axes, by Gauss and Newton's steps within a trusted reach.

        SciPy's own loop would run the model several times as often.
        """
        slopes = functools.partial(close_slopes, self.residuals) if closely else self._rough_slopes
        reach = 0.25
        for _ in range(_MOST_STEPS if free and len(self.residuals(point)) else 0):
            straight, residuals, error = slopes(point, free), self.residuals(point), self.error(point)
            bounds = np.maximum(-point[free], -reach), np.minimum(1 - point[free], reach)
            step = lsq_linear(straight, -residuals, bounds, "bvls").x
            promised = error - np.sum((residuals + straight @ step) ** 2)
            if promised <= (_CLOSELY if closely else _ROUGHLY) * error / len(residuals):
                break
            moved = point.copy()
            moved[free] = (point[free] + step).clip(0, 1)
            if (gained := error - self.error(moved)) > 0:
                point = moved
            if gained < promised / 4:
                reach = float(abs(step).max()) / 2
            elif gained > promised * 3 / 4:
                reach = max(reach, 2 * float(abs(step).max()))
        return point

    def interval(self, best: Floats, axis: int, slack: float) -> tuple[float, float]:
        """A parameter's profile interval around `best`.

        It holds the values at which, with the other parameters fitted again, the error rises by no more than
        `slack`. It is widened to hold every point that was tried and fits as well as that.
        """
        if not math.isfinite(slack):
            return 0.0, 1.0
        low, high = (self._bound(best, axis, end, slack) for end in (0.0, 1.0))
        limit = self.error(best) + slack
        held = [low, high, *(point[axis] for point in self._tried if self.error(np.array(point)) <= limit)]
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
                profile[share] = self._descend(start, others)
                rises[share] = math.sqrt(max(0.0, self.error(profile[share]) - least) / slack)
            return 0.0 if abs(rises[share] - 1) < _NEAR_THE_END else rises[share] - 1

        inside, share = 0.0, 1 / max(speed, 4)
        while excess(share) < 0:
            if share == 1:
                return end
            inside, share = share, min(1.0, share / max(rises[share], 0.3))
        share = float(brentq(excess, inside, share, xtol=min(_TOLERANCE, share / 100)))
        return float(best[axis]) + room * (share if excess(share) else min(1.0, share / rises[share]))
