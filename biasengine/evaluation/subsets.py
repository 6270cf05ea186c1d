"""The scores for each value of a column, and whether a plan's gain differs between those values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core import limits
from biasengine.core.errors import InputError, choices
from biasengine.evaluation import statistics
from biasengine.evaluation.ladder import Comparison, Entry, LadderRow, Ladders
from biasengine.evaluation.scores import estimate_of, value_of
from biasengine.plugin.scores import Estimate, Score


def columns_of(cases: CaseBase) -> dict[str, Symbols]:
    """The values of every column, whether it is carried along, a feature or the class."""
    return {
        **{feature: cases.batch.column(feature) for feature in cases.batch.names},
        cases.class_name: cases.classes.texts(),
        **cases.carried,
        **({cases.batch.group_name: cases.carried["group"]} if "group" in cases.carried else {}),
    }


def column_of(cases: CaseBase, name: str, file: str | None = None) -> Symbols:
    """The values of one column. Its name may differ in capitals."""
    columns = columns_of(cases)
    found = columns.get(name, {key.casefold(): each for key, each in columns.items()}.get(name.casefold()))
    if found is None:
        raise InputError(f"there is no column `{name}`", choices(name, columns, "columns"), file=file)
    return found


def members_of(column: Symbols) -> dict[str, Ints]:
    """For each value of a column, the places of the cases that have it."""
    values, places = column.distinct()
    members = np.split(np.argsort(places, kind="stable"), np.cumsum(np.bincount(places)))
    return dict(zip(values, members, strict=False))


class SubsetRows(NamedTuple):
    """One score of a plan or a rule, for each value that has that score."""

    rows: dict[str, LadderRow]
    interaction_p: float | None
    """The p for "its gain over the first plan is the same for all the values"."""


@dataclass(frozen=True, eq=False)
class Subsets:
    """The places of the scored cases that have each value of the `column`."""

    column: str
    members: Mapping[str, Ints]

    @classmethod
    def of(cls, cases: CaseBase, column: str | None) -> "Subsets | None":
        """The subsets that `--by` asks for, if it does."""
        if column is None:
            return None
        if len(members := members_of(column_of(cases, column))) > limits.VALUES_OF_BY:
            hint = f"Name a column with {limits.VALUES_OF_BY:,} values at most."
            raise InputError(f"`{column}` has {len(members):,} values, which is too many for --by", hint)
        return cls(column, members)

    def breakdown(self, whole: Comparison, ladders: Ladders, blocks: Ints) -> "Breakdown":
        """The `ladders` of a `whole` comparison, for each value."""
        return Breakdown(self, ladders, {score: self.ladder(whole, score, blocks) for score in ladders})

    def ladder(self, whole: Comparison, score: Score, blocks: Ints) -> list[SubsetRows]:
        """For each row of the `whole` ladder, its rows for the values. All p-values of plans are corrected.

        `blocks` are what is left out in turn, for the intervals of a score that gives only a number.
        """
        entries = [entry for entry in whole.entries if score.key in entry.estimates]
        rows: list[dict[str, LadderRow]] = [{} for _ in entries]
        gains: list[list[statistics.SubsetGain]] = [[] for _ in entries]
        for value, members in self.members.items():
            if not (first := _restricted(whole.first, score, members, blocks)):
                continue
            within = replace(whole, first=first, groups=whole.groups[members])
            for place, entry in enumerate(entries):
                if own := first if entry is whole.first else _restricted(entry, score, members, blocks):
                    rows[place][value] = within.row(score, own)
                    if own is not first:
                        gain = own.estimates[score.key].minus(first.estimates[score.key])
                        gains[place].append((gain, within.groups, within.dependence(own, gain)))
        plans = [place for place, entry in enumerate(entries) if entry.is_plan]
        tested = {(n, value): row.p for n in plans for value, row in rows[n].items() if row.p is not None}
        for (place, value), p in zip(tested, whole.corrected(list(tested.values())), strict=True):
            rows[place][value] = replace(rows[place][value], p=p)
        found = {n: own_p for n in plans if (own_p := statistics.interaction_p(gains[n])) is not None}
        found = dict(zip(found, whole.corrected(list(found.values())), strict=True))
        return [SubsetRows(own, found.get(place)) for place, own in enumerate(rows)]


def _restricted(entry: Entry, score: Score, members: Ints, blocks: Ints) -> Entry | None:
    """An entry of just some cases; None if they have no such score, as cases of one class have no AUC."""
    runs = [marks[members] for marks in entry.marks[score.key]]
    if not len(members) or not all(math.isfinite(value_of(score, marks)) for marks in runs):
        return None
    estimate = Estimate.average([estimate_of(score, marks, lambda: blocks[members]) for marks in runs])
    right = entry.right[members] if len(entry.right) else entry.right
    closeness = None if entry.closeness is None else entry.closeness[members]
    return Entry(
        entry.expression, {score.key: estimate}, right, entry.label, entry.is_plan, closeness, entry.runs
    )


@dataclass(frozen=True, eq=False)
class Breakdown:
    """For each score, the rows of its `whole` ladder for each of the `subsets`."""

    subsets: Subsets
    whole: Ladders
    ladders: Mapping[Score, Sequence[SubsetRows]]

    def _of_value(self, place: int, value: str) -> Ladders:
        listed = {score: rows[place].rows for score, rows in self.ladders.items() if place < len(rows)}
        return Ladders({score: [rows[value]] for score, rows in listed.items() if value in rows})

    def row_json(self, scores: Sequence[Score], place: int) -> dict[str, Any]:
        """What JSON adds to the plan at `place`: its figures for each value, and the tests between those."""
        by = {}
        for value, members in self.subsets.members.items():
            own = self._of_value(place, value)
            known = [score for score in scores if score in own]
            by[value] = {"cases": len(members), **(own.row_json(known, 0) if known else {})}
        tests = {score.key: rows[place].interaction_p for score, rows in self.ladders.items()}
        return {"by": by, "interaction_p": tests}

    def records(self, only_plans: bool) -> list[dict[str, Any]]:
        """The records of the `whole` ladders, each followed by one for each value, in a column `by`."""
        records = []
        for place, record in enumerate(self.whole.records(only_plans=False)):
            if only_plans and not max(self.whole.values(), key=len)[place].is_plan:
                continue
            tests = {
                f"{score.key}_interaction_p".removeprefix("accuracy_"): rows[place].interaction_p
                for score, rows in self.ladders.items()
                if place < len(rows)
            }
            records.append({"expression": record["expression"], "by": None} | record | tests)
            for value in self.subsets.members:
                records += ({**own, "by": value} for own in self._of_value(place, value).records(False))
        return records
