"""TiMBL's rings and its ways with a tied vote, over what the one search finds.

TiMBL's answers depend on the order of the training lines and on the last bit of a distance, so that these
rules, unlike ours, must know that order and add in its order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, cast

import numpy as np

from biasengine.plugin import (
    Between,
    Bools,
    Classes,
    Feature,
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
    unbroadcast,
)
from biasengine.retrieval import Found, Search
from biasengine.store import NeighbourSearch, Query
from biasengine_plugins.maths.association import first_seen
from biasengine_plugins.timbl import EPSILON
from biasengine_plugins.timbl.metrics.exemplar import strengths
from biasengine_plugins.timbl.rings import Rings, TrainingOrder
from biasengine_plugins.timbl.trie import named_columns, tree_order
from biasengine_plugins.votes.falling import Exponential
from biasengine_plugins.votes.majority import Majority

_MAJORITY = Majority()
_VOTES_AT_ONCE, _FEWEST_ROWS_AT_ONCE = 1 << 24, 1024


class Timbl(VoteRule):
    """Follow TiMBL in what ties and who wins then, so that the order of the stored cases matters.

    `k` counts distances, and each neighbour has the vote that the rule `each` gives it. A tied vote is taken
    again with one more ring, and else goes to the commoner class. At k=1 identical cases vote alone, unless
    `exact=false`. With `random=true`, a tie that remains goes by the seeded hash.

    Costs are added in TiMBL's order of the features, which for numeric ones depends on `bins` (its -B). The
    features in `order` come first.
    """

    def __init__(
        self,
        each: VoteRule = _MAJORITY,
        bins: Annotated[int, Between(2)] = 20,
        order: tuple[Feature, ...] = (),
        random: bool = False,
    ) -> None:
        self.order, self.random = order, random
        self.each, self.bins = replace(each, scaled=False) if isinstance(each, Exponential) else each, bins

    def settings(self, given: SearchSettings) -> SearchSettings:
        given = self.each.settings(given)
        identical = given.k == 1 and not given.prefer if given.exact is None else given.exact
        return replace(given, rings=True, prefer_identical=identical, least_tolerance=4 * EPSILON)

    def class_order(self, classes: Classes) -> Ints:
        return first_seen(classes.codes)

    def feature_order(self, training: Training, columns: Ints, metrics: Sequence[Metric | None]) -> Ints:
        numeric = {column for column, metric in enumerate(metrics) if metric and metric.reads_numbers}
        named = np.array(named_columns(training.rows, self.order, columns.tolist()), np.intp)
        rest = tree_order(training.rows, training.classes, np.setdiff1d(columns, named), numeric, self.bins)
        return np.append(named, rest)

    def vote(self, neighbours: Neighbourhood) -> Floats:
        return np.asarray(self.each.vote(neighbours), np.float64)

    def decide(self, search: Searcher) -> Votes:
        search = cast(NeighbourSearch, search)
        election, count, parts = _Election(self, search), len(search.query.search), []
        # A ring may hold every class, so with many classes the rows go a few at a time.
        step = max(_FEWEST_ROWS_AT_ONCE, _VOTES_AT_ONCE // max(1, len(search.problems.labels)))
        for first in range(0, count or 1, step):
            rows = np.arange(first, min(count, first + step))
            query = search.query.take(rows) if step < count else search.query
            parts.append((len(rows), election.votes(query)))
        return Votes.concatenate(parts) if len(parts) > 1 else parts[0][1]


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


def _has_preferred(found: Found, rows: int) -> Bools:
    return np.bincount(found.row[found.preferred], minlength=rows) > 0


class _Election:
    """One or two rounds of voting for some problem rows."""

    def __init__(self, rule: Timbl, search: NeighbourSearch) -> None:
        self._rule, self._search, self._store = rule, search, search.store
        self._exact, self._identical = search.settings.exact, search.settings.prefer_identical
        self._seen, self._rings = TrainingOrder.of(self._store), Rings(search, rule.each != _MAJORITY)

    def votes(self, query: Query) -> Votes:
        """The votes for the problem rows of `query`."""
        result = self._rounds(query)
        counted, neighbours = result.amount > 0, self._search.neighbourhood(result.found)
        winner = np.where(result.tied, -1, result.winner) if self._rule.random else result.winner
        totals = result.row[counted], result.label[counted], result.amount[counted]
        distance = neighbours.least_distances[: len(query.search)]
        return Votes(*totals, winner, distance, neighbours.listed(result.votes))

    def _rounds(self, query: Query) -> _Result:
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

    def _by_strength(self, found: Found, query: Query) -> Found:
        """Under `exemplar`, identical cases that vote alone have their class's strength, not their number."""
        if not self._identical or (strength := strengths(self._store)) is None:
            return found
        same = self._search.find(query.asking(k=1, by_row=True))
        same = same.take(same.preferred)
        labels = self._store.labels_of(same.key)
        firsts = np.unique(same.row << 32 | labels, return_index=True)[1]
        count = cast(Ints, np.zeros(len(labels)))  # strengths stand in for the counts
        count[firsts] = np.round(strength[same.key[firsts]], 12)
        same = replace(same, count=count) if query.search.by_row else replace(same, key=labels, count=count)
        return Found.merge([found.take(~found.preferred), same if query.search.by_row else same.take(firsts)])

    def _vote(self, query: Query, again: bool = False) -> _Result:
        search = query.search
        found = self._rings.find(query)
        if again and self._identical:  # the next ring joins the identical rows, without the rest of theirs
            alone = _has_preferred(found, len(search))[found.row]
            found = found.take(found.preferred | (found.distance >= EPSILON) | ~alone)
        else:
            found = self._by_strength(self._search.only_preferred(found), query)
        total = np.broadcast_to(unbroadcast(search.weights).sum(axis=1), len(search))
        neighbours = replace(self._search.neighbourhood(found), total=total)
        votes = self._rule.vote(neighbours)
        if votes.ndim and self._identical and not again:
            votes = np.where(found.preferred, 1.0, votes)
        row, label, amount = neighbours.add_up(votes)
        level = self._level(row, label, amount)
        if not self._search.problems.want_votes:
            row, label, amount, level = row[level], label[level], amount[level], level[level]
        winner = self._commonest(row[level], label[level], search)
        tied = np.bincount(row[level], minlength=len(search)) > 1
        return _Result(found, np.broadcast_to(votes, len(found.row)), row, label, amount, winner, tied)

    def _level(self, row: Ints, label: Ints, amount: Floats) -> Bools:
        """The first seen class with most votes in each row, and those seen later with hardly fewer."""
        if not len(row):
            return np.zeros(0, bool)
        starts = np.flatnonzero(np.diff(row, prepend=-1))
        most = np.maximum.reduceat(amount, starts).repeat(np.diff(starts, append=len(row)))
        level: Bools = most - amount < EPSILON
        near = np.flatnonzero(level)
        seen, leader = self._seen.classes[label[near]], np.full(row[-1] + 1, len(self._seen.classes))
        np.minimum.at(leader, row[near], np.where(amount[near] == most[near], seen, len(self._seen.classes)))
        level[near] = seen >= leader[row[near]]
        return level

    def _commonest(self, row: Ints, label: Ints, search: Search) -> Ints:
        """Of these labels for each problem row, the commonest, and of those the first seen; else -1."""
        counts = self._seen.counts[label]
        if search.leave_out is not None:
            own = np.where(search.leave_out < 0, -1, self._store.labels_of(search.leave_out))
            gone = 1 if self._store.weights is None else self._store.weights[search.leave_out][row]
            counts = counts - (label == own[row]) * gone
        winner, best = np.full(len(search), -1), np.lexsort((self._seen.classes[label], -counts, row))
        best = best[np.diff(row[best], prepend=-1) > 0]
        winner[row[best]] = label[best]
        return winner


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return [Timbl]
