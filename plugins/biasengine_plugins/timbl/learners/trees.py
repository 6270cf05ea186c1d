"""TiMBL's decision tree, and its hybrids with nearest neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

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
    same_in_every_row,
    unbroadcast,
)
from biasengine.retrieval import Found, Search
from biasengine.store import NeighbourSearch, Query
from biasengine_plugins.learners.knn import Knn
from biasengine_plugins.timbl.further import first_k, kth_distances, search_further
from biasengine_plugins.timbl.trie import Trie, commonest_first, named_columns, unmatched_weight
from biasengine_plugins.timbl.votes.timbl import Timbl

_KNN = Knn()
_ROWS_AT_ONCE = 2048


@dataclass(eq=False)
class Igtree(Learner):
    """Match the features one by one, the heaviest first, and stop at a mismatch (Daelemans et al. 1997).

    The stored cases that matched so far vote. That is not exact search, and `knn` is rarely slower. The
    features in `order` come first. The rest go by their mean weight over the stored cases, with ties by
    name; a feature with no weight, or in `ignore`, is left out. With `ties=timbl`, equal weights go by
    column, features with no weight stay, and a tied vote goes to the commoner class and then to the one
    seen first.
    """

    adapt: bool = True
    ties: Literal["hashed", "timbl"] = "hashed"
    ignore: tuple[Feature, ...] = ()
    order: tuple[Feature, ...] = ()

    uses_case_weights = True

    def fit(self, training: Training) -> State:
        trie, order = _grown(training, self.order, self.ignore, self.ties == "timbl", whole=False)
        return {**trie.pruned().arrays(), "order": order, "vocabulary": training.rows.vocabulary}

    def apply(self, state: State, problems: Problems) -> Votes:
        codes = problems.rows.values.codes_in(state["vocabulary"])
        node, depth = _stored_trie(state).descend(codes, state["order"])
        return _votes_at(state, problems, node, depth, self.ties == "timbl")


def _votes_at(state: State, problems: Problems, node: Ints, depth: Ints, timbl: bool) -> Votes:
    """The votes of the `node` at which each problem row leaves the tree, at this `depth`."""
    trie = _stored_trie(state)
    voting = trie if problems.want_votes else trie.leading
    row, cells = voting.cells(node)
    label, amount = voting.label[cells], voting.count[cells].astype(float, copy=False)
    distance = unmatched_weight(problems.weights, state["order"], depth)
    return Votes(row, label, amount, trie.winner[node] if timbl else None, distance)


def _grown(
    training: Training, first: Sequence[str], ignore: Sequence[str], timbl: bool, whole: bool
) -> tuple[Trie, list[int]]:
    """The tree, and the columns in the order that it tests them, by the rules and parameters of `igtree`."""
    rows, classes = training.rows, training.classes
    weights, counted = training.weigh(rows), np.flatnonzero(~rows.select(*ignore)).tolist()
    if same_in_every_row(weights):
        mean = weights[0]
    else:
        mean = (weights if timbl else np.sort(weights, axis=0)).mean(axis=0)
    if timbl:
        rest = sorted(counted, key=lambda column: -mean[column])
    else:
        level = np.round(mean / (mean.max(initial=0) or 1), 9)
        rest = sorted((c for c in counted if mean[c]), key=lambda c: (-level[c], rows.names[c]))
    order = list(dict.fromkeys([*named_columns(rows, first, counted), *rest]))
    rank = commonest_first(classes.codes, classes.weights) if timbl else None
    return Trie.grow(rows.codes, order, classes.codes, classes.weights, rank, whole), order


def _stored_trie(state: State) -> Trie:
    """The tree whose `arrays` are in a learner's state."""
    cache = state.setdefault("_cache", {})
    if "trie" not in cache:
        trie = Trie(*(state[name] for name in ("edges", "starts", "label", "count", "winner")))
        # The first release stored the whole tree, and marked the nodes that pruning keeps.
        cache["trie"] = trie.only(state["kept"]) if "kept" in state else trie
    found: Trie = cache["trie"]
    return found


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
        trie, order = _grown(training, self.order, self.knn.settings.ignore, self.timbl, whole=True)
        store = self.knn.fit(training)
        if self.timbl:
            store.order = np.array(order, np.intp)
        return {**trie.arrays(), "order": order, "store": store}

    def apply(self, state: State, problems: Problems) -> Votes:
        codes = problems.rows.values.codes_in(state["store"].vocabulary)
        node, depth = _stored_trie(state).descend(codes, state["order"])
        alike = (np.flatnonzero(depth == level) for level in np.unique(depth).tolist())
        groups = [some for rows in alike for some in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE)]
        parts = [
            (len(rows), self._votes(state, problems.take(rows), node[rows], depth[rows[0]]))
            for rows in groups
        ]
        return _in_order(Votes.concatenate(parts), np.concatenate(groups))

    def _votes(self, state: State, problems: Problems, node: Ints, depth: int) -> Votes:
        """For problem rows that all leave the tree at one depth, at these nodes."""
        settings = self.knn.settings
        if self.timbl and depth == len(state["order"]):
            settings = replace(settings, exact=True, prefer_identical=True)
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
        votes = _votes_at(state, problems, node, np.full(len(node), depth), self.timbl)
        nobody = Neighbours(node[:0], node[:0], np.zeros(0), np.zeros(0))
        return replace(votes, neighbours=nobody if problems.want_neighbours else None)


def knn_only(learner: Learner) -> Knn:
    """`learner`, which must be a `knn`."""
    if not isinstance(learner, Knn):
        raise ExpressionError(
            "the learner inside this one must be `knn`", "Write it as: knn(k=3, metric=mvdm)"
        )
    if learner.settings.like or learner.settings.unlike:
        raise ExpressionError("this learner cannot keep to `like` or `unlike`", "Use `knn` by itself.")
    return learner


class _SubtreeSearch(NeighbourSearch):
    """Finds only the stored rows that match a problem row on the first `depth` features of the tree."""

    def __init__(self, state: State, settings: SearchSettings, problems: Problems, depth: int) -> None:
        super().__init__(state["store"].using(settings.metrics), settings, problems)
        self._trie, self._matched = _stored_trie(state), state["order"][:depth]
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
        row, stored = rows[found.row][listed], found.stored[listed]
        found = Neighbours(row, stored, found.distance[listed], found.vote[listed])
    winner = None if votes.winner is None else votes.winner[back]
    distance = None if votes.distance is None else votes.distance[back]
    totals = rows[votes.row][entries], votes.label[entries], votes.amount[entries]
    return Votes(*totals, winner, distance, found, votes.answers, votes.details)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Igtree, Tribl, Tribl2]
