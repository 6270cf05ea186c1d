"""All the stored rows of `knn`: a main shelf, and a short tail of those added since it was arranged."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from biasengine import PluginError
from biasengine.plugin import Batch, Bools, Floats, Ints, Metric, MetricChoice, State, Symbols, Training
from biasengine.retrieval import Found
from biasengine_plugins.learners._measured import Ruler
from biasengine_plugins.learners._shelf import Query, Shelf

INDEXED_AT_ONCE = 5000
"""From so many rows on, the index is built by `fit` and goes into the model file."""
_LONGEST_TAIL = 256
_SAMPLE = 512


def overrides(metric: Metric, method: str) -> bool:
    return getattr(type(metric), method) is not getattr(Metric, method)


def fit_metrics(choices: Sequence[MetricChoice], training: Training) -> list[dict[str, Any]]:
    """For each choice, the columns that it measures and what it learned.

    A metric that names features wins over one that names none; otherwise the later wins.
    """
    rows = training.rows
    owner = np.full(len(rows.names), -1)
    for place, choice in sorted(enumerate(choices), key=lambda pair: bool(pair[1].features)):
        owner[rows.select(*choice.features) if choice.features else slice(None)] = place
    fitted = []
    for place, choice in enumerate(choices):
        mine = owner == place
        if overrides(choice.metric, "row_coordinates"):  # or a dropped feature would count through them
            mine &= training.weigh(rows).any(axis=0)
        columns = np.flatnonzero(mine).tolist()
        names = tuple(sorted(rows.names[column] for column in columns))
        learn = functools.partial(choice.metric.fit, rows, training.classes, names)
        state = training.shared(("metric", choice.name, names), learn) if columns else None
        fitted.append({"columns": columns, "state": state})
    return fitted


class Library:
    """What a search needs of `knn`'s state, beyond what a model file holds."""

    def __init__(self, state: State, choices: Sequence[MetricChoice], preferred: Ints) -> None:
        self.state, self.preferred = state, preferred
        self._metrics = [
            (c.metric, own) for c, own in zip(choices, state["metrics"], strict=True) if own["columns"]
        ]
        self._rulers = {
            column: Ruler(metric, own["state"], state["names"][column])
            for metric, own in self._metrics
            for column in own["columns"]
        }
        self._main: Shelf | None = None
        self._tail: Shelf | None = None

    def coordinates(self, rows: Batch, stored: bool = False) -> Floats:
        """The coordinates that the metrics give to whole rows."""
        parts = [np.empty((len(rows), 0))]
        for metric, own in self._metrics:
            if (given := metric.row_coordinates(own["state"], rows, stored)) is not None:
                parts.append(np.asarray(given, np.float64))
                if parts[-1].ndim != 2 or len(parts[-1]) != len(rows) or not np.isfinite(parts[-1]).all():
                    name = type(metric).__name__
                    raise PluginError(
                        f"the metric {name} gave rows no finite coordinates of rows × dimensions"
                    )
        return np.hstack(parts) if len(parts) > 1 else parts[0]

    def contenders(self, rows: Batch) -> Bools | None:
        """The candidate rows that no metric rules out; None for all."""
        if rows.answers is None:
            return None
        said = [metric.contenders(own["state"], rows) for metric, own in self._metrics]
        masks = [mask for mask in said if mask is not None]
        return np.logical_and.reduce(masks) if masks else None

    def _shelf(self, part: dict[str, Any], merge: bool = True) -> Shelf:
        values = Symbols(part["codes"], self.state["vocabulary"])
        return Shelf.of(values, part["labels"], part["coordinates"], self._rulers, self.preferred, merge)

    def _open(self, stored: dict[str, Any]) -> Shelf:
        return Shelf(stored, self._rulers, self.state["vocabulary"])

    def arrange(self, training: Training, key: object) -> None:
        """Shelve the training rows. Plans with the same `key` differ at most in their weights."""
        self._main = training.shared(("shelf", key), lambda: self._shelf(self.state["main"]))
        if len(training.rows) >= INDEXED_AT_ONCE:
            sample = training.rows.take(slice(None, None, len(training.rows) // _SAMPLE))
            index = self._main.built_index(training.weigh(sample), sample.present, self.preferred)
            self._main = self._open({**self._main.stored, "index": index})
        self.state["shelf"] = self._main.stored

    def whole(self, field: str) -> Any:
        """The `codes`, `labels` or `coordinates` of all rows."""
        main, tail = self.state["main"], self.state["tail"]
        return np.concatenate([main[field], tail[field]]) if tail else main[field]

    def labels_of(self, rows: Ints) -> Ints:
        labels: Ints = self.state["main"]["labels"]
        if not self.state["tail"]:
            return labels[rows]
        found, added = labels.take(rows, mode="clip"), rows >= len(labels)
        found[added] = self.state["tail"]["labels"][rows[added] - len(labels)]
        return found

    def add(self, rows: Batch, labels: Ints) -> None:
        state = self.state
        codes = rows.values.codes_in(state["vocabulary"], add=True)
        new = {"codes": codes, "labels": labels, "coordinates": self.coordinates(rows)}
        if more := len(rows.names) - len(state["names"]):
            self._merge()
            state["main"]["codes"] = np.pad(state["main"]["codes"], ((0, 0), (0, more)))
            state["names"] = list(rows.names)
        tail = state["tail"]
        state["tail"] = {field: np.concatenate([tail[field], new[field]]) for field in new} if tail else new
        self._tail = None
        if len(state["tail"]["labels"]) > max(_LONGEST_TAIL, 4 * len(state["main"]["labels"]) ** 0.5):
            self._merge()

    def _merge(self) -> None:
        self.state.update(
            main={field: self.whole(field) for field in self.state["main"]}, tail=None, shelf=None
        )
        self._main = self._tail = None
        self.__dict__.pop("_unmerged", None)

    @functools.cached_property
    def _unmerged(self) -> Shelf:
        """Without one of its rows, a value may part from those that it was merged with."""
        return self._shelf(self.state["main"], merge=False)

    def search(self, query: Query) -> Found:
        state = self.state
        if tail := state["tail"]:
            costly = len(query.search) * len(tail["labels"]) > 50 * len(state["main"]["labels"])
            if costly or query.search.leave_out is not None:
                self._merge()
        if self._main is None:
            self._main = self._open(state["shelf"]) if state["shelf"] else self._shelf(state["main"])
        if query.search.leave_out is not None and self._rulers:
            return self._unmerged.search(query)
        tail = state["tail"]
        if not tail or not self._rulers:
            return self._main.search(query, tail and (tail["codes"], tail["labels"]))
        found, self._tail = self._main.search(query), self._tail or self._shelf(tail)
        added = self._tail.search(query)
        if query.search.by_row:
            added = replace(added, key=added.key + len(self._main))
        return Found.concatenate([found, added]).nearest(query.search)
