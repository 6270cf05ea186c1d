"""Scores of estimated numbers, for `--regress`; and of the predicted shares of people's choices."""

import math

import numpy as np

from biasengine.plugin import Estimate, Floats, InputError, Judged, Score, hookimpl


class _OfNumbers(Score):
    def marks(self, judged: Judged) -> list[Floats]:
        """The number and its estimate."""
        said = judged.answers.predictions.numbers()
        if np.isnan(said).any():
            word = judged.answers.predictions[int(np.isnan(said).argmax())]
            raise InputError(f"the answer `{word}` is no number", "Use a learner that can estimate numbers.")
        return [judged.classes.numbers(), said]


class Rmse(_OfNumbers):
    """The root of the mean squared error."""

    judges, scale, lower_is_better = ("numbers", "proportions"), "from zero up", True

    def residuals(self, *marks: Floats) -> Floats:
        return marks[1] - marks[0]

    def estimate(self, *marks: Floats) -> Estimate:
        mean = Estimate.of_mean((marks[0] - marks[1]) ** 2)
        return Estimate(root := math.sqrt(mean.value), mean.influence / (2 * root or 1), mean.importance)


class R2(_OfNumbers):
    """R², the share of the numbers' variance that the estimates explain."""

    judges, scale = "numbers", "up to one"

    def estimate(self, *marks: Floats) -> Estimate:
        actual, said = marks
        errors, deviations = (actual - said) ** 2, (actual - math.fsum(actual) / len(actual)) ** 2
        if not np.ptp(actual):
            return Estimate.of_mean(np.full(len(actual), float(not errors.any())))
        unexplained = Estimate.of_ratio(errors, deviations)
        return Estimate(1 - unexplained.value, -unexplained.influence, np.ones(len(actual)))


@hookimpl
def biasengine_scores() -> list[object]:
    return [Rmse, R2]
