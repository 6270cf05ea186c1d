"""One segment of the store: its encoded rows and, once worth building, their index."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints, unbroadcast
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.retrieval import Index, scan
from biasengine.retrieval.build import Spread, build
from biasengine.retrieval.dense import DenseIndex
from biasengine.retrieval.patterns import Patterns
from biasengine.retrieval.search import Found, Line, Search, Table
from biasengine.retrieval.start_up import worth_indexing
from biasengine.store.measures import FeatureMetric, MeasuredFeature, group_values

_EVIDENCE = 30


@dataclass(frozen=True, eq=False)
class Query:
    """A search in the stored rows' own columns and codes, and what their metrics need besides."""

    search: Search
    values: Symbols
    coordinates: Floats
    """Of whole rows."""
    left_out: Ints | None
    """The label of each row that is left out, as the metrics number it; else -1."""
    jobs: int
    can_vote: Callable[[Ints, Ints], Bools] | None = None
    """For problem rows and labels: whether such a stored row counts there. None if all do."""
    weighted: bool = True
    """If False, every stored row counts once, whatever its weight and whether it can vote."""
    compared: Mapping[str, Ints] = field(default_factory=dict)
    """Under `like` and `unlike`: each problem row's code in that column, or -1 if no row can share it."""

    def take(self, rows: Ints) -> "Query":
        """The query for some of the problem rows."""
        left_out = None if self.left_out is None else self.left_out[rows]
        ours = self.can_vote
        can_vote = None if ours is None else lambda row, label: ours(rows[row], label)
        search, values, coordinates = self.search.take(rows), self.values[rows], self.coordinates[rows]
        compared = {key: codes[rows] for key, codes in self.compared.items()}
        return Query(search, values, coordinates, left_out, self.jobs, can_vote, self.weighted, compared)

    def asking(self, **changes: Any) -> "Query":
        """The query with some fields of its `search` changed, such as `k`."""
        return replace(self, search=replace(self.search, **changes))


class Segment:
    """`arrays` holds only what a model file can. The columns that are searched are, in this order:

    the features, those with a metric by group; the coordinates of whole rows; and, without weight,
    the features whose values are `preferred` and whose groups hide them.
    """

    def __init__(
        self, arrays: dict[str, Any], metrics: Mapping[int, FeatureMetric], vocabulary: Vocabulary
    ) -> None:
        self.arrays = arrays
        self._measured = {
            int(column): MeasuredFeature(metrics[int(column)], values, vocabulary)
            for column, values in arrays["measured"].items()
        }
        self._index = arrays["index"] and Index(arrays["index"])
        self._dense = DenseIndex(arrays["codes"], arrays["labels"])
        self._patterns = Patterns(arrays["codes"], arrays["labels"])
        self._scanned, self._lock = 0, threading.Lock()

    @classmethod
    def of(
        cls,
        values: Symbols,
        labels: Ints,
        coordinates: Floats,
        points: list[Floats],
        metrics: Mapping[int, FeatureMetric],
        preferred: Ints,
        merge: bool = True,
    ) -> "Segment":
        codes, width = values.codes, values.shape[1]
        measured, numbers, hidden = {}, [], []
        if metrics or coordinates.size:
            hidden = [column for column in preferred.tolist() if merge and column in metrics]
            codes = np.empty((len(values), width + coordinates.shape[1] + len(hidden)), np.int32)
            codes[:, :width], codes[:, codes.shape[1] - len(hidden) :] = values.codes, values.codes[:, hidden]
            for column, metric in metrics.items():
                grouped, codes[:, column] = group_values(metric, values[:, column], merge)
                if grouped:
                    measured[str(column)] = grouped
            for column, axis in enumerate(coordinates.T, width):
                found, codes[:, column] = np.unique(axis, return_inverse=True)
                numbers.append(found)
        stored = {
            "codes": codes,
            "labels": labels,
            "measured": measured,
            "numbers": numbers,
            "hidden": hidden,
            "points": points,
        }
        return cls({**stored, "index": None}, metrics, values.vocabulary)

    def __len__(self) -> int:
        return len(self.arrays["labels"])

    def built_index(self, weights: Floats, present: Bools, needed: Ints) -> dict[str, Any]:
        """The arrays of an index that suits rows like those with these `weights` and values `present`.

        A feature that they have and never weigh was dropped, and unless `needed` tells no rows apart.
        """
        mean, codes = weights.mean(axis=0), self.arrays["codes"]
        dropped = np.flatnonzero((mean == 0) & (present.sum(axis=0) >= _EVIDENCE))
        spreads = {column: measured.spread() for column, measured in self._measured.items()}
        padded = np.zeros(codes.shape[1])
        padded[: len(mean)] = mean
        for column, numbers in enumerate(self.arrays["numbers"], len(mean)):
            padded[column], spreads[column] = mean.max(), Spread(numbers[:, None], line=True)
        return build(codes, self.arrays["labels"], padded, spreads, np.setdiff1d(dropped, needed).tolist())

    def search(self, query: Query, tail: tuple[Ints, Ints] | None = None) -> Found:
        """`tail` has the codes and labels of more rows, where no feature has a metric."""
        with self._lock:  # searching fills caches
            return self._search(query, tail)

    def _search(self, query: Query, tail: tuple[Ints, Ints] | None) -> Found:
        codes, labels, weights = self.arrays["codes"], self.arrays["labels"], query.search.weights
        search = self._encoded(query) if self._measured or codes.shape[1] > weights.shape[1] else query.search
        if search.vectors:
            terms = zip(search.vectors, self.arrays["points"], strict=True)
            vectors = tuple(replace(term, stored=stored) for term, stored in terms)
            return self._dense.search(replace(search, vectors=vectors), query.jobs)
        if search.k > len(codes) and not tail:  # an index could skip nothing
            return self._patterns.search(search)
        if not self._index:
            self._scanned += len(search)
            if not worth_indexing(codes.size, len(search), self._scanned):
                if tail:
                    codes, labels = np.concatenate([codes, tail[0]]), np.concatenate([labels, tail[1]])
                return scan(codes, labels, search)
            self._index = Index(self.built_index(weights, query.values.present, query.search.prefer))
        if not self._index.suits(search):
            self._index = Index(self.built_index(weights, query.values.present, np.arange(weights.shape[1])))
        found: Found = self._index.search(search, query.jobs, tail)
        return found

    def _encoded(self, query: Query) -> Search:
        search, numbers, hidden = query.search, self.arrays["numbers"], self.arrays["hidden"]
        width, whole = search.codes.shape[1], self.arrays["codes"].shape[1]
        codes = np.full((len(search), whole), -1, np.int32)
        codes[:, :width], codes[:, width + len(numbers) :] = search.codes, search.codes[:, hidden]
        given = unbroadcast(search.weights)
        weights = np.zeros((len(given), whole))
        weights[:, :width], weights[:, width : width + len(numbers)] = given, given.max(axis=1, keepdims=True)
        measures: dict[int, Line | Table] = {}
        for column, measured in self._measured.items():
            codes[:, column], measures[column] = measured.measure(
                query.values[:, column], search.codes[:, column], query.left_out
            )
        for axis, stored in enumerate(numbers):
            measures[width + axis] = Line(stored, query.coordinates[:, axis])
        moved = {column: place for place, column in enumerate(hidden, width + len(numbers))}
        return replace(
            search,
            codes=codes,
            weights=np.broadcast_to(weights, codes.shape),
            order=np.concatenate([search.order, np.arange(width, width + len(numbers))]),
            measures=measures,
            prefer=np.array([moved.get(column, column) for column in search.prefer.tolist()], np.intp),
        )
