"""TiMBL's rings: neighbours grouped by distance, in a way that depends on the order of the training lines."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Floats, Ints
from biasengine.retrieval import Found
from biasengine.store import NeighbourSearch, Query, RowStore
from biasengine_plugins.maths.association import first_seen
from biasengine_plugins.timbl import EPSILON


@dataclass(eq=False)
class TrainingOrder:
    """What TiMBL's rules need to know of the training lines of a `store`."""

    store: RowStore
    counts: Floats
    """How common each class is."""
    classes: Ints
    """Each class's place as first seen."""

    @classmethod
    def of(cls, store: RowStore) -> "TrainingOrder":
        """That of the stored rows, unless another was `put` since they last changed."""
        if "timbl" not in store.derived:
            labels = store.whole("labels")
            cls(store, np.bincount(labels, store.weights).astype(float), first_seen(labels)).put()
        known: TrainingOrder = store.derived["timbl"]
        return known

    def put(self) -> None:
        """Make this the order of its store."""
        self.store.derived["timbl"] = self

    @functools.cached_property
    def values(self) -> Ints:
        """Each value's place as first seen."""
        codes, columns = self.store.whole("codes"), np.sort(self.store.order)
        return first_seen((codes if len(columns) == codes.shape[1] else codes[:, columns]).ravel())


class Rings:
    """Forms rings from what a `search` finds. `all_reported` says that every ring's distance matters."""

    def __init__(self, search: NeighbourSearch, all_reported: bool) -> None:
        self._search, self._store, self._all_reported = search, search.store, all_reported

    def find(self, query: Query) -> Found:
        """The first k rings. The search's own are wider, so they hold them."""
        search = query.search
        found = self._search.find(query)
        opens = found.firsts()
        first = opens.copy()
        steps = np.diff(found.distance)
        if not search.by_row and not ((steps > 0) & (steps <= search.tolerance.max(initial=0))).any():
            return found  # no two distances are nearly equal, so the search's rings are TiMBL's
        opens[1:] |= steps >= EPSILON
        number = opens.cumsum()
        number -= number[first][first.cumsum() - 1]
        ringed = self._search.levelled(found, opens)
        # Distances that differ by a little make one ring in any order, but which it reports is open.
        width = found.distance - ringed.distance
        reported = (number == 0) | search.by_row | self._all_reported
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
        return Found.merge([ringed, replace(replayed, row=rows[replayed.row], key=keys)])

    def _in_visiting_order(self, found: Found, query: Query) -> Found:
        """Depth first by the features' order: the problem's own value, and then the others as first seen."""
        order = query.search.order
        stored = self._store.whole("codes")[found.key][:, order]
        same = stored == query.search.codes[found.row][:, order]
        steps = np.where(same, -1, TrainingOrder.of(self._store).values[stored])
        return found.take(np.lexsort((*steps.T[::-1], found.row)))

    def _replay(self, query: Query) -> Found:
        """Form the rings one neighbour at a time, for the problem rows where the order matters."""
        found = self._in_visiting_order(self._search.find(query), query)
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
