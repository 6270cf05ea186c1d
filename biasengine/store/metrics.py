"""Which metric measures which feature, and what each has learned."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.copies import as_copies, counted_once
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import PluginError
from biasengine.plugin.biases import Contributions, State
from biasengine.plugin.hooks import name_of
from biasengine.plugin.learners import Training
from biasengine.plugin.metrics import Metric, MetricChoice, Points
from biasengine.retrieval.vectors import Vectors
from biasengine.store.measures import FeatureMetric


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


def fit_metrics(
    choices: Sequence[MetricChoice], training: Training, class_order: Ints | None
) -> list[dict[str, Any]]:
    """For each choice, the `columns` that it measures and the `state` that it learned.

    A metric that names features wins over one that names none; otherwise the later wins.
    """
    rows, classes = training.rows, _renumbered(training.classes, class_order)
    owner = np.full(len(rows.names), -1)
    for place, choice in sorted(enumerate(choices), key=lambda pair: bool(pair[1].features)):
        if choice.metric.claims_features and not choice.for_derived_numbers:
            owner[rows.select(*choice.features or "*")] = place
    kept = [place for place, choice in enumerate(choices) if choice.features or choice.metric.reads_numbers]
    if choices and choices[-1].for_derived_numbers:
        owner[rows.select(*rows.numeric) & ~np.isin(owner, kept)] = len(choices) - 1
    fitted = []
    for place, choice in enumerate(choices):
        mine = owner == place if choice.metric.claims_features else rows.select(*choice.features or "*")
        if choice.metric.defines("row_coordinates"):  # or a dropped feature would count through them
            mine = mine & training.weigh(rows).any(axis=0)
        columns = np.flatnonzero(mine).tolist()
        names = tuple(sorted(rows.names[column] for column in columns))
        learn = functools.partial(_fit, choice.metric, rows, classes, names)
        key = "metric", choice.name, names, None if class_order is None else class_order.tobytes()
        fitted.append({"columns": columns, "state": training.shared(key, learn) if columns else None})
    return fitted


def _fit(metric: Metric, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
    if classes.weights is not None and metric.defines("fit") and not metric.uses_case_weights:
        if metric.defines("row_coordinates"):
            classes = counted_once(classes, name_of(type(metric)), "it places each stored case apart")
        else:
            rows, classes, _ = as_copies(rows, classes, name_of(type(metric)))
    return metric.fit(rows, classes, features)


def _renumbered(classes: Classes, order: Ints | None) -> Classes:
    if order is None:
        return classes
    labels = tuple(classes.labels[label] for label in order.argsort(kind="stable").tolist())
    return replace(classes, codes=order[classes.codes], labels=labels)


class FittedMetrics:
    """The metrics of a plan together with what `fit_metrics` gave.

    With `singly`, a metric that can measure its features one by one does so, in the order that is asked for.
    """

    def __init__(
        self,
        choices: Sequence[MetricChoice],
        fitted: Sequence[dict[str, Any]],
        names: Sequence[str],
        singly: bool,
    ) -> None:
        # A model file from before formulas has nothing for the last choice, which is for derived numbers.
        self._used = [(choice, own) for choice, own in zip(choices, fitted, strict=False) if own["columns"]]
        self.by_column: dict[int, FeatureMetric] = {}
        self.groups: list[FeatureGroup] = []
        for choice, own in self._used:
            metric, columns = choice.metric, sorted(own["columns"], key=names.__getitem__)
            group = FeatureGroup(metric, own["state"], [names[column] for column in columns], columns)
            if not (singly and metric.defines("coordinates")) and group.applies():
                self.groups.append(group)
            elif metric.claims_features:
                self.by_column |= {c: FeatureMetric(metric, own["state"], names[c]) for c in own["columns"]}
        self.grouped = [column for group in self.groups for column in group.columns]

    def __bool__(self) -> bool:
        return bool(self._used)

    def points(self, rows: Batch) -> dict[str, Floats]:
        """Where `rows` lie in each group, under the key that the store has for it."""
        return {f"points {place}": group.points(rows).numbers for place, group in enumerate(self.groups)}

    def coordinates(self, rows: Batch, stored: bool = False) -> Floats:
        """The coordinates that the metrics give to whole rows."""
        parts = [np.empty((len(rows), 0))]
        for choice, own in self._used:
            if (given := choice.metric.row_coordinates(own["state"], rows, stored)) is not None:
                parts.append(np.asarray(given, np.float64))
                if parts[-1].ndim != 2 or len(parts[-1]) != len(rows) or not np.isfinite(parts[-1]).all():
                    name = type(choice.metric).__name__
                    raise PluginError(
                        f"the metric {name} gave rows no finite coordinates of rows × dimensions"
                    )
        return np.hstack(parts) if len(parts) > 1 else parts[0]

    def contenders(self, rows: Batch) -> Bools | None:
        """The candidate rows that no metric rules out; None for all."""
        if rows.answers is None:
            return None
        said = [choice.metric.contenders(own["state"], rows) for choice, own in self._used]
        masks = [mask for mask in said if mask is not None]
        return np.logical_and.reduce(masks) if masks else None

    def contributions(self, rows: Batch) -> list[Contributions] | None:
        """Those of the first metric that has a linear model."""
        given = (choice.metric.contributions(own["state"], rows) for choice, own in self._used)
        return next(filter(None, given), None)
