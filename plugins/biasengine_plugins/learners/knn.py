"""The nearest-neighbour learner."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import (
    Batch,
    Between,
    Classes,
    Count,
    Feature,
    Floats,
    Learner,
    MetricChoice,
    Neighbours,
    Problems,
    State,
    Symbols,
    Training,
    Votes,
    Weight,
    hookimpl,
)
from biasengine.retrieval import TIE, Search
from biasengine_plugins.learners._ballot import (
    EPSILON,
    Decay,
    add_up,
    at_ring_distances,
    count_up,
    only_preferred,
)
from biasengine_plugins.learners._library import Library, fit_metrics, overrides
from biasengine_plugins.learners._shelf import Query
from biasengine_plugins.learners._timbl_rules import TimblRules
from biasengine_plugins.maths.association import first_seen, tree_order
from biasengine_plugins.metrics.numeric import Numeric


class Knn(Learner):
    """Let the k nearest stored cases vote, with all that tie with them (Cardie 1996).

    A distance is the sum, over the problem case's features, of weight × the `metric`'s cost, by default 1
    for a mismatch. `metric` is one metric or a list, such as `[mvdm, numeric(age)]`. With
    `count=distances`, `k` counts different distances, as in TiMBL.

    Where some neighbours match on the feature `prefer`, only they vote; with `exact=true`, the same holds
    for those that match on every feature. `adapt=false` is the paper's rule: a class votes as it was stored.

    A `vote` is 1, or falls with the distance d: `inverse` is 1/d and `linear` runs from 1 for the nearest to
    0 for the farthest (Dudani 1976); `exponential` is exp(-`decay` × d^`power`), scaled so that the nearest
    has 1 (Shepard 1987).

    `ties=timbl` counts distances, and follows TiMBL in what ties and who wins then, so that the order of the
    stored cases matters. At k=1 identical cases then vote alone, unless `exact=false`. The features in
    `ignore` play no part at all, and `bins` is TiMBL's -B, which settles its order of numeric features.
    """

    def __init__(
        self,
        k: Count = 1,
        metric: tuple[MetricChoice, ...] = (),
        prefer: Feature | None = None,
        adapt: bool = True,
        count: Literal["cases", "distances"] = "cases",
        vote: Literal["majority", "inverse", "linear", "exponential"] = "majority",
        decay: Weight = 1.0,
        power: Weight = 1.0,
        ties: Literal["hashed", "timbl"] = "hashed",
        exact: bool | None = None,
        ignore: tuple[Feature, ...] = (),
        bins: Annotated[int, Between(2)] = 20,
    ) -> None:
        if vote != "exponential" and (decay, power) != (1, 1):
            raise ExpressionError(
                "`decay` and `power` belong to exponential votes", "Add `vote=exponential`."
            )
        if exact and prefer:
            raise ExpressionError("`exact` and `prefer` both choose who votes", "Keep one of them.")
        self.k, self.metric, self.prefer, self.adapt, self.exact = k, metric, prefer, adapt, exact
        self.ignore, self.bins, self.timbl = ignore, bins, ties == "timbl"
        self.rings = self.timbl or count == "distances"
        self.identical = self.timbl and k == 1 and not prefer if exact is None else exact
        self.decay = Decay(vote, decay, power, absolute=self.timbl)

    @property
    def leaves_out(self) -> bool:
        metrics = [choice.metric for choice in self.metric]
        return all(overrides(metric, "left_out") or not overrides(metric, "fit") for metric in metrics)

    def fit(self, training: Training) -> State:
        rows, classes = training.rows, training.classes
        if self.timbl:  # TiMBL numbers classes as they come, and its sums over them follow that
            seen = first_seen(classes.codes)
            in_order = tuple(classes.labels[label] for label in seen.argsort(kind="stable").tolist())
            metrics = fit_metrics(
                self.metric, _with_classes(training, Classes(seen[classes.codes], in_order))
            )
        else:
            metrics = fit_metrics(self.metric, training)
        state: dict[str, Any] = {"names": list(rows.names), "vocabulary": rows.vocabulary, "metrics": metrics}
        state["renumbered"] = seen if self.timbl else None
        self._choose_columns(state, rows)
        if self.timbl:
            pairs = zip(self.metric, metrics, strict=True)
            numeric = {
                c for choice, own in pairs if isinstance(choice.metric, Numeric) for c in own["columns"]
            }
            state["order"] = tree_order(rows, classes, np.sort(state["order"]), numeric, self.bins)
        library = self._library(state)
        key = self.timbl, *(choice.name for choice in self.metric), *(tuple(m["columns"]) for m in metrics)
        coordinates = training.shared(("coordinates", key), lambda: library.coordinates(rows, stored=True))
        state.update(
            main={"codes": rows.codes, "labels": classes.codes, "coordinates": coordinates}, tail=None
        )
        library.arrange(training, (key, tuple(state["preferred"].tolist())))
        return state

    def _choose_columns(self, state: State, rows: Batch) -> None:
        """Which columns count, in the order of their sum, and on which a neighbour is preferred."""
        counted = np.flatnonzero(~rows.select(*self.ignore))
        state["order"] = np.array(sorted(counted.tolist(), key=rows.names.__getitem__), np.intp)
        state["preferred"] = counted if self.identical else np.flatnonzero(rows.select(self.prefer or ""))

    def _library(self, state: State) -> Library:
        cache = state.setdefault("_cache", {})
        if "library" not in cache:
            cache["library"] = Library(state, self.metric, state["preferred"])
        library: Library = cache["library"]
        return library

    def add(self, state: State, rows: Batch, classes: Classes) -> State:
        wider = len(rows.names) > len(state["names"])
        if wider and self.timbl:
            return None
        self._library(state).add(rows, classes.codes)
        state["_cache"].pop("rules", None)
        if wider:
            self._choose_columns(state, rows)
            del state["_cache"]
        return state

    def apply(self, state: State, problems: Problems) -> Votes:
        library, (query, unmatched) = self._library(state), self._query(state, problems)
        winner = None
        if self.timbl:
            if "rules" not in state["_cache"]:
                state["_cache"]["rules"] = TimblRules(library, self.decay, self.exact, self.identical)
            poll = state["_cache"]["rules"].poll(query)
            found, votes, winner = poll.found, poll.votes, poll.winner
            row, label, amount = poll.row, poll.label, poll.amount
        else:
            running = library.contenders(problems.rows)
            if running is None or problems.want_neighbours:
                found = library.search(query)
            else:
                searched = np.flatnonzero(running)
                found = library.search(query.take(searched))
                found = replace(found, row=searched[found.row])
            if self.decay.kind != "majority":
                found = at_ring_distances(found, found.ring_starts(query.search.tolerance))
            if len(state["preferred"]):
                found = only_preferred(found, len(problems.rows))
            if unmatched is not None:
                found = replace(found, distance=found.distance + unmatched[found.row])
            votes = self.decay(found) if running is None else self.decay(found) * running[found.row]
            labels = library.labels_of(found.key) if problems.want_neighbours else found.key
            majority = self.decay.kind == "majority" and running is None
            row, label, amount = count_up(found, labels) if majority else add_up(found, labels, votes)
        if self.decay.kind != "majority" or problems.rows.answers is not None:
            row, label, amount = (column[amount > 0] for column in (row, label, amount))
        distance = np.empty(len(problems.rows))
        distance.fill(np.inf)
        np.minimum.at(distance, found.row, found.distance)
        neighbours = (
            Neighbours(found.row, found.key, found.distance, votes) if problems.want_neighbours else None
        )
        return Votes(row, label, amount, winner, distance, neighbours)

    def _query(self, state: State, problems: Problems) -> tuple[Query, Floats | None]:
        """The search, and the weight of each row's features that no stored row has."""
        rows, width, order = problems.rows, len(state["names"]), state["order"]
        weights = problems.weights if problems.weights.strides[0] else problems.weights[:1]
        total, unmatched = _sum(weights[:, order]), None
        if len(rows.names) > width:
            own = np.flatnonzero(~rows.select(*self.ignore)[width:]) + width
            unmatched = np.broadcast_to(_sum(np.sort(weights[:, own], axis=1)), len(rows))
            total = total + unmatched
        weights = weights[:, :width]
        if self.ignore:
            weights = weights * np.isin(np.arange(width), order)
        tolerance = np.maximum(TIE * total, 4 * EPSILON) if self.timbl else TIE * total
        values = Symbols(rows.codes[:, :width], rows.vocabulary)
        search = Search(
            values.codes_in(state["vocabulary"]),
            weights if len(weights) == len(rows) else np.broadcast_to(weights, values.shape),
            tolerance if len(tolerance) == len(rows) else np.repeat(tolerance, len(rows)),
            order,
            min(self.k, 2**40),
            self.rings,
            prefer=state["preferred"],
            leave_out=problems.leave_out,
            by_row=problems.want_neighbours,
        )
        library, left_out = self._library(state), problems.leave_out
        if left_out is not None:
            labels = library.labels_of(left_out)
            left_out = np.where(left_out < 0, -1, state["renumbered"][labels] if self.timbl else labels)
        return Query(search, values, library.coordinates(rows), left_out, problems.jobs), unmatched


def _sum(weights: Floats) -> Floats:
    """Each row's sum, from the left: NumPy's own order depends on how the array lies in memory."""
    return weights.cumsum(axis=1)[:, -1] if weights.shape[1] else np.zeros(len(weights))


def _with_classes(training: Training, classes: Classes) -> Training:
    return replace(
        training, classes=classes, shared=lambda key, compute: training.shared(("timbl", key), compute)
    )


@hookimpl
def biasengine_learners() -> list[object]:
    return [Knn]
