"""A ladder: rows of plans and baseline rules under one score, each compared with one row."""

import abc
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.frames import FrameLibrary, to_frame
from biasengine.core.display import Plotted
from biasengine.evaluation import statistics
from biasengine.evaluation.statistics import Interval
from biasengine.plugin.scores import Estimate, Score

_JSON_KEYS = {
    "value": ("accuracy", "scores"),
    "interval": ("interval", "score_intervals"),
    "difference": ("difference", "score_differences"),
    "difference_interval": ("difference_interval", "score_difference_intervals"),
    "p": ("p", "score_p"),
    "p_uncorrected": ("p_uncorrected", "score_p_uncorrected"),
}
"""For each figure of a row: its key for the accuracy, and its key for the scores that were asked for."""
_COLUMNS = "low", "high", "difference", "difference_low", "difference_high", "p", "p_uncorrected"
_NO_ENDS = None, None


@dataclass(frozen=True, eq=False)
class Entry:
    """A plan or a baseline rule, with all that its rows are made from."""

    expression: str
    estimates: Mapping[str, Estimate] = field(repr=False)
    """Each score's estimate, by its key."""
    right: Bools = field(default_factory=lambda: np.zeros(0, bool), repr=False)
    label: str | None = None
    is_plan: bool = field(default=True, repr=False)
    closeness: Floats | None = field(default=None, repr=False)
    """As `statistics.closeness` gives it, if there were votes."""
    runs: Sequence[float] = field(default=(), repr=False)
    """The accuracy of each run, if there were several."""
    marks: Mapping[str, Sequence[Floats]] = field(default_factory=dict, repr=False)
    """What each estimate was made from, in each run."""

    @property
    def accuracy(self) -> float:
        """The share of the cases that were right, from 0 to 1."""
        return math.fsum(self.runs) / len(self.runs) if self.runs else float(self.right.mean())

    @property
    def correct(self) -> float:
        """How many cases were right: a whole number, unless it is the mean of repeated runs."""
        return round(self.accuracy * len(self.right), 9) if self.runs else int(self.right.sum())


@dataclass(frozen=True)
class LadderRow:
    """One score of a plan or a rule, and how it differs from that of the row that all are compared with."""

    expression: str
    label: str | None
    is_plan: bool
    correct: float
    value: float
    interval: Interval | None
    difference: float | None = None
    difference_interval: Interval | None = None
    p: float | None = None
    p_uncorrected: float | None = None

    @property
    def name(self) -> str:
        """The plan's label, or else its expression."""
        return self.label or self.expression


class Ladders(dict[Score, list[LadderRow]]):
    """The rows of the same plans and rules under each of several scores."""

    def row_json(self, scores: Sequence[Score], place: int) -> dict[str, Any]:
        """The row at `place` in each ladder, as JSON: the accuracy's keys, then those of `scores`."""
        rows = {score.key: rows[place] for score, rows in self.items()}
        row, accuracy = rows[scores[0].key], rows.get("accuracy")
        found: dict[str, Any] = {"expression": row.expression, **({"label": row.label} if row.label else {})}
        found["correct"] = accuracy and accuracy.correct
        found |= {key: accuracy and getattr(accuracy, figure) for figure, (key, _) in _JSON_KEYS.items()}
        for figure, (_, key) in _JSON_KEYS.items():
            found[key] = {score.key: getattr(rows[score.key], figure) for score in scores}
        return found

    def records(self, only_plans: bool) -> list[dict[str, Any]]:
        """The ladders side by side, a figure to a column. The accuracy's columns have no prefix."""
        records: dict[int, dict[str, Any]] = {}
        labelled = any(row.label for rows in self.values() for row in rows)
        for score, rows in self.items():
            prefix = "" if score.key == "accuracy" else f"{score.key}_"
            for place, row in enumerate(row for row in rows if row.is_plan or not only_plans):
                record = records.setdefault(place, {"expression": row.expression})
                record |= {"label": row.name} if labelled else {}
                record |= {f"{prefix}correct": row.correct} if score.counts else {}
                record[score.key] = row.value
                figures = *(row.interval or _NO_ENDS), row.difference, *(row.difference_interval or _NO_ENDS)
                for column, figure in zip(_COLUMNS, (*figures, row.p, row.p_uncorrected), strict=True):
                    record[prefix + column] = figure
        return list(records.values())


