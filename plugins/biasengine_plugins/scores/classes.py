"""Scores of the answers that were chosen."""

import math

import numpy as np

from biasengine.plugin import Estimate, Floats, Judged, Score, hookimpl


class Accuracy(Score):
    """The share of right answers."""

    scale, span, counts = "percent", 1, True


class _ByClass(Score):
    scale, span = "percent", 1

    def marks(self, judged: Judged) -> list[Floats]:
        """The class and the answer as hashes. Of several right answers, the one given is the class."""
        actual, said = judged.classes.hashes(), judged.answers.predictions.hashes()
        exact = (hashes >> np.uint64(11) for hashes in (np.where(judged.right, said, actual), said))
        return [hashes.astype(np.float64) for hashes in exact]


class BalancedAccuracy(_ByClass):
    """The mean over the classes of recall."""

    name = "balanced-accuracy"

    def estimate(self, *marks: Floats) -> Estimate:
        actual, said = marks
        _, of_case, sizes = np.unique(actual, return_inverse=True, return_counts=True)
        right, importance = actual == said, 1 / (sizes[of_case] * len(sizes))
        recalls = np.bincount(of_case, right) / sizes
        return Estimate(math.fsum(recalls) / len(sizes), (right - recalls[of_case]) * importance, importance)


class MacroF1(_ByClass):
    """The mean over the classes of F1."""

    name = "macro-f1"

    def estimate(self, *marks: Floats) -> Estimate:
        _, places, sizes = np.unique(np.concatenate(marks), return_inverse=True, return_counts=True)
        of_case, of_answer = places.reshape(2, -1)
        right = of_case == of_answer
        f1 = 2 * np.bincount(of_case, right, len(sizes)) / sizes
        influence = (2 * right - f1[of_case]) / sizes[of_case] - f1[of_answer] / sizes[of_answer]
        return Estimate(math.fsum(f1) / len(f1), influence / len(f1), 1 / sizes[of_case])


@hookimpl
def biasengine_scores() -> list[object]:
    return [Accuracy, BalancedAccuracy, MacroF1]
