"""One feature under a metric, as the search needs it."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.core.errors import PluginError
from biasengine.plugin.biases import State
from biasengine.plugin.metrics import Coordinates, Metric
from biasengine.retrieval.build import Spread
from biasengine.retrieval.search import Line, Table
from biasengine.store import points as geometry

_VALUES_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class FeatureMetric:
    """A fitted metric, for one feature. It checks what the metric gives."""

    metric: Metric
    state: State
    feature: str

    def _fault(self, what: str) -> PluginError:
        return PluginError(f"the metric {type(self.metric).__name__} gave {what} for `{self.feature}`")

    def coordinates(self, texts: list[str], labels: Ints | None = None) -> Coordinates | None:
        """With `labels`, as if one row with each text and label were left out."""
        place = None if labels is None else self.metric.left_out(self.state, self.feature, texts, labels)
        place = place or self.metric.coordinates(self.state, self.feature, texts)
        if place is None:
            return None
        points = geometry.as_points(place.points)
        numbers = points.data if geometry.is_sparse(points) else points
        if points.ndim != 2 or points.shape[0] != len(texts) or np.isinf(numbers).any():
            raise self._fault("coordinates that are infinite, or not values × dimensions,")
        if not (0 <= place.offset < np.inf and np.all(place.span > 0)):
            raise self._fault("a negative offset, or a span that is not positive,")
        return Coordinates(points, float(place.offset), place.span)

    def checked(self, given: object, shape: tuple[int, int]) -> Floats:
        costs = np.array(given, np.float64)
        if costs.shape != shape or not 0 <= costs.min() <= costs.max() < np.inf:
            raise self._fault("costs that are negative, not finite, or not problem × stored values,")
        return costs


def group_values(fitted: FeatureMetric, column: Symbols, merge: bool) -> tuple[dict[str, Any] | None, Ints]:
    """What to store of a feature, and each row's *group*; None if the metric is plain overlap.

    With `merge`, values that nothing can tell apart, such as two words that were only ever nouns, are one.
    """
    texts, places = column.distinct()
    groups = np.arange(len(texts), dtype=np.int32)
    kept: list[Floats] = []
    seen: dict[Hashable, int] = {}
    for start in range(0, len(texts), _VALUES_AT_ONCE):
        place = fitted.coordinates(texts[start : start + _VALUES_AT_ONCE])
        if place is None:
            break
        if not place.points.shape[1] and place.offset == 1:
            return None, column.codes
        points = place.points
        if merge and not place.offset and points.shape[1] > 1:
            rows: list[Hashable] = [*geometry.keys(points)]
            for nowhere in np.flatnonzero(geometry.nowhere(points)).tolist():
                rows[nowhere] = start + nowhere
            known = len(seen)
            found = groups[start : start + len(rows)] = [seen.setdefault(row, len(seen)) for row in rows]
            numbers, firsts = np.unique(found, return_index=True)
            points = points[firsts[numbers >= known]]
        kept.append(points)
    values = np.empty(len(texts), np.int32)
    values[places] = column.codes
    order = np.argsort(values)
    stored: dict[str, Any] = {"values": values[order], "groups": groups[order], "points": None}
    if place is not None:
        stored |= {
            "points": geometry.storable(geometry.stacked(kept)),
            "offset": place.offset,
            "span": float(place.span),
        }
    return stored, groups[places]


class MeasuredFeature:
    """Turns a feature's problem values into a measure for the search."""

    def __init__(self, fitted: FeatureMetric, stored: dict[str, Any], vocabulary: Vocabulary) -> None:
        self._fitted, self._vocabulary = fitted, vocabulary
        self._values, self._groups = stored["values"], stored["groups"]
        self._points = geometry.restored(stored["points"])
        self._offset, self._span = stored.get("offset", 0.0), stored.get("span", 1.0)
        self._size = len(self._values) if self._points is None else self._points.shape[0]
        self._own_gaps = own_gaps = fitted.metric.defines("between")
        self._dense = isinstance(self._points, np.ndarray)
        self._line = self._dense and self._points.shape[1] == 1 and not own_gaps
        # A table's problem values are numbered: first the stored groups, then others as they are met.
        self._numbers: dict[Hashable, int] = {}
        self._others: list[tuple[Any, float, int]] = []
        self._texts: list[str] = []

    @functools.cached_property
    def _nowhere(self) -> Ints:
        return np.flatnonzero(geometry.nowhere(self._points))

    def spread(self) -> Spread:
        """Where the values lie, for the index to arrange the rows by."""
        points = self._points if self._dense else np.empty((self._size, 0))
        return Spread(points, self._line, self._offset, self._span)

    def measure(self, column: Symbols, codes: Ints, left_out: Ints | None) -> tuple[Ints, Line | Table]:
        """Each row's group or -1, and the measure. `left_out` has the labels of rows that are left out."""
        at = np.minimum(self._values.searchsorted(codes), len(self._values) - 1)
        groups = np.where(self._values[at] == codes, self._groups[at], -1)
        other = groups < 0
        if self._points is None:
            left_out = None
        elif left_out is not None:
            other |= left_out >= 0
        points, spans = self._points[groups, 0] if self._line else np.empty(0), self._span
        numbers = groups.copy()
        for rows in (other,) if left_out is None else (other & (left_out < 0), left_out >= 0):
            if not rows.any():
                continue
            labels = np.full(len(rows), -1) if left_out is None else left_out
            pairs = column.codes[rows].astype(np.int64) << 32 | labels[rows] + 1
            _, firsts, places = np.unique(pairs, return_index=True, return_inverse=True)
            firsts = np.flatnonzero(rows)[firsts]
            texts = column[firsts].tolist()
            place = self._fitted.coordinates(texts, labels[firsts] if labels[firsts[0]] >= 0 else None)
            if place and self._line:
                points[rows] = place.points[places, 0]
                if np.ndim(place.span):
                    spans = np.broadcast_to(spans, len(rows)).copy()
                    spans[rows] = np.asarray(place.span)[places]
            else:
                numbers[rows] = self._number(texts, place, groups[firsts].tolist())[places]
        if self._line:
            return groups, Line(self._points[:, 0], points, self._offset, spans)
        return groups, Table(numbers, self._costs)

    def _number(self, texts: list[str], place: Coordinates | None, groups: list[int]) -> Ints:
        numbers = np.empty(len(texts), np.int64)
        spans = np.broadcast_to(place.span if place else 1.0, len(texts)).tolist()
        keys = geometry.keys(place.points) if place else texts
        for at, key in enumerate(zip(keys, spans, groups, strict=True)):
            if key not in self._numbers:
                self._numbers[key] = self._size + len(self._others)
                self._others.append((place.points[at : at + 1] if place else texts[at], *key[1:]))
            numbers[at] = self._numbers[key]
        return numbers

    def _costs(self, numbers: Ints) -> Floats:
        fitted, shape, is_stored = self._fitted, (len(numbers), self._size), numbers < self._size
        values, spans, groups = zip(
            *(
                (None, self._span, n) if n < self._size else self._others[n - self._size]
                for n in numbers.tolist()
            ),
            strict=True,
        )
        if self._points is None:
            self._texts = (
                self._texts or Symbols(self._values[self._groups.argsort()], self._vocabulary).tolist()
            )
            texts = [
                self._texts[n] if text is None else text
                for n, text in zip(numbers.tolist(), values, strict=True)
            ]
            costs = fitted.checked(
                fitted.metric.costs(fitted.state, fitted.feature, texts, self._texts), shape
            )
        else:
            points = geometry.stacked(
                [self._points[numbers[is_stored]], *(v for v in values if v is not None)]
            )
            points = points[np.argsort(~is_stored, kind="stable").argsort()]
            placed = map(geometry.without_nan, (points, self._points))
            own = fitted.metric.between(*placed) if self._own_gaps else None
            costs = geometry.gaps(points, self._points) if own is None else fitted.checked(own, shape)
            if set(spans) != {1.0}:
                costs /= np.array(spans)[:, None]
            if self._offset:
                costs += self._offset
            costs[geometry.nowhere(points)] = 1
            costs[:, self._nowhere] = 1
        same = np.array(groups)
        costs[np.flatnonzero(same >= 0), same[same >= 0]] = 0
        return costs
