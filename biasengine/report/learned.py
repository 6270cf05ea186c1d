"""Showing what a learner found, such as its coefficients."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from biasengine.report.blocks import Block, Heading, Table, number

_MOST_ROWS = 40


def learned_view(tables: Mapping[str, Sequence[Mapping[str, Any]]]) -> Iterator[Block]:
    """The tables of `Model.learned`. Of a long one, the rows whose last number is furthest from 0."""
    for title, records in tables.items():
        if not records:
            continue
        headings, shown = list(records[0]), list(records)
        numeric = [place for place, name in enumerate(headings) if isinstance(shown[0][name], float)]
        if len(shown) > _MOST_ROWS and numeric:
            shown.sort(key=lambda record: -abs(record[headings[numeric[-1]]]))
        yield Heading(title.capitalize())
        rows = [[_cell(record[name]) for name in headings] for record in shown[:_MOST_ROWS]]
        yield Table(headings, rows, numeric)
        if len(shown) > _MOST_ROWS:
            yield f"These are {_MOST_ROWS} of {len(shown):,}; --json gives them all."


def _cell(value: object) -> str:
    return number(value) if isinstance(value, float) else "" if value is None else str(value) or "nil"
