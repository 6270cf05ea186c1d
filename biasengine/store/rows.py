"""The stored rows of a nearest-neighbour learner, ready to be searched."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.plugin.learners import Training
from biasengine.plugin.metrics import MetricChoice
from biasengine.plugin.votes import ALL, SearchSettings, VoteRule
from biasengine.retrieval import Found, Search
from biasengine.store.metrics import FittedMetrics, fit_metrics
from biasengine.store.segment import Query, Segment

INDEXED_AT_ONCE = 5000
"""From so many rows on, the index is built by `fit` and goes into the model file."""
_LONGEST_TAIL = 256
_SAMPLE = 512
_GREATEST_COUNT = 2**36


@dataclass(eq=False)
class RowStore:
    """Encoded rows with their labels: a main segment, and a short tail of those added since it was indexed.

    A model file can hold one, so it may be a learner's state. The file does not hold the metrics' code, so
    call `using` before anything else.
    """

    names: list[str]
    vocabulary: Vocabulary
    metrics: list[dict[str, Any]]
    class_order: Ints | None
    order: Ints
    """The columns that count, in the order in which their costs are added."""
    preferred: Ints
    """The columns on which a stored row must match to be preferred."""
    main: dict[str, Any]
    """The rows' `codes`, `labels` and `coordinates`, their points in each group of features, and their
    codes in the columns that `like` and `unlike` name."""
    tail: dict[str, Any] | None = None
    segment: dict[str, Any] | None = None
    """The main rows as `Segment` arranged them, if it has."""
    weights: Floats | None = None
    """Each row's weight; None if each counts once."""

    def __post_init__(self) -> None:
        self._measuring: FittedMetrics | None = None
        self._kept: Ints | None = None
        """While `main` and `tail` still hold removed rows: where the others lie in them."""
        self._forget_segments()

    def _forget_segments(self) -> None:
        self._main: Segment | None = None
        self._unmerged: Segment | None = None
        self._changed()

    def _changed(self) -> None:
        self._tail: Segment | None = None
        self.derived: dict[str, Any] = {}
        """Where a vote rule may keep what it works out from the rows. It is emptied when they change."""

    @classmethod
    def fit(cls, training: Training, settings: SearchSettings, rule: VoteRule) -> "RowStore":
        """Store the rows of `training`, fit the metrics of `settings`, and order things as `rule` asks."""
        rows, class_order = training.rows, rule.class_order(training.classes)
        metrics = fit_metrics(settings.metrics, training, class_order)
        order, preferred = _columns(rows, settings)
        store = cls(list(rows.names), rows.vocabulary, metrics, class_order, order, preferred, {})
        by_column = store.using(settings.metrics).measuring.by_column
        owners = [
            by_column[column].metric if column in by_column else None for column in range(len(rows.names))
        ]
        store.order = rule.feature_order(training, order, owners)
        # Plans with the same key differ at most in their weights, and share the arranged rows.
        key = (
            class_order is None,
            *((c.name, *m["columns"]) for c, m in zip(settings.metrics, metrics, strict=True)),
        )
        coordinates = training.shared(
            ("coordinates", key), lambda: store.measuring.coordinates(rows, stored=True)
        )
        store.main = {"codes": rows.codes, "labels": training.classes.codes, "coordinates": coordinates}
        store.main |= training.shared(("points", key), lambda: store.measuring.points(rows))
        store.main |= store._compared(rows, settings)
        main = training.shared(("segment", key, *preferred.tolist()), lambda: store._arranged(store.main))
        if len(rows) >= INDEXED_AT_ONCE and settings.k != ALL and not store.measuring.groups:
            sample = rows.take(slice(None, None, len(rows) // _SAMPLE))
            main = store._opened(
                {**main.arrays, "index": main.built_index(training.weigh(sample), sample.present, preferred)}
            )
        store._main, store.segment, store.weights = main, main.arrays, training.classes.weights
        return store

    def _compared(self, rows: Batch, settings: SearchSettings) -> dict[str, Ints]:
        columns = compared_columns(rows, settings)
        return {key: column.codes_in(self.vocabulary, add=True) for key, column in columns.items()}

    def only(self, rows: Ints) -> "RowStore":
        """A store of some of the `rows`, measured by the same fitted metrics."""
        main = {part: self.whole(part)[rows] for part in self.main}
        weights = None if self.weights is None else self.weights[rows]
        store = replace(self, main=main, tail=None, segment=None, weights=weights)
        store._measuring = self._measuring
        return store

    def using(self, choices: Sequence[MetricChoice]) -> Self:
        """This store, knowing the metrics that it was fitted with."""
        self._measuring = self._measuring or FittedMetrics(
            choices, self.metrics, self.names, singly=self.class_order is not None
        )
        return self

    @property
    def measuring(self) -> FittedMetrics:
        """The metrics, with what they learned."""
        if self._measuring is None:
            raise RuntimeError("call `using` first")
        return self._measuring

    def __len__(self) -> int:
        return self._held if self._kept is None else len(self._kept)

    @property
    def _held(self) -> int:
        return len(self.main["labels"]) + (len(self.tail["labels"]) if self.tail else 0)

    def whole(self, part: str) -> Any:
        """One array of all rows: a `part` that `main` has, such as `codes` or `labels`."""
        self.compact()
        return np.concatenate([self.main[part], self.tail[part]]) if self.tail else self.main[part]

    def labels_of(self, rows: Ints) -> Ints:
        """The labels of some rows."""
        labels: Ints = self.main["labels"]
        rows = rows if self._kept is None else self._kept[rows]
        if not self.tail:
            return labels[rows]
        found, added = labels.take(rows, mode="clip"), rows >= len(labels)
        found[added] = self.tail["labels"][rows[added] - len(labels)]
        return found

    def add(self, rows: Batch, classes: Classes, settings: SearchSettings) -> None:
        """Store more rows. Their first columns are the store's, and any others are new."""
        codes = rows.values.codes_in(self.vocabulary, add=True)
        new = {"codes": codes, "labels": classes.codes, "coordinates": self.measuring.coordinates(rows)}
        new |= self.measuring.points(rows) | self._compared(rows, settings)
        if more := len(rows.names) - len(self.names):
            self._merge()
            self.main["codes"] = np.pad(self.main["codes"], ((0, 0), (0, more)))
            self.names, (self.order, self.preferred) = list(rows.names), _columns(rows, settings)
        if self.weights is not None or classes.weights is not None:
            earlier = np.ones(len(self)) if self.weights is None else self.weights
            self.weights = np.concatenate([earlier, classes.weights_or_ones()])
        if self._kept is not None:
            self._kept = np.concatenate([self._kept, self._held + np.arange(len(rows))])
        self.tail = {part: np.concatenate([self.tail[part], new[part]]) for part in new} if self.tail else new
        self._changed()
        if len(self.tail["labels"]) > max(_LONGEST_TAIL, 4 * len(self.main["labels"]) ** 0.5):
            self._merge()

    def remove(self, rows: Ints) -> None:
        """Drop some rows. The others are numbered from 0 again."""
        self._kept = np.delete(np.arange(self._held) if self._kept is None else self._kept, rows)
        self.weights = None if self.weights is None else np.delete(self.weights, rows)
        self.derived = {}
        if self._held - len(self) > _LONGEST_TAIL:
            self.compact()

    def reweigh(self, weights: Floats) -> None:
        """Give every row a new weight above 0."""
        self.weights, self.derived = None if (weights == 1).all() else weights, {}

    def compact(self) -> None:
        """Let go of the removed rows. Until then they stay in the index, and searches pass over them."""
        if self._kept is not None:
            self._merge()

    def _merge(self) -> None:
        main, tail = self.main, self.tail
        self.main = {part: np.concatenate([main[part], tail[part]]) if tail else main[part] for part in main}
        if self._kept is not None:
            self.main = {part: array[self._kept] for part, array in self.main.items()}
        self.tail = self.segment = self._kept = None
        self._forget_segments()

    def _arranged(self, rows: dict[str, Any], merge: bool = True) -> Segment:
        values, metrics = Symbols(rows["codes"], self.vocabulary), self.measuring.by_column
        points = [rows[f"points {place}"] for place in range(len(self.measuring.groups))]
        return Segment.of(values, rows["labels"], rows["coordinates"], points, metrics, self.preferred, merge)

    def _opened(self, arrays: dict[str, Any]) -> Segment:
        return Segment(arrays, self.measuring.by_column, self.vocabulary)

    def search(self, query: Query) -> Found:
        """The neighbours that `query` asks for. An entry's `count` is the sum of its rows' weights."""
        search = query.search
        if self.tail or self._kept is not None:
            costly = len(search) * (self._held - len(self.main["labels"])) > 50 * len(self.main["labels"])
            if costly or search.leave_out is not None or (self._kept is not None and len(search) > _SAMPLE):
                self._merge()
        if not query.weighted:
            self.compact()
        if not query.weighted or (not self._by_row(False) and query.can_vote is None):
            return self._search_segments(query)
        # Look further for the problem rows whose nearest stored rows turn out not to count.
        waiting, k, parts = np.arange(len(search)), search.k, []
        while len(waiting):
            found, enough = self._counting(query, waiting, k)
            parts.append(found.take(enough[found.row]))
            waiting, k = waiting[~enough[waiting]], 8 * k
        found = Found.concatenate(parts)
        labelled = self._by_row(False) and not search.by_row
        return self.weighed(found if search.k == ALL else found.nearest(search), labelled)

    def _by_row(self, asked: bool) -> bool:
        """Whether the segments must find single rows: what is known of one is not known of its label."""
        return asked or self._kept is not None or self.weights is not None

    def _counting(self, query: Query, rows: Ints, k: int) -> tuple[Found, Bools]:
        """Of the `k` nearest for some problem `rows`, those that count; and where those are enough."""
        search, by_row = query.search, self._by_row(query.search.by_row)
        found = self._search_segments(query.take(rows).asking(k=k, by_row=by_row))
        found = replace(found, row=rows[found.row])
        no_more = k >= self._held or (search.radius < np.inf and _counted(found, search) < k)
        if self._kept is not None:
            place = np.minimum(self._kept.searchsorted(found.key), len(self) - 1)
            found = replace(found, key=place).take(self._kept[place] == found.key)
        if query.can_vote:
            found = found.take(query.can_vote(found.row, self.labels_of(found.key) if by_row else found.key))
        found, enough = self.counted(found, search)
        return found, enough | no_more

    def counted(self, found: Found, search: Search) -> tuple[Found, Bools]:
        """What was `found`, with its weights rounded up for counts; and which problem rows have their `k`."""
        if self.weights is not None:
            counts = np.ceil(np.minimum(self.weights[found.key], _GREATEST_COUNT))
            found = replace(found, count=counts.astype(np.int64))
        return found, _counted(found, search) >= search.k

    def weighed(self, found: Found, labelled: bool) -> Found:
        """What was `counted`, with weights for counts. If `labelled`, labels replace its stored rows."""
        if self.weights is not None:
            weights: Any = self.weights[found.key]
            # In the order of their weights, so that no sum depends on the order of storing.
            found = replace(found, count=weights).take(np.lexsort((weights, found.distance, found.row)))
        return replace(found, key=self.labels_of(found.key)) if labelled else found

    def _search_segments(self, query: Query) -> Found:
        search, has_metrics = query.search, bool(self.measuring)
        if search.leave_out is not None and has_metrics:
            # Without one of its rows, a value may part from those that it was merged with.
            self._unmerged = self._unmerged or self._arranged(self.main, merge=False)
            return self._unmerged.search(query)
        if self._main is None:
            self._main = self._opened(self.segment) if self.segment else self._arranged(self.main)
        if not self.tail or not has_metrics:
            return self._main.search(query, (self.tail["codes"], self.tail["labels"]) if self.tail else None)
        self._tail = self._tail or self._arranged(self.tail)
        found, added = self._main.search(query), self._tail.search(query)
        if search.by_row:
            added = replace(added, key=added.key + len(self._main))
        return Found.concatenate([found, added]).nearest(search)


def _counted(found: Found, search: Search) -> Floats:
    """For each problem row, how many were found of what `k` counts: stored rows, or rings."""
    steps = found.ring_starts(search.tolerance) if search.rings else found.count
    return np.bincount(found.row, steps, len(search)).astype(float)


def compared_columns(rows: Batch, settings: SearchSettings) -> dict[str, Symbols]:
    """The values of `rows` in the columns that `like` and `unlike` name."""
    names = {"like": settings.like, "unlike": settings.unlike}
    return {key: rows.feature_or_carried(name) for key, name in names.items() if name}


def _columns(rows: Batch, settings: SearchSettings) -> tuple[Ints, Ints]:
    """The columns that count, in the order of their names; and those on which a neighbour is preferred."""
    counted = np.flatnonzero(~rows.select(*settings.ignore))
    preferred = counted if settings.prefer_identical else np.flatnonzero(rows.select(settings.prefer or ""))
    return np.array(sorted(counted.tolist(), key=rows.names.__getitem__), np.intp), preferred