@dataclass(frozen=True, eq=False)
class Comparison:
    """Compares some `entries` with the `first`. The p-values of those that are plans are `corrected`."""

    entries: Sequence[Entry]
    first: Entry
    groups: Ints
    folds: int = 1
    """1 for test cases, which are never learned from."""
    significance: str = "paired"
    corrected: Callable[[list[float]], list[float]] = statistics.holm

    def ladder(self, score: Score) -> list[LadderRow]:
        """A row for each entry that has the score."""
        rows = [self.row(score, entry) for entry in self.entries if score.key in entry.estimates]
        tested = {place: row.p for place, row in enumerate(rows) if row.is_plan and row.p is not None}
        for place, p in zip(tested, self.corrected(list(tested.values())), strict=True):
            rows[place] = replace(rows[place], p=p)
        return rows

    def dependence(self, entry: Entry, gain: Estimate) -> float:
        """By how much cross-validation multiplies the variance of an entry's `gain` over the first."""
        count = len(self.groups)
        gains = gain.value + gain.influence * count if len(gain.importance) else np.ones(count)
        return self._dependence(entry, gains)

    def _dependence(self, entry: Entry, gains: Floats) -> float:
        calls = (statistics.close_calls(e.closeness) for e in (entry, self.first) if e.closeness is not None)
        return statistics.fold_dependence(gains, np.max([np.zeros(len(gains)), *calls], axis=0), self.folds)

    def row(self, score: Score, entry: Entry) -> LadderRow:
        """One entry's row, whose p is not corrected."""
        own, first, groups = entry.estimates[score.key], self.first.estimates[score.key], self.groups
        count, runs, gain = len(groups), len(entry.runs) or 1, own.minus(first)
        correct = round(own.value * count, 9 if entry.runs else None) if score.counts else entry.correct
        named = entry.expression, entry.label, entry.is_plan
        row = LadderRow(*named, correct, own.value, statistics.interval(score, own, groups))
        if entry is self.first or math.isnan(gain.value):
            return row
        span: Interval | None
        if score.counts:
            gains = np.rint((gain.value + gain.influence * count) * runs)
            difference, dependence = int(gains.sum()) / (count * runs), self._dependence(entry, gains)
            span = statistics.difference_interval(gain, groups, dependence)
            if self.significance == "paired":
                p = statistics.paired_p(gains, groups, dependence)
            else:
                p = statistics.chi_square_p(first.value, own.value, count)
        else:
            gains = gain.influence if len(gain.importance) else np.ones(count)
            span, p = statistics.t_test(gain, groups, self._dependence(entry, gains))
            difference, span = round(gain.value, 12), statistics.clipped(span, score.span)
        return replace(row, difference=difference, difference_interval=span, p=p, p_uncorrected=p)


def as_columns(records: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Records as columns, with None where a record lacks a key."""
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}


class Tabulated(Plotted, abc.ABC):
    """A result whose figures make a table."""

    @abc.abstractmethod
    def records(self, only_plans: bool = False) -> list[dict[str, Any]]:
        """Every figure of each plan, and unless `only_plans` of the other rows, as a record for each."""

    def to_frame(self, library: FrameLibrary = None) -> Any:
        """The plans' figures as a data frame, with the columns of `--report FILE.csv`.

        Parameters
        ----------
        library
            `pandas` or `polars`. By default pandas if it is installed, and else Polars.

        Returns
        -------
        A row for each plan; with a learning curve, for each plan and number of `training_cases`. A search
        lists the plans that were scored on every fold, the best first; their figures are optimistic.
        """
        return to_frame(as_columns(self.records(only_plans=True)), library)
