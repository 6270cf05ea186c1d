"""Scores, ladders and learning curves as text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from biasengine.evaluation.ladder import LadderRow
from biasengine.evaluation.subsets import Breakdown, SubsetRows
from biasengine.plugin.scores import Score
from biasengine.report.blocks import Block, Table, percent

Curve: TypeAlias = Mapping[int, Sequence[LadderRow]]
"""One score's ladder at each number of training cases."""

_LONGEST_NAME, _KEPT_OF_A_NAME = 70, 36


def p_text(p: float) -> str:
    """A p-value, to three places."""
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _places(score: Score, size: float) -> int:
    """How many decimals to show. Only a score without bounds can be of any size."""
    has_unit = score.scale in ("any", "from zero up") and score.span == math.inf
    return max(0, 3 - math.floor(math.log10(abs(size)))) if has_unit and size else 3


def value_text(score: Score, value: float) -> str:
    """A score's value: a percentage, or else a number with three decimals or four digits."""
    return percent(value) if score.scale == "percent" else f"{value:.{_places(score, value)}f}"


def difference_text(score: Score, difference: float, size: float) -> str:
    """A difference between values of about this `size`, with more decimals where it would look like none."""
    shown, places = (100 * difference, 1) if score.scale == "percent" else (difference, _places(score, size))
    while shown and not round(shown, places):
        places += 1
    return f"{shown + 0:+.{places}f}"


def interval_text(score: Score, row: LadderRow) -> str:
    """A row's interval. The bounds of one that starts below 0 are parted by a word."""
    if row.interval is None:
        return "none"
    return (" to " if row.interval[0] < 0 else "–").join(value_text(score, bound) for bound in row.interval)


def ladder_table(score: Score, rows: Sequence[LadderRow], versus: str) -> Table:
    """One score's ladder, with each row's difference from the row that `versus` names."""

    def cells(row: LadderRow) -> list[str]:
        correct = str(row.correct) if isinstance(row.correct, int) else f"{row.correct:.1f}"
        own = [*[correct] * score.counts, value_text(score, row.value), interval_text(score, row)]
        if row.difference is None or row.p is None:
            return [row.name, *own, "", "", ""]
        span = " to ".join(difference_text(score, end, row.value) for end in row.difference_interval or ())
        difference = difference_text(score, row.difference, row.value)
        return [row.name, *own, difference, span or "none", p_text(row.p)]

    own = [*["correct"] * score.counts, score.name, "95% interval"]
    headings = "expression", *own, versus, "95% interval", "p"
    return Table(headings, [cells(row) for row in rows], range(1, len(headings)))


def breakdown_table(score: Score, breakdown: Breakdown, versus: str) -> Table:
    """One score's ladder, with each row's figures for each value of a column below its name."""
    members, rows = breakdown.subsets.members, list[list[str]]()
    headings = [f"by {breakdown.subsets.column}", "cases", *ladder_table(score, [], versus).headings[1:]]
    for whole, within in zip(breakdown.whole[score], breakdown.ladders[score], strict=True):
        rows.append([whole.name, *[""] * (len(headings) - 1)])
        figures = ladder_table(score, list(within.rows.values()), versus).rows
        for value, cells in zip(within.rows, figures, strict=True):
            rows.append([f"  {value or '(empty)'}", f"{len(members[value]):,}", *cells[1:]])
        rows += interaction_row(within, len(headings))
    return Table(headings, rows, range(1, len(headings)))


def interaction_row(within: SubsetRows, width: int) -> list[list[str]]:
    """The row, if there is one, with the p for "the gain is the same for all the values"."""
    p = within.interaction_p
    return [] if p is None else [["  (the gains differ)", *[""] * (width - 2), p_text(p)]]


def curve_table(score: Score, curve: Curve, *, named: bool = False) -> Table:
    """One score's learning curves, a row for each plan. If `named`, the heading says which score."""
    lines = zip(*curve.values(), strict=True)
    rows = [[line[0].name, *(value_text(score, row.value) for row in line)] for line in lines]
    heading = f"{score.name}, by training cases" if named or score.key != "accuracy" else "training cases"
    return Table((heading, *(f"{size:,}" for size in curve)), rows, range(1, len(curve) + 1))


def abridged(blocks: Sequence[Block]) -> list[Block]:
    """The same, with each long expression in a table cut short, numbered, and given in full at the end."""
    numbers: dict[str, int] = {}

    def short(name: str) -> str:
        if len(name) <= _LONGEST_NAME:
            return name
        return f"[{numbers.setdefault(name, len(numbers) + 1)}] {name[:_KEPT_OF_A_NAME].rstrip()}…"

    shortened = [
        replace(block, rows=[[short(row[0]), *row[1:]] for row in block.rows])
        if isinstance(block, Table)
        else block
        for block in blocks
    ]
    return [*shortened, *[""] * bool(numbers), *(f"[{number}] {name}" for name, number in numbers.items())]
