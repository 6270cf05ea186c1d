"""A column's values against the class."""

import math
from typing import Any

import numpy as np

from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.subsets import column_of, members_of
from biasengine.report.blocks import Block, Table, counted, number, percent

_MOST_VALUES, _MOST_CLASSES, _RANGES = 20, 6, 8


def column_json(cases: CaseBase, name: str) -> dict[str, Any]:
    """For each value of a column, the commonest first: its cases, and their classes or their mean.

    Many different numbers are taken in ranges, from the lowest.
    """
    column, classes = column_of(cases, name), column_of(cases, cases.class_name)
    numbers = column.numbers()
    if len(np.unique(numbers[column.present])) > _MOST_VALUES and not np.isnan(numbers[column.present]).any():
        known = np.sort(numbers[column.present])
        starts = np.unique(known[np.arange(_RANGES) * len(known) // _RANGES])
        ends = [*known[known.searchsorted(starts[1:]) - 1], known[-1]]
        texts = [f"{a:.10g} to {b:.10g}" if a < b else f"{a:.10g}" for a, b in zip(starts, ends, strict=True)]
        members = members_of(
            Symbols.of(texts)[starts.searchsorted(numbers, "right") - 1].where(column.present)
        )
        order = [text for text in (*texts, "") if text in members]
    else:
        members = members_of(column)
        order = sorted(members, key=lambda value: -len(members[value]))
    values: dict[str, dict[str, Any]] = {value: {"cases": len(members[value])} for value in order}
    for value, found in values.items():
        own = classes[members[value]]
        if cases.classes.numeric:
            found["mean"] = math.fsum(own.numbers()) / len(own)
        else:
            found["classes"] = {label: len(places) for label, places in members_of(own).items()}
    return {"column": name, "values": values}


def column_view(record: dict[str, Any]) -> list[Block]:
    """What `column_json` gave, with the commonest classes as percentages of each value's cases."""
    values, totals = record["values"], dict[str, int]()
    for found in values.values():
        totals |= {label: totals.get(label, 0) + count for label, count in found.get("classes", {}).items()}
    labels = sorted(totals, key=lambda label: (-totals[label], label))[:_MOST_CLASSES]
    rows = [
        [value or "(empty)", f"{found['cases']:,}", *([] if labels else [number(found["mean"])])]
        + [percent(found["classes"].get(label, 0) / found["cases"]) for label in labels]
        for value, found in list(values.items())[:_MOST_VALUES]
    ]
    headings = [record["column"], "cases", *([f"% {label or '(none)'}" for label in labels] or ["mean"])]
    more = len(values) - len(rows)
    return [
        Table(headings, rows, range(1, len(headings))),
        *[f"and {counted(more, 'rarer value')}"] * bool(more),
    ]
