"""Fitting any function of some parameters to people's responses."""

import math
from collections.abc import Callable

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.scores import loss_of, value_of
from biasengine.plugin.scores import LEAST_PROBABILITY, Score
from biasengine.searching.parameters import Regression, close_slopes
from biasengine.searching.uncertainty import Linearised, slacks


class ResponseFit(Regression):
    """The `objective` on some `responses`, where `scores` gives every item's score at a point."""

    def __init__(self, scores: Callable[[Floats], Floats], responses: Responses, objective: Score) -> None:
        self._scores, self._responses, self._objective = scores, responses, objective
        super().__init__(
            lambda point: loss_of(objective, value_of(objective, self._marks(point))),
            lambda point: self._residuals_of(self._marks(point)),
        )

    def _marks(self, point: Floats) -> Floats:
        return self._responses.marks_for(self._objective, self._scores(point))[self._responses.sizes > 0]

    def _residuals_of(self, marks: Floats) -> Floats:
        with self._objective.offer.guard():
            found = self._objective.residuals(*marks.T)
        return np.zeros(0) if found is None else found

    def intervals(self, best: Floats) -> list[tuple[float, float]]:
        """Each parameter's own 95% interval around the `best` point. It allows for items and people."""
        known = len(best) and len(self.residuals(best))
        room = slacks(self._linearised(best), self._responses) if known else [math.inf] * len(best)
        return [self.interval(best, axis, slack) for axis, slack in enumerate(room)]

    def _linearised(self, best: Floats) -> Linearised:
        marks, axes = self._marks(best), list(range(len(best)))
        scores = marks[:, 0]
        if self._objective.judges == "choices":  # Pearson's residuals have the variance 1
            scale = np.sqrt(marks[:, 2] / scores.clip(min=LEAST_PROBABILITY)) * (scores > LEAST_PROBABILITY)
            slopes = close_slopes(lambda point: self._marks(point)[:, 0], best, axes)
            return Linearised(lambda seen: scale * (seen - scores), -scale[:, None] * slopes, 1, math.inf)
        freedom = len(marks) - len(axes) - 2 * (self._objective.scale == "correlation")
        return Linearised(
            lambda seen: self._residuals_of(np.column_stack([scores, seen])),
            close_slopes(self.residuals, best, axes),
            self.error(best) / max(1, freedom),
            freedom,
        )
