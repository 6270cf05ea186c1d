"""TiMBL's rings and its ways with a tied vote, over what the one search finds.

TiMBL's answers depend on the order of the training lines and on the last bit of a distance, so that these
rules, unlike ours, must know that order and add in its order.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, cast

import numpy as np

from biasengine.plugin import (
    Between,
    Bools,
    Classes,
    Floats,
    Ints,
    Metric,
    Neighbourhood,
    Searcher,
    SearchSettings,
    Training,
    VoteRule,
    Votes,
    hookimpl,
)
from biasengine.retrieval import Found
from biasengine.store import NeighbourSearch, Query, RowStore
from biasengine_plugins.maths.association import first_seen, tree_order
from biasengine_plugins.metrics.numeric import Numeric
from biasengine_plugins.votes.falling import Exponential
from biasengine_plugins.votes.majority import Majority

EPSILON = 2.0**-52
_MAJORITY = Majority()


class Timbl(VoteRule):
    """Follow TiMBL in what ties and who wins then, so that the order of the stored cases matters.

    `k` counts distances, and each neighbour has the vote that the rule `each` gives it. A tied vote is taken
    again with one more ring, and else goes to the commoner class. At k=1 identical cases vote alone, unless
    `exact=false`. `bins` is TiMBL's -B, which settles its order of numeric features.
    """

    def __init__(self, each: VoteRule = _MAJORITY, bins: Annotated[int, Between(2)] = 20) -> None:
        self.each, self.bins = replace(each, scaled=False) if isinstance(each, Exponential) else each, bins

    def settings(self, given: SearchSettings) -> SearchSettings:
        identical = given.k == 1 and not given.prefer if given.exact is None else given.exact
        return replace(given, rings=True, prefer_identical=identical, least_tolerance=4 * EPSILON)

    def class_order(self, classes: Classes) -> Ints:
        return first_seen(classes.codes)

    def feature_order(self, training: Training, columns: Ints, metrics: Sequence[Metric | None]) -> Ints:
        numeric = {column for column, metric in enumerate(metrics) if isinstance(metric, Numeric)}
        return tree_order(training.rows, training.classes, np.sort(columns), numeric, self.bins)

    def vote(self, neighbours: Neighbourhood) -> Floats:
        return np.asarray(self.each.vote(neighbours), np.float64)

    def decide(self, search: Searcher) -> Votes:
        search = cast(NeighbourSearch, search)
        result = _Election(self, search).hold(search.query)
        counted = result.amount > 0
        totals = result.row[counted], result.label[counted], result.amount[counted]
        neighbours = search.neighbourhood(result.found)
        return Votes(*totals, result.winner, neighbours.least_distances, neighbours.listed(result.votes))


@dataclass(frozen=True, eq=False)
class _Result:
    """The neighbours at their rings' distances, the vote of each, the totals, and who won."""

    found: Found
    votes: Floats
    row: Ints
    label: Ints
    amount: Floats
    winner: Ints
    tied: Bools


class _TrainingOrder:
    """How common each class is, and when each class and each value was first seen."""

    def __init__(self, store: RowStore) -> None:
        self._store, labels = store, store.whole("labels")
        self.counts, self.classes = np.bincount(labels, store.weights).astype(float), first_seen(labels)

    @functools.cached_property
    def values(self) -> Ints:
        codes, columns = self._store.whole("codes"), np.sort(self._store.order)
        return first_seen((codes if len(columns) == codes.shape[1] else codes[:, columns]).ravel())


def _has_preferred(found: Found, rows: int) -> Bools:
    return np.bincount(found.row[found.preferred], minlength=rows) > 0


