"""Store only the cases that the earlier ones get wrong."""

from dataclasses import replace
from typing import Literal

import numpy as np

from biasengine.plugin import Count, Floats, Ints, Learner, Problems, State, Training, Votes, hookimpl
from biasengine.store import RowStore
from biasengine_plugins.learners.knn import Knn
from biasengine_plugins.timbl.learners.trees import knn_only
from biasengine_plugins.timbl.rings import TrainingOrder
from biasengine_plugins.timbl.trie import counts_as_seen
from biasengine_plugins.timbl.votes.timbl import Timbl

_KNN = Knn()


class Ib2(Learner):
    """Store the first `bootstrap` cases, and then only those that `learner` gets wrong (Aha et al. 1991).

    So the order of the cases matters. `learner` is a `knn`, as in `ib2(100, knn(k=3))`; its metrics learn
    from all the cases. With `ties=timbl` they then learn again, as in TiMBL, with the added cases counted
    twice; and `reweigh` names a weighting that is learned in that way and replaces the plan's.
    """

    uses_case_weights = True

    def __init__(
        self,
        bootstrap: Count = 1,
        learner: Learner = _KNN,
        reweigh: Literal["gain_ratio", "info_gain", "chi_square", "shared_variance"] | None = None,
    ) -> None:
        self.bootstrap = bootstrap
        self.knn = knn_only(learner)
        self.adapt = learner.adapt
        self.statistic = reweigh

    def fit(self, training: Training) -> State:
        every = np.arange(len(training.rows))
        store = self._store(training, every[: self.bootstrap])
        added = self._mistakes(store, training)
        kept, counted = np.append(every[: self.bootstrap], added), training
        if isinstance(self.knn.rule, Timbl):
            rows = training.rows.take(np.append(every, added))
            classes = training.classes.take(np.append(every, added))
            counted = replace(training, rows=rows, classes=classes, shared=lambda key, compute: compute())
            order, store = store.order, self._store(counted, kept)
            store.order = order
        weights = self._weights(counted, store) if self.statistic else None
        return {"store": store, "kept": kept, "totals": counted.classes.totals(), "weights": weights}

    def _store(self, training: Training, kept: Ints) -> RowStore:
        """A store that has learned from all of `training`, and holds only the rows `kept`."""
        store: RowStore = self.knn.fit(training)
        store.remove(np.delete(np.arange(len(training.rows)), kept))
        store.compact()
        return store

    def _mistakes(self, store: RowStore, training: Training) -> Ints:
        """Add each row after the bootstrap to `store` if it is answered wrongly, and give those rows."""
        rows, classes = training.rows, training.classes
        totals, added, first, step = classes.totals(), [], self.bootstrap, 4
        while first < len(rows):
            some = rows.take(slice(first, first + step))
            problems = Problems(some, training.weigh(some), want_votes=False, labels=classes.labels)
            winners = _winners(self._votes(store, totals, problems), len(some))
            wrong = winners != classes.codes[first : first + step]
            if not wrong.any():
                first, step = first + step, 2 * step
                continue
            row = first + int(wrong.argmax())  # the answers after it were given without it
            case = classes.take(slice(row, row + 1))
            store.add(rows.take(slice(row, row + 1)), case, self.knn.settings)
            totals[case.codes] += case.weights_or_ones()
            added.append(row)
            first, step = row + 1, max(4, step // 2)
        return np.array(added, np.int64)

    def _votes(self, store: RowStore, totals: Floats, problems: Problems) -> Votes:
        if store.class_order is not None:  # ties go by all the training cases, not just the stored ones
            TrainingOrder(store, totals, store.class_order).put()
        return self.knn.apply(store, problems)

    def _weights(self, training: Training, store: RowStore) -> Floats:
        rule, metrics = self.knn.rule, store.measuring.by_column
        bins, weights = rule.bins if isinstance(rule, Timbl) else 20, np.zeros(len(store.names))
        for column in store.order.tolist():
            numeric = column in metrics and metrics[column].metric.reads_numbers
            values = training.rows.values[:, column]
            counts, _ = counts_as_seen(values, training.classes, bins if numeric else None)
            weights[column] = getattr(counts, self.statistic or "")()
        return weights

    def apply(self, state: State, problems: Problems) -> Votes:
        if (weights := state["weights"]) is not None:
            weights = np.pad(weights, (0, problems.weights.shape[1] - len(weights)))
            problems = replace(problems, weights=np.broadcast_to(weights, problems.weights.shape))
        votes = self._votes(state["store"], state["totals"], problems)
        found = votes.neighbours
        return replace(votes, neighbours=found and replace(found, stored=state["kept"][found.stored]))


def _winners(votes: Votes, rows: int) -> Ints:
    """Each row's winning label; -1 where there is a tie that the learner leaves open."""
    if votes.winner is not None:
        return votes.winner
    most, winners = np.zeros(rows), np.full(rows, -1)
    np.maximum.at(most, votes.row, votes.amount)
    leading = votes.amount >= most[votes.row] * (1 - 1e-9)
    winners[votes.row[leading]] = votes.label[leading]
    return np.where(np.bincount(votes.row[leading], minlength=rows) == 1, winners, -1)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Ib2]
