"""The view of a search."""

from collections.abc import Sequence

from biasengine.evaluation.ladder import LadderRow
from biasengine.report.blocks import Block, Table, counted
from biasengine.report.scores import abridged, interval_text, ladder_table, method_notes, value_text
from biasengine.searching.findings import SearchResult

VERSUS = "vs start"


def search_setting(result: SearchResult) -> str:
    """The first line of the output: the cases, the folds and how much was searched."""
    experiment = result.experiment
    text = f"{counted(len(experiment.cases), 'case')}, {experiment.method}; "
    text += f"{result.strategy} search, {counted(result.evaluated, 'plan')} tried"
    if result.passed_over:
        text += f", {result.passed_over:,} passed over as unsuited"
    return text + (", then time ran out" if result.out_of_time else "")


def headline(result: SearchResult, rows: Sequence[LadderRow]) -> list[tuple[str, str, str]]:
    """The figures that matter, the honest one first: each with its name and a remark."""
    score, nested = result.score, ("not made", "so no figure here is fit to publish")
    of_score = "" if score.key == "accuracy" else f" ({score.name})"
    if result.chosen:
        remark = f"what to expect on new cases, and to publish (95% interval {interval_text(score, rows[0])})"
        nested = value_text(score, rows[0].value), remark
    own = "optimistic, since the same folds chose it"
    return [
        (f"nested estimate{of_score}", *nested),
        ("best plan's own score", value_text(score, result.best_score), own),
    ]


def search_notes(result: SearchResult) -> list[str]:
    """The lines below the ladder."""
    others = result.evaluated - 1
    notes = [f"The start is: {result.start}"]
    notes += method_notes(
        [result.score], result.significance, f"{others:,} comparisons (Bonferroni)" if others > 1 else ""
    )
    if result.chosen:
        times, folds = result.chosen.count(result.plan), len(result.chosen)
        notes.append(f"The nested searches chose the same plan in {times} of the {folds} outer folds.")
    return notes


def search_view(result: SearchResult, most: int = 10) -> list[Block]:
    """The nested estimate, then a ladder of the `most` best plans."""
    rows = result.ladder(most)
    blocks: list[Block] = [
        search_setting(result),
        Table(("", "", ""), headline(result, rows), [1]),
        f"best plan: {result.best}",
        "",
        ladder_table(result.score, rows, VERSUS),
        *search_notes(result),
    ]
    return abridged(blocks)
