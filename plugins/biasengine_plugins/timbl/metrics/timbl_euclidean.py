"""What TiMBL calls the Euclidean distance."""

import numpy as np

from biasengine.plugin import Floats, hookimpl
from biasengine_plugins.metrics.numeric import Numeric


class TimblEuclidean(Numeric):
    """√|a² - b²| over the range of the stored numbers, for each feature by itself, as TiMBL's -mE has it.

    That is not the straight-line distance, which is `euclidean`. Other values cost 1, as under `numeric`.
    """

    def between(self, problem: Floats, stored: Floats) -> Floats:
        return np.sqrt(np.abs(problem * problem - (stored * stored).T))


@hookimpl
def biasengine_metrics() -> list[object]:
    return [TimblEuclidean]
