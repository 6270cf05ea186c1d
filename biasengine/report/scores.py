"""Views of an evaluation."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from biasengine.evaluation.ladder import LadderRow
from biasengine.evaluation.results import Evaluation, curve_points
from biasengine.plugin.scores import Score
from biasengine.report.blocks import Block, Table, counted, percent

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


def ladder_table(score: Score, rows: Sequence[LadderRow], versus: str = "vs first") -> Table:
    """One score's ladder, with each row's difference from the row that `versus` names."""

    def cells(row: LadderRow) -> list[str]:
        correct = str(row.correct) if isinstance(row.correct, int) else f"{row.correct:.1f}"
        own = [*[correct] * score.counts, value_text(score, row.value), interval_text(score, row)]
        if row.difference is None or row.p is None:
            return [row.name, *own, "", "", ""]
        span = " to ".join(difference_text(score, end, row.value) for end in row.difference_interval or ())
        return [
            row.name,
            *own,
            difference_text(score, row.difference, row.value),
            span or "none",
            p_text(row.p),
        ]

    own = [*["correct"] * score.counts, score.name, "95% interval"]
    headings = "expression", *own, versus, "95% interval", "p"
    return Table(headings, [cells(row) for row in rows], range(1, len(headings)))


def curve_table(score: Score, curve: Curve, *, named: bool = False) -> Table:
    """One score's learning curves, a row for each plan. If `named`, the heading says which score."""
    lines = zip(*curve.values(), strict=True)
    rows = [[line[0].name, *(value_text(score, row.value) for row in line)] for line in lines]
    heading = f"{score.name}, by training cases" if named or score.key != "accuracy" else "training cases"
    return Table((heading, *(f"{size:,}" for size in curve)), rows, range(1, len(curve) + 1))


def curves_of(evaluation: Evaluation) -> dict[Score, Curve]:
    """Each score's learning curves; none if the evaluation has no sizes."""
    points = curve_points(evaluation).items()
    scores = evaluation.scores if evaluation.curve else ()
    return {score: {size: point.ladder(score.name) for size, point in points} for score in scores}


def method_notes(scores: Sequence[Score], significance: str, correction: str) -> list[str]:
    """What the column `p` holds, unless that is just the paired test; and which scores are errors."""
    chi_square = significance != "paired" and any(score.counts for score in scores)
    test = "the chi-square test" if chi_square else "a paired test"
    test += " for the accuracy, and else by a paired test" * (chi_square and len(scores) > 1)
    corrected = correction and f"; the plans' are corrected for {correction}"
    errors = ", ".join(score.name for score in scores if score.lower_is_better)
    return [
        *[f"p is by {test}{corrected}."] * bool(correction or chi_square),
        *[f"Lower is better for {errors}."] * bool(errors),
    ]


def _disagrees(row: LadderRow) -> bool:
    """Whether a difference is significant by its test, and yet well within chance by its interval."""
    if row.p is None or row.difference_interval is None:
        return False
    low, high = row.difference_interval
    return row.p < 0.05 and min(-low, high) > (high - low) / 20


def scores_notes(evaluation: Evaluation) -> list[str]:
    """The lines below the ladders: on the method, on the default rule's part, and each label's plan."""
    others, results = len(evaluation.results) - 1, evaluation.results
    correction = f"{others} comparisons (Holm)" if others > 1 else ""
    notes = method_notes(evaluation.scores, evaluation.significance, correction)
    rows = (row for score in evaluation.scores for row in evaluation.ladder(score.name))
    if evaluation.significance == "paired" and any(map(_disagrees, rows)):
        notes.append(
            "Where p is small but the interval holds 0, go by the interval: a few groups weigh most."
        )
    if most := max(int(result.answers.by_default.sum()) for result in results):
        count = f"{'at most ' * bool(others)}{counted(most, 'case')}"
        notes.append(f"Nothing voted in {count}, so the default rule answered there.")
    return notes + [f"{result.label}: {result.expression}" for result in results if result.label]


def setting(evaluation: Evaluation) -> str:
    """The first line of the output: how many cases were scored, and how."""
    return f"{counted(len(evaluation.cases), 'case')}, {evaluation.method}"


def spaced(tables: Iterable[Table]) -> list[Block]:
    """The tables, with an empty line before each."""
    return [block for table in tables for block in ("", table)]


def scores_view(evaluation: Evaluation) -> list[Block]:
    """A ladder for each score, the notes, and any learning curves."""
    ladders = (ladder_table(score, evaluation.ladder(score.name)) for score in evaluation.scores)
    curves = curves_of(evaluation)
    curve_tables = (curve_table(score, curve, named=len(curves) > 1) for score, curve in curves.items())
    return abridged(
        [setting(evaluation), *spaced(ladders)[1:], *scores_notes(evaluation), *spaced(curve_tables)]
    )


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
