"""Value difference by the information that tells two values' classes apart."""

import numpy as np

from biasengine.plugin import Floats, hookimpl
from biasengine_plugins.metrics.jeffrey import Jeffrey


class JensenShannon(Jeffrey):
    """The Jensen-Shannon divergence between P(class | a) and P(class | b), from 0 to 1 (Lin 1991).

    That is ½ (Σ p log₂(p/m) + Σ q log₂(q/m)), where m is the mean of p and q. A value that was stored fewer
    than `least` times, or never, costs 1 against any other.
    """

    def term(self, p: Floats, q: Floats) -> Floats:
        terms: Floats = p * np.log2(2 * p / (p + q))
        return terms


@hookimpl
def biasengine_metrics() -> list[object]:
    return [JensenShannon]