class _Election:
    """One or two rounds of voting for some problem rows."""

    def __init__(self, rule: Timbl, search: NeighbourSearch) -> None:
        self._rule, self._search, self._store = rule, search, search.store
        self._exact, self._identical = search.settings.exact, search.settings.prefer_identical
        if "timbl" not in self._store.derived:
            self._store.derived["timbl"] = _TrainingOrder(self._store)
        self._seen: _TrainingOrder = self._store.derived["timbl"]

    def hold(self, query: Query) -> _Result:
        """Vote; and where the vote ties, once more with one more ring, which counts if it settles the tie."""
        first = self._vote(query)
        tied = first.tied & ~_has_preferred(first.found, len(first.tied)) if self._exact else first.tied
        if not tied.any():
            return first
        rows = np.flatnonzero(tied)
        second = self._vote(query.take(rows).asking(k=query.search.k + 1), again=True)
        settled = np.zeros(len(tied), bool)
        settled[rows[~second.tied]] = True
        winner = first.winner.copy()
        winner[settled] = second.winner[~second.tied]
        old, new = ~settled[first.row], ~second.tied[second.row]
        row = np.concatenate([first.row[old], rows[second.row[new]]])
        order = row.argsort(kind="stable")
        label = np.concatenate([first.label[old], second.label[new]])[order]
        amount = np.concatenate([first.amount[old], second.amount[new]])[order]
        found, votes = first.found, first.votes
        if query.search.by_row:  # the extra ring is listed even where it did not count
            kept = ~tied[found.row]
            found = Found.concatenate([found.take(kept), replace(second.found, row=rows[second.found.row])])
            votes = np.concatenate([votes[kept], self._extra_votes(first, second, rows)])
            by_row = found.row.argsort(kind="stable")
            found, votes = found.take(by_row), votes[by_row]
        return _Result(found, votes, row[order], label, amount, winner, first.tied & ~settled)

    @staticmethod
    def _extra_votes(first: _Result, second: _Result, rows: Ints) -> Floats:
        """The votes of the second round's neighbours: the first round's, or none, where the tie stayed."""
        before = first.found.row << 32 | first.found.key
        after = rows[second.found.row] << 32 | second.found.key
        order = before.argsort()
        at = order[np.minimum(before.searchsorted(after, sorter=order), len(order) - 1)]
        return np.where(second.tied[second.found.row], first.votes[at] * (before[at] == after), second.votes)

    def _vote(self, query: Query, again: bool = False) -> _Result:
        search = query.search
        found = self._rings(query)
        if again and self._identical:  # the next ring joins the identical rows, without the rest of theirs
            alone = _has_preferred(found, len(search))[found.row]
            found = found.take(found.preferred | (found.distance >= EPSILON) | ~alone)
        else:
            found = self._search.only_preferred(found)
        neighbours = self._search.neighbourhood(found)
        votes = self._rule.vote(neighbours)
        if votes.ndim and self._identical and not again:
            votes = np.where(found.preferred, 1.0, votes)
        row, seen, amount = replace(neighbours, label=self._seen.classes[neighbours.label]).add_up(votes)
        label, votes = self._seen.classes.argsort(kind="stable")[seen], np.broadcast_to(votes, len(found.row))
        winner, tied = np.full(len(search), -1), np.zeros(len(search), bool)
        if len(row):
            new = np.diff(row, prepend=-1) > 0
            starts, owner, entry = np.flatnonzero(new), new.cumsum() - 1, np.arange(len(row))
            most = np.maximum.reduceat(amount, starts)[owner]
            leader = np.minimum.reduceat(np.where(amount == most, entry, len(row)), starts)[owner]
            level = (entry >= leader) & (most - amount < EPSILON)
            counts = self._seen.counts[label]
            if search.leave_out is not None:
                own = np.where(search.leave_out < 0, -1, self._store.labels_of(search.leave_out))
                gone = 1 if self._store.weights is None else self._store.weights[search.leave_out][row]
                counts = counts - (label == own[row]) * gone
            merit = np.where(level, counts, -1)
            best = np.where(merit == np.maximum.reduceat(merit, starts)[owner], entry, len(row))
            winner[row[new]] = label[np.minimum.reduceat(best, starts)]
            tied = np.bincount(row[level], minlength=len(search)) > 1
        return _Result(found, votes, row, label, amount, winner, tied)

    def _rings(self, query: Query) -> Found:
        """The first k rings. The search's own are wider, so they hold them."""
        search = query.search
        found = self._store.search(query)
        opens = found.firsts()
        first = opens.copy()
        opens[1:] |= np.diff(found.distance) >= EPSILON
        number = opens.cumsum()
        number -= number[first][first.cumsum() - 1]
        ringed = self._search.levelled(found, opens)
        # Distances that differ by a little make one ring in any order, but which it reports is open.
        width = found.distance - ringed.distance
        reported = (number == 0) | search.by_row | (self._rule.each != _MAJORITY)
        doubt = (number < search.k) & ((width >= EPSILON) | ((width > 0) & reported))
        doubtful = np.bincount(found.row[doubt], minlength=len(search)) > 0
        ringed = ringed.take((number < search.k) & ~doubtful[found.row])
        if search.by_row:
            ringed = self._in_visiting_order(ringed, query)
            ringed = ringed.take(np.lexsort((ringed.distance, ringed.row)))
        if not doubt.any():
            return ringed
        rows = np.flatnonzero(doubtful)
        replayed = self._replay(query.take(rows).asking(by_row=True))
        keys = replayed.key if search.by_row else self._store.labels_of(replayed.key)
        found = Found.concatenate([ringed, replace(replayed, row=rows[replayed.row], key=keys)])
        return found.take(found.row.argsort(kind="stable"))

    def _in_visiting_order(self, found: Found, query: Query) -> Found:
        """Depth first by the features' order: the problem's own value, and then the others as first seen."""
        order = query.search.order
        stored = self._store.whole("codes")[found.key][:, order]
        steps = np.where(stored == query.search.codes[found.row][:, order], -1, self._seen.values[stored])
        return found.take(np.lexsort((*steps.T[::-1], found.row)))

    def _replay(self, query: Query) -> Found:
        """Form the rings one neighbour at a time, for the problem rows where the order matters."""
        found = self._in_visiting_order(self._store.search(query), query)
        distances, k, previous = [], query.search.k, -1
        reach = np.zeros(len(query.search))
        rings: list[float] = []
        for row, distance in zip(found.row.tolist(), found.distance.tolist(), strict=True):
            if row != previous:
                rings, previous = [], row
            at = 0
            while at < len(rings) and distance - rings[at] >= EPSILON:
                at += 1
            if at == len(rings) or rings[at] - distance >= EPSILON:
                rings.insert(at, distance)
                reach[row] = rings[:k][-1]
            distances.append(rings[at])
        found = replace(found, distance=np.array(distances))
        found = found.take(found.distance <= reach[found.row])
        return found.take(np.lexsort((found.distance, found.row)))


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return [Timbl]
