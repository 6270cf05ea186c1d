"""A ladder: rows of plans and baseline rules under one score, each compared with one row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.core.errors import InputError, choices
from biasengine.evaluation import statistics
from biasengine.evaluation.scores import ACCURACY, Score
from biasengine.evaluation.statistics import Estimate, Interval, Rightness

Significance: TypeAlias = Literal["paired", "chi-square"]
SIGNIFICANCES: tuple[Significance, ...] = ("paired", "chi-square")


def checked_significance(name: Significance) -> Significance:
    """`name`, if there is such a test."""
    if name not in SIGNIFICANCES:
        raise InputError(f"there is no test `{name}`", choices(name, SIGNIFICANCES, "tests"))
    return name


def count_correct(right: Rightness) -> float:
    """How many cases were right: a whole number, unless it is the mean of repeated runs."""
    runs = right.size // right.shape[-1]
    return int(right.sum()) if runs == 1 else int(right.sum()) / runs


class Entry(NamedTuple):
    """A plan or a rule to be given a row: which cases it got right, and its other scores by their keys."""

    expression: str
    right: Rightness
    estimates: Mapping[str, Estimate]
    label: str | None = None
    is_plan: bool = True
    close_calls: Floats | float = 0.0
    """As `statistics.close_calls` gives them, if its votes are known."""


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

    @property
    def accuracy(self) -> float:
        """`value`, in a ladder of accuracies."""
        return self.value

    def to_json(self) -> dict[str, Any]:
        """The row of a ladder of accuracies, as `--json` gives it."""
        comparison = ("interval", "difference", "difference_interval", "p", "p_uncorrected")
        figures = {key: getattr(self, key) for key in comparison}
        return {"expression": self.expression, "correct": self.correct, "accuracy": self.value, **figures}


Ladders: TypeAlias = Mapping[Score, Sequence[LadderRow]]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Makes the rows of one score's ladder, each compared with `first`."""

    score: Score
    first: Entry
    groups: Ints
    significance: Significance
    folds: int = 1
    """1 for test cases, which are never learned from."""

    def rows(
        self, entries: Sequence[Entry], corrected: Callable[[list[float]], list[float]] = list
    ) -> list[LadderRow]:
        """A row for each entry that has the score. The p-values of those that are plans are `corrected`."""
        rows = [self._row(e) for e in entries if self.score == ACCURACY or self.score.key in e.estimates]
        tested = {place: row.p for place, row in enumerate(rows) if row.is_plan and row.p is not None}
        for place, p in zip(tested, corrected(list(tested.values())), strict=True):
            rows[place] = replace(rows[place], p=p)
        return rows

    def _dependence(self, entry: Entry, difference: Floats) -> float:
        close = np.maximum(entry.close_calls, self.first.close_calls)
        return statistics.fold_dependence(difference, close, self.folds)

    def _row(self, entry: Entry) -> LadderRow:
        right, first, groups = entry.right, self.first.right, self.groups
        named = entry.expression, entry.label, entry.is_plan, count_correct(right)
        span: Interval | None
        if self.score == ACCURACY:
            row = LadderRow(*named, float(right.mean()), statistics.interval(right, groups))
            if entry is self.first:
                return row
            difference = int(right.sum() - first.sum()) / right.size
            dependence = self._dependence(entry, np.atleast_2d(1.0 * right - first).mean(axis=0))
            span = statistics.difference_interval(first, right, groups, dependence)
            if self.significance == "paired":
                p = statistics.paired_p(first, right, groups, dependence)
            else:
                p = statistics.chi_square_p(first, right)
        else:
            estimate = entry.estimates[self.score.key]
            row = LadderRow(*named, estimate.value, self.score.interval(estimate, groups))
            if entry is self.first:
                return row
            gain = estimate.minus(self.first.estimates[self.score.key])
            span, p = statistics.t_test(gain, groups, self._dependence(entry, gain.influence))
            difference, span = round(gain.value, 12), self.score.clipped(span)
        return replace(row, difference=difference, difference_interval=span, p=p, p_uncorrected=p)


def baseline_entries(
    right: Mapping[str, Rightness], estimates: Mapping[str, Mapping[str, Estimate]]
) -> list[Entry]:
    """The default rule and the task's other rules, each with its name in brackets."""
    titles = {name: "(default rule)" if name == "default" else f"({name})" for name in right}
    return [Entry(titles[name], right[name], estimates.get(name, {}), is_plan=False) for name in right]


_JSON_KEYS = {
    "scores": "value",
    "score_intervals": "interval",
    "score_differences": "difference",
    "score_difference_intervals": "difference_interval",
    "score_p": "p",
    "score_p_uncorrected": "p_uncorrected",
}
_ACCURACY_KEYS = (
    "correct",
    "accuracy",
    "interval",
    "difference",
    "difference_interval",
    "p",
    "p_uncorrected",
)


def row_json(ladders: Ladders, scores: Sequence[Score], place: int) -> dict[str, Any]:
    """The row at `place` in each ladder, as JSON: the accuracy's keys, then those of `scores`."""
    row = ladders[scores[0]][place]
    found: dict[str, Any] = {"expression": row.expression, **({"label": row.label} if row.label else {})}
    found |= ladders[ACCURACY][place].to_json() if ACCURACY in ladders else dict.fromkeys(_ACCURACY_KEYS)
    for key, attribute in _JSON_KEYS.items():
        found[key] = {score.key: getattr(ladders[score][place], attribute) for score in scores}
    return found


def ladder_records(ladders: Ladders, *, only_plans: bool = False) -> list[dict[str, Any]]:
    """The ladders side by side, a figure to a column. The accuracy's columns have no prefix."""
    records: dict[int, dict[str, Any]] = {}
    labelled = any(row.label for rows in ladders.values() for row in rows)
    for score, rows in ladders.items():
        prefix = "" if score == ACCURACY else f"{score.key}_"
        for place, row in enumerate(rows):
            if only_plans and not row.is_plan:
                continue
            record = records.setdefault(place, {"expression": row.expression})
            record |= {"label": row.name} if labelled else {}
            record |= {"correct": row.correct} if score == ACCURACY else {}
            figures = dict(zip(("low", "high"), row.interval or (None, None), strict=True))
            figures["difference"] = row.difference
            figures["difference_low"], figures["difference_high"] = row.difference_interval or (None, None)
            figures |= {"p": row.p, "p_uncorrected": row.p_uncorrected}
            record |= {score.key: row.value} | {prefix + name: figure for name, figure in figures.items()}
    return list(records.values())


def as_columns(records: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Records as columns, with None where a record lacks a key."""
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}
