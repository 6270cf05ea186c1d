"""TiMBL's hybrids of a decision tree and nearest neighbours."""

from dataclasses import replace

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import (
    Bools,
    Count,
    Feature,
    Ints,
    Learner,
    Neighbours,
    Problems,
    SearchSettings,
    State,
    Training,
    Votes,
    hookimpl,
    unbroadcast,
)
from biasengine.retrieval import Found, Search
from biasengine.store import NeighbourSearch, Query
from biasengine_plugins.learners.knn import Knn
from biasengine_plugins.timbl.further import first_k, kth_distances, search_further
from biasengine_plugins.timbl.learners.igtree import heaviest_first, stored_trie, votes_at
from biasengine_plugins.timbl.trie import Trie, commonest_first
from biasengine_plugins.timbl.votes.timbl import Timbl

_KNN = Knn()
_ROWS_AT_ONCE = 2048


class Tribl2(Learner):
    """Match the features one by one as `igtree` does; at the first mismatch, let `learner` choose among the
    stored cases that matched so far (Daelemans et al. 1997).

    `learner` is a `knn`, as in `tribl2(knn(k=3, metric=mvdm))`, and its `ties` and `ignore` hold for the tree
    too. `order` is that of `igtree`.
    """

    uses_case_weights = True

    def __init__(self, learner: Learner = _KNN, order: tuple[Feature, ...] = ()) -> None:
        self.knn, self.order, self.adapt = knn_only(learner), order, learner.adapt
        self.timbl = isinstance(self.knn.rule, Timbl)

    def fit(self, training: Training) -> State:
        rows, classes = training.rows, training.classes
        order = heaviest_first(training, self.order, self.knn.settings.ignore, self.timbl)
        rank = commonest_first(classes.codes, classes.weights) if self.timbl else None
        store = self.knn.fit(training)
        if self.timbl:
            store.order = np.array(order, np.intp)
        trie = Trie.grow(rows.codes, order, classes.codes, classes.weights, rank)
        return {**trie.arrays(), "order": order, "store": store}

    def apply(self, state: State, problems: Problems) -> Votes:
        codes = problems.rows.values.codes_in(state["store"].vocabulary)
        node, depth = stored_trie(state).descend(codes, state["order"])
        alike = (np.flatnonzero(depth == level) for level in np.unique(depth).tolist())
        groups = [some for rows in alike for some in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE)]
        parts = [
            (len(rows), self._votes(state, problems.take(rows), node[rows], depth[rows[0]]))
            for rows in groups
        ]
        return _in_order(Votes.concatenate(parts), np.concatenate(groups))

    def _votes(self, state: State, problems: Problems, node: Ints, depth: int) -> Votes:
        """For problem rows that all leave the tree at one depth, at these nodes."""
        exact = self.timbl and depth == len(state["order"])
        settings = (
            replace(self.knn.settings, exact=True, prefer_identical=True) if exact else self.knn.settings
        )
        return self.knn.rule.decide(_SubtreeSearch(state, settings, problems, depth))


class Tribl(Tribl2):
    """Match the first `depth` features as `igtree` does, and let `learner` choose among the stored cases that
    match them all (Daelemans et al. 1997). After a mismatch, those that matched so far all vote.

    `learner` and `order` are those of `tribl2`.
    """

    def __init__(self, depth: Count = 1, learner: Learner = _KNN, order: tuple[Feature, ...] = ()) -> None:
        super().__init__(learner, order)
        self.depth = depth

    def _votes(self, state: State, problems: Problems, node: Ints, depth: int) -> Votes:
        if depth >= min(self.depth, len(state["order"])):
            return self.knn.rule.decide(_SubtreeSearch(state, self.knn.settings, problems, self.depth))
        votes = votes_at(
            stored_trie(state), state["order"], problems, node, np.full(len(node), depth), self.timbl
        )
        nobody = Neighbours(node[:0], node[:0], np.zeros(0), np.zeros(0))
        return replace(votes, neighbours=nobody if problems.want_neighbours else None)


def knn_only(learner: Learner) -> Knn:
    """`learner`, which must be a `knn`."""
    if not isinstance(learner, Knn):
        raise ExpressionError(
            "the learner inside this one must be `knn`", "Write it as: knn(k=3, metric=mvdm)"
        )
    return learner


class _SubtreeSearch(NeighbourSearch):
    """Finds only the stored rows that match a problem row on the first `depth` features of the tree."""

    def __init__(self, state: State, settings: SearchSettings, problems: Problems, depth: int) -> None:
        super().__init__(state["store"].using(settings.metrics), settings, problems)
        self._trie, self._matched = stored_trie(state), state["order"][:depth]
        self._whole_case = depth >= len(state["order"])

    def find(self, query: Query) -> Found:
        if not self._matched:
            return super().find(query)
        # Matching features add nothing to a distance, so their weights can serve to put other rows last.
        weights = unbroadcast(query.search.weights).copy()
        additive = not any(choice.metric.defines("search") for choice in self.settings.metrics)
        total = float(weights.sum(axis=1).max())
        weights[:, self._matched] = 4 * total * additive
        query = query.asking(weights=np.broadcast_to(weights, query.search.weights.shape))
        if total and additive and not self.store.measuring:
            # Every mismatch costs its weight, so the distance alone tells which rows are in the subtree.
            return self._marked(super().find(query.asking(radius=2 * total)))
        return search_further(self.store, query, super().find, self._inside)

    def _inside(self, found: Found, search: Search) -> tuple[Found, Bools]:
        stored, ours = self.store.whole("codes")[:, self._matched], search.codes[:, self._matched]
        found = found.take((stored[found.key] == ours[found.row]).all(axis=1))
        node, _ = self._trie.descend(search.codes, self._matched)
        all_found = np.bincount(found.row, found.count, len(search)) >= self._trie.totals[node] * (1 - 1e-12)
        found = self._marked(first_k(found, search))
        return found, all_found | (kth_distances(found, search) < np.inf)

    def _marked(self, found: Found) -> Found:
        """Rows that match on every feature are identical, and so preferred if the settings say so."""
        if self._whole_case and self.settings.prefer_identical:
            return replace(found, preferred=np.ones(len(found.row), bool))
        return found


def _in_order(votes: Votes, rows: Ints) -> Votes:
    """`votes`, whose problem rows stand for these `rows`, for the rows in their own order."""
    back, entries = rows.argsort(), rows[votes.row].argsort(kind="stable")
    if found := votes.neighbours:
        listed = rows[found.row].argsort(kind="stable")
        found = Neighbours(
            rows[found.row][listed], found.stored[listed], found.distance[listed], found.vote[listed]
        )
    return replace(
        votes,
        row=rows[votes.row][entries],
        label=votes.label[entries],
        amount=votes.amount[entries],
        winner=None if votes.winner is None else votes.winner[back],
        distance=None if votes.distance is None else votes.distance[back],
        neighbours=found,
    )


@hookimpl
def biasengine_learners() -> list[object]:
    return [Tribl, Tribl2]
