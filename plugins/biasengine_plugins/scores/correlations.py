"""Scores of how well the items' scores agree with people's ratings."""

import math

import numpy as np

from biasengine.plugin import Floats, Score, hookimpl, standardised


class Pearson(Score):
    """Pearson's r of scores and ratings. There is none if either does not vary."""

    judges, scale = "ratings", "correlation"

    def estimate(self, *marks: Floats) -> float:
        first, second = map(self._scaled, marks)
        return float(np.clip(np.mean(first * second), -1, 1)) if first.any() and second.any() else math.nan

    def residuals(self, *marks: Floats) -> Floats:
        """What the best rising line through the scores leaves of the ratings."""
        scores, ratings = map(self._scaled, marks)
        return ratings - max(0.0, float(np.mean(scores * ratings))) * scores

    def _scaled(self, values: Floats) -> Floats:
        return standardised(values)


class Spearman(Pearson):
    """Spearman's rho: Pearson's r of the ranks, with tied values at their mean rank."""

    def _scaled(self, values: Floats) -> Floats:
        # `scipy.stats.rankdata` gives the same, but takes longer to import than a wug test does to run.
        ordered = np.sort(values)
        return standardised(
            (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
        )


@hookimpl
def biasengine_scores() -> list[object]:
    return [Pearson, Spearman]
