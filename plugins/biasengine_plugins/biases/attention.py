"""Learned attention."""

import itertools

import numpy as np

from biasengine.plugin import (
    Batch,
    Classes,
    Count,
    InputError,
    Metric,
    MetricChoice,
    Proposal,
    State,
    hookimpl,
    without_notices,
)
from biasengine_plugins.metrics.overlap import Overlap

_MOST_FEATURES = 1000


class Attention:
    """Weigh the features so that the stored cases best predict each other's classes.

    These are the attention weights of the context model (Nosofsky 1986), for votes of exp(-distance), as in
    `-> knn(k=50, vote=exponential)`. They are fitted on up to 4,000 stored cases, each left out in turn with
    its group, and on at most 1,000 features. If the learner has a `metric`, give the same one here.

    Under `inflect`, with no `metric`, up to 600 words predict each other's endings, and tags are weighed
    too. Segments that always lie more than `reach` from the word's end get 0.
    """

    uses_case_weights = True

    def __init__(self, reach: Count = 4, metric: tuple[MetricChoice, ...] = ()) -> None:
        self.reach, self.metrics = reach, metric

    def fit(self, cases: Batch, classes: Classes) -> State:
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
            return dict(zip(metrics, learn_weights(sample, terms).round(3).tolist(), strict=True))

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
        return Proposal([state.get(name, 0.0) for name in cases.names])


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [Attention]
