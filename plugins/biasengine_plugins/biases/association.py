"""Weights by how much a feature says about the class."""

from typing import Annotated, ClassVar

import numpy as np

from biasengine.plugin import Batch, Between, Classes, Feature, Floats, Ints, Proposal, State, hookimpl
from biasengine_plugins.maths.association import Counts, first_seen, ranks

_RECOUNTED_CELLS = 10_000_000


class Association:
    """A weight bias that gives each feature one of the statistics of `Counts`."""

    name: ClassVar[str]
    uses_case_weights = True

    def __init__(
        self,
        numeric: Annotated[tuple[Feature, ...], "These, and derived numbers, are cut into bins."] = (),
        bins: Annotated[int, Between(2), "How many runs of equally many different numbers to cut."] = 20,
        timbl: Annotated[bool, "Add in TiMBL's order, which changes at most the last digits."] = False,
    ) -> None:
        self.numeric, self.bins, self.timbl = numeric, bins, timbl

    def _ranked(self, cases: Batch, column: int) -> tuple[Ints, bool]:
        numeric = bool(cases.select(*self.numeric, *cases.numeric)[column])
        return ranks(cases.values[:, column], numeric, self.timbl), numeric

    def _labels(self, classes: Classes) -> Ints:
        return first_seen(classes.codes)[classes.codes] if self.timbl else classes.codes

    def _weight(self, counts: Counts, numeric: bool) -> float:
        weight: float = getattr(counts.binned(self.bins) if numeric else counts, self.name)()
        # Rounding must not give a weight to a feature that says nothing.
        return weight if self.timbl or weight > 1e-13 else 0.0

    def fit(self, cases: Batch, classes: Classes) -> State:
        labels, weights = self._labels(classes), {}
        for column, name in enumerate(cases.names):
            values, numeric = self._ranked(cases, column)
            weights[name] = self._weight(Counts.of(values, labels, classes.weights), numeric)
        return {"weights": weights}

    def apply(self, state: State, cases: Batch) -> Proposal:
        return Proposal([state["weights"].get(name, 0.0) for name in cases.names])

    def apply_left_out(self, cases: Batch, classes: Classes) -> Proposal:
        """For each training case, the weights that all the others give."""
        labels, weights = self._labels(classes), np.empty(cases.shape)
        size = int(labels.max()) + 1
        for column in range(len(cases.names)):
            values, numeric = self._ranked(cases, column)
            counts = Counts.of(values, labels)
            cells = (counts.value * size + counts.label).searchsorted(values.astype(np.int64) * size + labels)
            weights[:, column] = self._each_left_out(counts, numeric)[cells]
        return Proposal(weights)

    def _each_left_out(self, counts: Counts, numeric: bool) -> Floats:
        cells = len(counts.count)
        numeric = numeric and len(counts.by_value) > self.bins
        if counts.total < 3 or (self.timbl and cells**2 <= _RECOUNTED_CELLS):  # the same to the last bit
            return np.array([self._weight(counts.without(cell), numeric) for cell in range(cells)])
        if not numeric:
            return counts.each_left_out(self.name)
        # A value that goes moves the edges of the bins; but alike for all values between two edges.
        size, longer = divmod(len(counts.by_value) - 1, self.bins)
        edges = np.arange(1, self.bins) * size + np.minimum(np.arange(1, self.bins), longer)
        alone = counts.by_value[counts.value] == 1
        layouts = np.where(alone, edges.searchsorted(counts.value), -1)
        weights, labels = np.empty(cells), len(counts.by_label)
        for layout in np.unique(layouts).tolist():
            if layout < 0:
                size, longer = divmod(len(counts.by_value), self.bins)
                cuts = np.arange(1, self.bins) * size + np.minimum(np.arange(1, self.bins), longer)
            else:
                cuts = edges + (np.arange(len(edges)) >= layout)
            runs, mine = cuts.searchsorted(counts.value, "right"), layouts == layout
            binned = Counts.of(runs, counts.label, counts.count)
            at = (binned.value * labels + binned.label).searchsorted((runs * labels + counts.label)[mine])
            weights[mine] = binned.each_left_out(self.name)[at]
        return weights


class InfoGain(Association):
    """Weigh each feature by how much it says about the class (Daelemans and van den Bosch 1992).

    That is H(class) - H(class | value), in bits. It favours features with many values.
    """

    name = "info_gain"


class GainRatio(Association):
    """Weigh each feature by its information gain over the entropy of its values (Quinlan 1993).

    This is TiMBL's default, and a good first choice for a table.
    """

    name = "gain_ratio"


class ChiSquare(Association):
    """Weigh each feature by the χ² of its values against the classes (White and Liu 1994).

    That is Σ (observed - expected)² / expected, over all pairs of a value and a class.
    """

    name = "chi_square"


class SharedVariance(Association):
    """Weigh each feature by its χ², scaled to lie between 0 and 1 (Cramér's V, squared).

    That is χ² / (cases × (the fewer of its values and the classes - 1)).
    """

    name = "shared_variance"


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [InfoGain, GainRatio, ChiSquare, SharedVariance]
