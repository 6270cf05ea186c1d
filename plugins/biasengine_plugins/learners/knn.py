"""The nearest-neighbour learner."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import (
    ALL,
    Batch,
    Between,
    Classes,
    Contributions,
    Count,
    Feature,
    Floats,
    Ints,
    Learner,
    MetricChoice,
    Neighbours,
    Problems,
    SearchSettings,
    State,
    Training,
    VoteRule,
    Votes,
    Weight,
    hookimpl,
)
from biasengine.store import NeighbourSearch, RowStore
from biasengine_plugins.maths.numbers import report_measurements
from biasengine_plugins.metrics.numeric import Numeric
from biasengine_plugins.timbl.votes.timbl import Timbl
from biasengine_plugins.votes.falling import Exponential
from biasengine_plugins.votes.majority import Majority

_PAIRS_AT_ONCE = 1 << 21
_MANY = 2000
_MAJORITY = Majority()
_FOR_DERIVED_NUMBERS = MetricChoice("biasengine.numeric", Numeric(), for_derived_numbers=True)


class Knn(Learner):
    """Let the k nearest stored cases vote, with all that tie with them (Cardie 1996).

    A distance is the sum, over the problem case's features, of weight × the `metric`'s cost, by default 1
    for a mismatch. `metric` is one metric or a list, such as `[mvdm, numeric(age)]`. With
    `count=distances`, `k` counts different distances, as in TiMBL. With `k=all`, every stored case votes.
    A case counts towards `k` as its weight, rounded up.

    Where some neighbours match on the feature `prefer`, only they vote; with `exact=true`, the same holds
    for those that match on every feature. `adapt=false` is the paper's rule: a class votes as it was stored.

    `like` and `unlike` each name a feature or a carried column, such as the speaker. Only the stored cases
    that share, or do not share, the problem case's value there are searched. Nil is shared with no case.

    `vote` is a vote rule; `decay` and `power` are those of the rule `exponential`. `ties=timbl` puts the rule
    inside the rule `timbl`, and gives it `bins`. The features in `ignore` play no part at all.
    """

    uses_case_weights = True

    def __init__(
        self,
        k: Count | Literal["all"] = 1,
        metric: tuple[MetricChoice, ...] = (),
        prefer: Feature | None = None,
        adapt: bool = True,
        count: Literal["cases", "distances"] = "cases",
        vote: VoteRule = _MAJORITY,
        decay: Weight = 1.0,
        power: Weight = 1.0,
        ties: Literal["hashed", "timbl"] = "hashed",
        exact: bool | None = None,
        ignore: tuple[Feature, ...] = (),
        bins: Annotated[int, Between(2)] = 20,
        like: str | None = None,
        unlike: str | None = None,
    ) -> None:
        if (decay, power) != (1, 1):
            if not isinstance(vote, Exponential):
                raise ExpressionError(
                    "`decay` and `power` belong to exponential votes", "Add `vote=exponential`."
                )
            vote = replace(vote, decay=decay, power=power)
        if exact and prefer:
            raise ExpressionError("`exact` and `prefer` both choose who votes", "Keep one of them.")
        self.adapt, self.rule = adapt, Timbl(vote, bins) if ties == "timbl" else vote
        most, rings = ALL if k == "all" else min(k, ALL), count == "distances"
        metrics = *metric, _FOR_DERIVED_NUMBERS
        asked = SearchSettings(most, rings, metrics, prefer, exact, ignore, prefer_identical=bool(exact))
        self.settings = self.rule.settings(replace(asked, like=like, unlike=unlike))

    @property
    def leaves_out(self) -> bool:
        metrics = [choice.metric for choice in self.settings.metrics]
        return all(
            metric.defines("left_out") or metric.defines("points") or not metric.defines("fit")
            for metric in metrics
        )

    def fit(self, training: Training) -> State:
        store = RowStore.fit(training, self.settings, self.rule)
        pairs = zip(self.settings.metrics, store.metrics, strict=True)
        numeric = [
            column for choice, own in pairs if choice.metric.reads_numbers for column in own["columns"]
        ]
        report_measurements(training, np.setdiff1d(store.order, numeric))
        return store

    def add(self, state: RowStore, rows: Batch, classes: Classes) -> State:
        if len(rows.names) > len(state.names) and state.class_order is not None:
            return None  # a rule that orders things must order the new features too
        state.using(self.settings.metrics).add(rows, classes, self.settings)
        return state

    def remove(self, state: RowStore, rows: Ints) -> State:
        state.remove(rows)
        return state

    def reweigh(self, state: RowStore, weights: Floats) -> State:
        state.reweigh(weights)
        return state

    def apply(self, state: RowStore, problems: Problems) -> Votes:
        count, wanted = len(problems.rows), min(self.settings.k, len(state))
        step = count if wanted < _MANY else max(1, _PAIRS_AT_ONCE // wanted)
        if count > step:  # or all their neighbours would be in memory at once
            parts = (problems.take(np.arange(count)[first : first + step]) for first in range(0, count, step))
            return Votes.concatenate([(len(part.rows), self.apply(state, part)) for part in parts])
        return self.rule.decide(NeighbourSearch(state.using(self.settings.metrics), self.settings, problems))

    def nearest(self, state: RowStore, problems: Problems, count: int | None) -> Neighbours:
        search = NeighbourSearch(state.using(self.settings.metrics), self.settings, problems)
        return search.nearest(count or self.settings.k)

    def contributions(self, state: RowStore, rows: Batch) -> list[Contributions] | None:
        return state.using(self.settings.metrics).measuring.contributions(rows)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Knn]
