"""From problem rows to their neighbours in a store."""

import functools
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Bools, Floats, unbroadcast
from biasengine.cases.symbols import Symbols
from biasengine.plugin.learners import Neighbours, Problems
from biasengine.plugin.votes import Neighbourhood, SearchSettings
from biasengine.retrieval.search import TIE, Found, Search
from biasengine.store.likeness import find_among
from biasengine.store.rows import RowStore, compared_columns
from biasengine.store.segment import Query


class NeighbourSearch:
    """The search of a `store` for some `problems`, as a vote rule gets it.

    `neighbours` is all that most rules need. One that must search again changes `query`, gives it to
    `find`, and turns what was found into a `Neighbourhood` with `neighbourhood`.
    """

    def __init__(self, store: RowStore, settings: SearchSettings, problems: Problems) -> None:
        self.store, self.settings, self.problems = store, settings, problems
        rows, width, weights = problems.rows, len(store.names), unbroadcast(problems.weights)
        self._unmatched: Floats | None = None
        """The weight of each row's features that no stored row has."""
        total = _sum(weights[:, store.order])
        if len(rows.names) > width:
            own = np.flatnonzero(~rows.select(*settings.ignore)[width:]) + width
            self._unmatched = np.broadcast_to(_sum(np.sort(weights[:, own], axis=1)), len(rows))
            total = total + self._unmatched
        self._total = total if len(total) == len(rows) else np.repeat(total, len(rows))
        weights = weights[:, :width]
        if settings.ignore:
            weights = weights * np.isin(np.arange(width), store.order)
        values = Symbols(rows.codes[:, :width], rows.vocabulary)
        order, groups = store.order, store.measuring.groups
        if groups:  # the values in a group are not compared as words, and may never have been written out
            order = order[~np.isin(order, store.measuring.grouped)]
            codes, needed = np.full(values.shape, -1, np.int32), np.union1d(order, store.preferred)
            codes[:, needed] = values[:, needed].codes_in(store.vocabulary)
        else:
            codes = values.codes_in(store.vocabulary)
        terms = [group.term(rows, weights, problems.leave_out is not None) for group in groups]
        for place, term in enumerate(terms):
            if settings.weighs_squares and term.norm == "euclidean":
                terms[place] = replace(term, weights=np.sqrt(term.weights) * np.sqrt(total)[:, None])
        search = Search(
            codes,
            weights if len(weights) == len(rows) else np.broadcast_to(weights, values.shape),
            np.maximum(TIE * self._total, settings.least_tolerance),
            order,
            settings.k,
            settings.rings,
            prefer=store.preferred,
            leave_out=problems.leave_out,
            by_row=problems.want_neighbours,
            vectors=tuple(terms),
        )
        left_out, adapt = None, problems.adapt
        if problems.leave_out is not None and store.weights is None:  # a metric leaves out one count
            labels = store.labels_of(problems.leave_out)
            labels = labels if store.class_order is None else store.class_order[labels]
            left_out = np.where(problems.leave_out < 0, -1, labels)
        can_vote = None if adapt is None else lambda row, label: adapt(row, label).present
        compared = {
            key: np.where(column.present, column.codes_in(store.vocabulary), -1)
            for key, column in compared_columns(rows, settings).items()
        }
        coordinates = store.measuring.coordinates(rows)
        self.query = Query(search, values, coordinates, left_out, problems.jobs, can_vote, compared=compared)

    def neighbours(self, *, levelled: bool = True) -> Neighbourhood:
        """The neighbours that vote. If `levelled`, distances that tie are made equal to the last bit."""
        search, running = self.query.search, self.store.measuring.contenders(self.problems.rows)
        if running is None or search.by_row:
            found = self.find(self.query)
        else:
            searched = np.flatnonzero(running)
            found = self.find(self.query.take(searched))
            found = replace(found, row=searched[found.row])
        if levelled:
            found = self.levelled(found, found.ring_starts(search.tolerance))
        if len(search.prefer):
            found = self.only_preferred(found)
        if self._unmatched is not None:
            found = replace(found, distance=found.distance + self._unmatched[found.row])
        return self.neighbourhood(
            found if running is None else replace(found, count=found.count * running[found.row])
        )

    def find(self, query: Query) -> Found:
        """What `query` finds. A vote rule that searches again calls this, and a subclass may narrow it."""
        for choice, own in zip(self.settings.metrics, self.store.metrics, strict=False):
            if own["columns"] and (search := getattr(choice.metric, "search", None)):
                return find_among(self.store, query, functools.partial(search, own["state"]))
        return find_among(self.store, query, RowStore.search)

    def nearest(self, count: int) -> Neighbours:
        """The `count` nearest stored rows whoever would vote. Of rows that tie, the earlier come first."""
        found = self.find(replace(self.query.asking(k=count, rings=False, by_row=True), weighted=False))
        found = found.take(np.lexsort((found.key, found.distance, found.row)))
        found = found.take(np.arange(len(found.row)) - found.row.searchsorted(found.row) < count)
        distance = found.distance if self._unmatched is None else found.distance + self._unmatched[found.row]
        return Neighbours(found.row, found.key, distance, np.zeros(len(distance)))

    def neighbourhood(self, found: Found) -> Neighbourhood:
        """What was `found` for `query`, as a vote rule sees it."""
        stored = found.key if self.query.search.by_row else None
        labels = found.key if stored is None else self.store.labels_of(stored)
        weight = found.count.astype(np.float64, copy=False)
        return Neighbourhood(
            found.row, labels, found.distance, weight, self._total, self.problems.labels, stored
        )

    @staticmethod
    def levelled(found: Found, opens: Bools) -> Found:
        """`found`, with each entry at the distance of the last one that `opens` a ring."""
        return replace(found, distance=found.distance[opens][opens.cumsum() - 1])

    @staticmethod
    def only_preferred(found: Found) -> Found:
        """`found`, with just the preferred entries of each problem row that has some."""
        if not found.preferred.any():
            return found
        return found.take(found.preferred | ~np.isin(found.row, found.row[found.preferred]))


def _sum(weights: Floats) -> Floats:
    """Each row's sum, from the left: NumPy's own order depends on how the array lies in memory."""
    return weights.cumsum(axis=1)[:, -1] if weights.shape[1] else np.zeros(len(weights))
