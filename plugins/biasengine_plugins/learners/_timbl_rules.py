"""TiMBL's rings and its ways with a tied vote, over what the one search finds.

TiMBL's answers depend on the order of the training lines and on the last bit of a distance, so that these
rules, unlike ours, must know that order and add in its order.
"""

import functools
from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Bools, Floats, Ints
from biasengine.retrieval import Found
from biasengine_plugins.learners._ballot import (
    EPSILON,
    Decay,
    add_up,
    at_ring_distances,
    count_up,
    has_preferred,
    only_preferred,
)
from biasengine_plugins.learners._library import Library
from biasengine_plugins.learners._shelf import Query
from biasengine_plugins.maths.association import first_seen


@dataclass(frozen=True, eq=False)
class Poll:
    """The neighbours at their rings' distances, the vote of each, the totals, and who won."""

    found: Found
    votes: Floats
    row: Ints
    label: Ints
    amount: Floats
    winner: Ints
    tied: Bools


class TimblRules:
    """`exact` is `knn`'s parameter; the query's `prefer` then lists all the features."""

    def __init__(self, library: Library, decay: Decay, exact: bool | None, identical: bool) -> None:
        self._library, self._decay, self._exact, self._identical = library, decay, exact, identical
        labels = library.whole("labels")
        self._counts, self._seen = np.bincount(labels), first_seen(labels)

    @functools.cached_property
    def _value_seen(self) -> Ints:
        codes = self._library.whole("codes")
        return first_seen(
            (codes if len(self._columns) == codes.shape[1] else codes[:, self._columns]).ravel()
        )

    @functools.cached_property
    def _columns(self) -> Ints:
        return np.sort(self._library.state["order"])

    def poll(self, query: Query) -> Poll:
        """Vote; and where the vote ties, once more with one more ring, which counts if it settles the tie."""
        first = self._vote(query)
        tied = first.tied & ~has_preferred(first.found, len(first.tied)) if self._exact else first.tied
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
        return Poll(found, votes, row[order], label, amount, winner, first.tied & ~settled)

    @staticmethod
    def _extra_votes(first: Poll, second: Poll, rows: Ints) -> Floats:
        """The votes of the second poll's neighbours: the first poll's, or none, where the tie stayed."""
        before = first.found.row << 32 | first.found.key
        after = rows[second.found.row] << 32 | second.found.key
        order = before.argsort()
        at = order[np.minimum(before.searchsorted(after, sorter=order), len(order) - 1)]
        return np.where(second.tied[second.found.row], first.votes[at] * (before[at] == after), second.votes)

    def _vote(self, query: Query, again: bool = False) -> Poll:
        search = query.search
        found = self._rings(query)
        if again and self._identical:  # the next ring joins the identical rows, without the rest of theirs
            alone = has_preferred(found, len(search))[found.row]
            found = found.take(found.preferred | (found.distance >= EPSILON) | ~alone)
        else:
            found = only_preferred(found, len(search))
        votes = np.where(found.preferred & (self._identical and not again), 1.0, self._decay(found))
        labels = self._library.labels_of(found.key) if search.by_row else found.key
        majority, labels = self._decay.kind == "majority", self._seen[labels]
        row, seen, amount = count_up(found, labels) if majority else add_up(found, labels, votes)
        label = self._seen.argsort(kind="stable")[seen]
        winner, tied = np.full(len(search), -1), np.zeros(len(search), bool)
        if len(row):
            new = np.diff(row, prepend=-1) > 0
            starts, owner, entry = np.flatnonzero(new), new.cumsum() - 1, np.arange(len(row))
            most = np.maximum.reduceat(amount, starts)[owner]
            leader = np.minimum.reduceat(np.where(amount == most, entry, len(row)), starts)[owner]
            level = (entry >= leader) & (most - amount < EPSILON)
            counts = self._counts[label]
            if search.leave_out is not None:
                own = np.where(search.leave_out < 0, -1, self._library.labels_of(search.leave_out))
                counts = counts - (label == own[row])
            merit = np.where(level, counts * len(row) + (len(row) - 1 - entry), -1)
            winner[row[new]] = label[len(row) - 1 - np.maximum.reduceat(merit, starts) % len(row)]
            tied = np.bincount(row[level], minlength=len(search)) > 1
        return Poll(found, votes, row, label, amount, winner, tied)

    def _rings(self, query: Query) -> Found:
        """The first k rings. The search's own are wider, so they hold them."""
        search = query.search
        found = self._library.search(query)
        opens = found.firsts()
        first = opens.copy()
        opens[1:] |= np.diff(found.distance) >= EPSILON
        number = opens.cumsum()
        number -= number[first][first.cumsum() - 1]
        ringed = at_ring_distances(found, opens)
        # Distances that differ by a little make one ring in any order, but which it reports is open.
        width = found.distance - ringed.distance
        reported = (number == 0) | search.by_row | (self._decay.kind != "majority")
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
        keys = replayed.key if search.by_row else self._library.labels_of(replayed.key)
        found = Found.concatenate([ringed, replace(replayed, row=rows[replayed.row], key=keys)])
        return found.take(found.row.argsort(kind="stable"))

    def _in_visiting_order(self, found: Found, query: Query) -> Found:
        """Depth first by the features' order: the problem's own value, and then the others as first seen."""
        order = query.search.order
        stored = self._library.whole("codes")[found.key][:, order]
        steps = np.where(stored == query.search.codes[found.row][:, order], -1, self._value_seen[stored])
        return found.take(np.lexsort((*steps.T[::-1], found.row)))

    def _replay(self, query: Query) -> Found:
        """Form the rings one neighbour at a time, for the problem rows where the order matters."""
        found = self._in_visiting_order(self._library.search(query), query)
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
