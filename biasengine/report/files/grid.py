"""Plans laid out in rows and columns, for a heat map."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from biasengine.plan.plan import Plan

_MOST_ROWS, _MOST_COLUMNS = 30, 12
_Piece: TypeAlias = tuple[int, str, str]
"""A stage's phase, its bias, and how it is written."""


@dataclass(frozen=True)
class HeatMap:
    """Each plan's score in the cell whose row and column together spell the plan."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[float | None]]
    left_out: int
    """How many plans lie outside the rows and columns that are shown, which are those with the best."""
    depths: Mapping[float, float]
    """Each value's colour, 1 for the best. It goes by rank, or one bad plan would flatten the rest."""


def _pieces(plan: Plan) -> list[_Piece]:
    if plan.open_choices:
        return [(0, "", str(plan))]
    pieces = [(0, stage.offer.name, stage.text) for stage in plan.relabel]
    pieces += [(1, term.stage.offer.name, term.show()) for term in plan.weight]
    pieces += [(2, stage.offer.name, stage.text) for stage in (*plan.discard, *plan.case_biases)]
    return pieces + [(3, "" if s is plan.learner else s.offer.name, s.text) for s in plan.after_arrow]


def _written(pieces: Iterable[_Piece]) -> str:
    text, last = "", None
    for phase, _, piece in pieces:
        text += (" -> " if phase == 3 else " + " if phase == last == 1 else " | ") * bool(text) + piece
        last = phase
    return text


def _in_order(labels: Iterable[str]) -> list[str]:
    """Sorted with numbers by their value: `memory(5)` before `memory(10)`."""
    return sorted(labels, key=lambda label: re.sub(r"(?<![.\d])\d+", lambda n: n[0].zfill(12), label))


def heat_map(values: Mapping[Plan, float], lower_is_better: bool = False) -> HeatMap | None:
    """Each plan is cut in two, a row and a column, at the bias that makes the most compact table.

    There is none if that is one row or one column, which would only repeat the ladder.
    """
    best_first = sorted(values, key=values.__getitem__, reverse=not lower_is_better)
    pieces = {plan: _pieces(plan) for plan in best_first}
    biases = sorted({piece[:2] for own in pieces.values() for piece in own})

    def cut(first: tuple[int, str]) -> dict[tuple[str, str], float]:
        table: dict[tuple[str, str], float] = {}
        for plan, own in pieces.items():
            sides = (p for p in own if p[:2] < first), (p for p in own if p[:2] >= first)
            table.setdefault((_written(sides[0]), _written(sides[1])), values[plan])
        return table

    def sprawl(table: Mapping[tuple[str, str], float]) -> int:
        return len({row for row, _ in table}) + len({column for _, column in table})

    table = min(map(cut, reversed([*biases, (4, "")])), key=sprawl)
    rows = _in_order(list(dict.fromkeys(row for row, _ in table))[:_MOST_ROWS])
    columns = _in_order(list(dict.fromkeys(column for _, column in table))[:_MOST_COLUMNS])
    if min(len(rows), len(columns)) < 2:
        return None
    cells = [[table.get((row, column)) for column in columns] for row in rows]
    shown = [value for row in cells for value in row if value is not None]
    ranked = sorted(set(shown), reverse=lower_is_better)
    depths = {value: rank / len(ranked) for rank, value in enumerate(ranked, 1)}
    rows, columns = [row or "–" for row in rows], [column or "–" for column in columns]
    return HeatMap(rows, columns, cells, len(values) - len(shown), depths)
