"""Views of an evaluation."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from biasengine.cases.arrays import Bools
from biasengine.evaluation.results import Evaluation
from biasengine.formulas import guard_cell
from biasengine.report.blocks import Block, Table, counted, percent


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def scores_table(evaluation: Evaluation) -> Table:
    first = evaluation.results[0].right

    def row(name: str, right: Bools) -> list[str]:
        low, high = evaluation.interval(right)
        cells = [name, str(right.sum()), percent(right.mean()), f"{percent(low)}–{percent(high)}"]
        if right is first:
            return [*cells, "", ""]
        return [*cells, f"{100 * (right.mean() - first.mean()):+.1f}", p_text(evaluation.p_value(right))]

    rows = [row(result.expression, result.right) for result in evaluation.results]
    for name, right in evaluation.yardsticks.items():
        rows.append(row("(default rule)" if name == "default" else f"({name})", right))
    return Table(("expression", "correct", "accuracy", "95% interval", "vs first", "p"), rows, range(1, 6))


def scores_view(evaluation: Evaluation) -> list[Block]:
    return [f"{counted(len(evaluation.cases), 'case')}, {evaluation.method}", scores_table(evaluation)]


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


def delimited(table: Table, delimiter: str) -> str:
    """A table as CSV or TSV. A cell that a spreadsheet would run gets an apostrophe before it."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(guard_cell, row) for row in (table.headings, *table.rows))
    return out.getvalue()
