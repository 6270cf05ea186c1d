"""Views of an evaluation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from biasengine.evaluation.results import Evaluation, LadderRow, Significance
from biasengine.report.blocks import Block, Table, counted, percent

_LONGEST_NAME, _KEPT_OF_A_NAME = 70, 36


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _points(share: float) -> str:
    return f"{round(100 * share, 1) + 0:+.1f}"


def interval_text(row: LadderRow) -> str:
    return "–".join(map(percent, row.interval))


def ladder_table(rows: Sequence[LadderRow], versus: str = "vs first") -> Table:
    def texts(row: LadderRow) -> list[str]:
        correct = str(row.correct) if isinstance(row.correct, int) else f"{row.correct:.1f}"
        cells = [row.name, correct, percent(row.accuracy), interval_text(row)]
        if row.difference is None or row.difference_interval is None or row.p is None:
            return [*cells, "", "", ""]
        span = " to ".join(map(_points, row.difference_interval))
        return [*cells, _points(row.difference), span, p_text(row.p)]

    headings = ("expression", "correct", "accuracy", "95% interval", versus, "95% interval", "p")
    return Table(headings, [texts(row) for row in rows], range(1, 7))


def p_note(significance: Significance, correction: str) -> list[str]:
    """What the column `p` holds, unless that is just the paired test."""
    test = "a paired test" if significance == "paired" else "the chi-square test"
    if not correction:
        return [] if significance == "paired" else [f"p is by {test}."]
    return [f"p is by {test}; the plans' are corrected for {correction}."]


def scores_notes(evaluation: Evaluation) -> list[str]:
    others = len(evaluation.results) - 1
    return p_note(evaluation.significance, f"{others} comparisons (Holm)" if others > 1 else "")


def curve_points(evaluation: Evaluation) -> dict[int, list[LadderRow]]:
    """The ladder at each number of training cases, the full number last."""
    points = {**evaluation.curve, evaluation.training_size: evaluation}
    return {size: point.ladder() for size, point in points.items()}


def curve_table(points: Mapping[int, Sequence[LadderRow]]) -> Table:
    lines = zip(*points.values(), strict=True)
    rows = [[line[0].name, *(percent(row.accuracy) for row in line)] for line in lines]
    return Table(("training cases", *(f"{size:,}" for size in points)), rows, range(1, len(points) + 1))


def setting(evaluation: Evaluation) -> str:
    return f"{counted(len(evaluation.cases), 'case')}, {evaluation.method}"


def scores_view(evaluation: Evaluation) -> list[Block]:
    blocks: list[Block] = [setting(evaluation), ladder_table(evaluation.ladder()), *scores_notes(evaluation)]
    return abridged([*blocks, "", curve_table(curve_points(evaluation))] if evaluation.curve else blocks)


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


def prediction_records(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    """One record for each plan and case."""
    cases = evaluation.cases
    ids = cases.ids()
    for result in evaluation.results:
        for number, prediction in enumerate(result.answers.predictions):
            yield {
                "id": ids[number],
                "expression": result.expression,
                "class": list(cases.classes[number] or ()),
                "prediction": prediction,
                "correct": bool(result.right[number]),
                "votes": result.answers.votes(number),
            }


def predictions_table(evaluation: Evaluation) -> Table:
    rows = [
        (
            record["id"],
            record["expression"],
            " or ".join(record["class"]),
            record["prediction"],
            str(record["correct"]).lower(),
        )
        for record in prediction_records(evaluation)
    ]
    return Table(("id", "expression", "class", "prediction", "correct"), rows)
