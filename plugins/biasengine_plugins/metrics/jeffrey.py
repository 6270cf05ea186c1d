"""Value difference that makes more of a class that one value has and the other nearly lacks."""

import numpy as np

from biasengine.plugin import Floats, hookimpl
from biasengine_plugins.metrics.mvdm import Mvdm


class Jeffrey(Mvdm):
    """Jeffrey's divergence between P(class | a) and P(class | b), as TiMBL 6.5 has it.

    That is ½ (Σ p log₂(p/q) + Σ q log₂(q/p)), where a class seen with only one of the values adds its plain
    probability. A value that was stored fewer than `least` times, or never, costs 1 against any other.
    """

    def between(self, problem: Floats, stored: Floats) -> Floats:
        divergence = (_one_way(2 * problem, 2 * stored) + _one_way(2 * stored, 2 * problem).T) / 2
        return np.maximum(divergence, 0)


def _one_way(left: Floats, right: Floats) -> Floats:
    total = np.zeros((len(left), len(right)))
    for all_p, q in zip(left.T, right.T, strict=True):
        rows, both = np.flatnonzero(all_p), np.flatnonzero(q)
        p = all_p[rows, None]
        terms = np.repeat(p, len(q), axis=1)
        terms[:, both] = p * np.log2(p / q[both])
        total[rows] += terms
    return total


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Jeffrey]
