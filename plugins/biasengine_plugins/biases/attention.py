"""Learned attention."""

import itertools
from collections.abc import Mapping

import numpy as np

from biasengine.plugin import (
    Batch,
    Classes,
    Count,
    Feature,
    InputError,
    Metric,
    MetricChoice,
    Proposal,
    State,
    Symbols,
    hookimpl,
    without_notices,
)
from biasengine_plugins.metrics.overlap import Overlap

_MOST_FEATURES = 1000
_MOST_VALUES, _FEWEST_EXCEPTIONS = 100, 5


class Attention:
    """Weigh the features so that the stored cases best predict each other's classes.

    These are the attention weights of the context model (Nosofsky 1986), for votes of exp(-distance), as in
    `-> knn(k=50, vote=exponential)`. They are fitted on up to 4,000 stored cases, each left out in turn with
    its group, and on at most 1,000 features. If the learner has a `metric`, give the same one here.

    With `by`, the cases that share a value of that feature, such as a `letter`, are each other's nearest. Its
    100 values with the most cases outside their commonest class get weights of their own.

    Under `inflect`, with no `metric`, up to 600 words predict each other's endings, and tags are weighed
    too. Segments that always lie more than `reach` from the word's end get 0.
    """

    uses_case_weights = True

    def __init__(
        self, reach: Count = 4, metric: tuple[MetricChoice, ...] = (), by: Feature | None = None
    ) -> None:
        self.reach, self.metrics, self.by = reach, metric, by

    def fit(self, cases: Batch, classes: Classes) -> State:
        weights = self._learn(cases, classes)
        if (by := self.by) is None:
            return weights
        column, others = cases.column(by), [name for name in cases.names if name != by]

        def apart(own: dict[str, float]) -> dict[str, float]:
            return own | {by: round(weights.get(by, 0) + sum(own.get(name, 0) for name in others), 3)}

        own_weights = {}
        for value in _doubtful_values(column, classes):
            within = np.asarray(column == value)
            own = self._learn(cases.take(within).with_columns(others), classes.take(within).tidied(), weights)
            own_weights[value] = apart(own)
        return {"all": apart(weights), "by": own_weights}

    def _learn(
        self, cases: Batch, classes: Classes, start: Mapping[str, float] | None = None
    ) -> dict[str, float]:
        from biasengine_plugins.attention.sample import Sample
        from biasengine_plugins.attention.terms import feature_term
        from biasengine_plugins.attention.weights import learn_weights
        from biasengine_plugins.words.attention import ending_weights
        from biasengine_plugins.words.edits import are_edits

        if cases.of_words and not self.metrics and are_edits(classes):
            return ending_weights(cases, classes, self.reach)
        metrics, sample = self._metrics(cases), Sample.of(cases, classes)
        if not metrics or not np.ptp(sample.units):
            return dict.fromkeys(metrics, 1.0)
        with without_notices():  # the learner's own metrics give them
            terms = [feature_term(sample, metric, name) for name, metric in metrics.items()]
            first = None if start is None else np.array([start.get(name, 0) for name in metrics])
            return dict(zip(metrics, learn_weights(sample, terms, first).round(3).tolist(), strict=True))

    def _metrics(self, cases: Batch) -> dict[str, Metric]:
        """Each feature's metric, as `knn` assigns them."""
        if len(cases.names) > _MOST_FEATURES:
            message = f"`attention` takes at most {_MOST_FEATURES:,} features, not {len(cases.names):,}"
            raise InputError(message, "Use `gain_ratio`, or the plan `auto`.")
        metrics: dict[str, Metric] = dict.fromkeys(sorted(cases.names), Overlap())
        for choice in sorted(self.metrics, key=lambda choice: bool(choice.features)):
            claimed = cases.select(*choice.features or "*") & choice.metric.claims_features
            metrics |= dict.fromkeys(itertools.compress(cases.names, claimed), choice.metric)
        return metrics

    def apply(self, state: State, cases: Batch) -> Proposal:
        if self.by is None:
            return Proposal([state.get(name, 0.0) for name in cases.names])
        values, places = cases.column(self.by).distinct()
        own = (state["by"].get(value, state["all"]) for value in values)
        return Proposal(
            np.array([[weights.get(name, 0.0) for name in cases.names] for weights in own])[places]
        )


def _doubtful_values(column: Symbols, classes: Classes) -> list[str]:
    """The values whose cases have enough exceptions to their commonest class to learn weights from."""
    values, places = column.distinct()
    cells, counts = np.unique(places * np.int64(len(classes.labels)) + classes.codes, return_counts=True)
    commonest = np.zeros(len(values), int)
    np.maximum.at(commonest, cells // len(classes.labels), counts)
    exceptions = np.bincount(places) - commonest
    ranked = np.argsort(-exceptions, kind="stable")[:_MOST_VALUES]
    return [values[value] for value in ranked.tolist() if exceptions[value] >= _FEWEST_EXCEPTIONS]


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [Attention]
