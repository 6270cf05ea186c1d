"""Features that one metric measures together, as a vector."""

from dataclasses import dataclass

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import PluginError
from biasengine.plugin.biases import State
from biasengine.plugin.metrics import Metric, Points
from biasengine.retrieval.vectors import Vectors


@dataclass(frozen=True, eq=False)
class FeatureGroup:
    """A fitted metric that gives `points`, and its features in the order of their names."""

    metric: Metric
    state: State
    features: list[str]
    columns: list[int]

    def applies(self) -> bool:
        """Whether the metric, as it was fitted, measures these features together."""
        nothing = Symbols.of([""])[np.zeros((0, len(self.features)), np.intp)]
        return self.metric.points(self.state, self.features, nothing, False) is not None

    def points(self, rows: Batch, left_out: bool = False) -> Points:
        """Where `rows` lie, checked."""
        values = Symbols(rows.codes.take(self.columns, axis=1), rows.vocabulary)
        given = self.metric.points(self.state, self.features, values, left_out)
        if given is None or np.shape(given.numbers) != values.shape or not np.all(np.greater(given.spans, 0)):
            name = type(self.metric).__name__
            raise PluginError(f"the metric {name} gave no points of rows × features with positive spans")
        return given

    def term(self, rows: Batch, weights: Floats, left_out: bool) -> Vectors:
        """This group's term in the distances of some problem `rows`. A segment adds the stored points."""
        points = self.points(rows, left_out)
        spans = np.atleast_2d(points.spans) * np.ones(len(self.columns))
        weights = weights.take(self.columns, axis=1)
        return Vectors(points.norm, points.numbers[:0], points.numbers, weights, spans)
