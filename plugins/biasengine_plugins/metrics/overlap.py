"""The plainest metric."""

from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Coordinates, Metric, State, hookimpl


class Overlap(Metric):
    """Any two different values cost 1. This is the default."""

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        return Coordinates(np.empty((len(values), 0)), offset=1)


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Overlap]
