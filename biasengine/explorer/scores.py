"""The score as the page shows it."""

from collections.abc import Iterable
from typing import Any

from biasengine.evaluation.results import Evaluation, Result
from biasengine.explorer.exploration import Exploration, Scored
from biasengine.report.blocks import Block, Heading, Table
from biasengine.report.results import Summary, result_view


def blocks_json(blocks: Iterable[Block]) -> list[Any]:
    """A view as JSON: a line as its text, and a heading or a table as its fields."""
    return [
        {**vars(block), "numeric": [*block.numeric]}
        if isinstance(block, Table)
        else vars(block)
        if isinstance(block, Heading)
        else block
        for block in blocks
        if block
    ]


def score_view(exploration: Exploration, scored: Scored, before: Result | None) -> dict[str, Any]:
    """The first score of each plan and rule, and what the current plan fixed and broke.

    `before` is the result of the plan that was shown last. A fit to people has only its `details`.
    """
    result = scored.result
    if not isinstance(result, Evaluation):
        return {"details": blocks_json(result_view(result))}
    summary, current = Summary(result, 0), result.results[-1]

    def changes(other: Result | None) -> dict[str, Any] | None:
        if other is None or other is current or result.cases.classes.numeric:
            return None
        fixed, broke = current.right & ~other.right, other.right & ~current.right
        return {"from": other.expression, "fixed": int(fixed.sum()), "broke": int(broke.sum())}

    table, ladder = summary.ladder_tables[0], summary.ladders[summary.score]
    first = 1 + summary.score.counts  # the name is the row's own, and the count would be one figure too many
    compared = [*result.results, *[None] * len(result.rules)]
    rows = [
        {"name": row.name, "cells": cells[first:], "value": row.value, "interval": row.interval}
        | {"changes": changes(other)}
        for row, cells, other in zip(ladder, table.rows, compared, strict=False)
    ]
    whole = len(exploration.loaded.cases)
    sample = f"A sample first, learning from {len(result.experiment.training):,} of {whole:,} cases: "
    return {
        "sample": scored.sample is not None,
        "setting": sample * (scored.sample is not None) + summary.setting,
        "headings": table.headings[first:],
        "rows": rows,
        "plans": len(result.results),
        "changes": changes(before),
        "by": blocks_json(summary.further_tables[:1]),
        "details": blocks_json([*summary.ladder_tables[1:], *summary.notes, *summary.curve_tables]),
    }
