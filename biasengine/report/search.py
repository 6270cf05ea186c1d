"""The view of a search."""

from collections.abc import Sequence

from biasengine.evaluation.findings import SearchResult
from biasengine.evaluation.results import LadderRow
from biasengine.report.blocks import Block, Table, counted, percent
from biasengine.report.scores import abridged, interval_text, ladder_table, p_note

VERSUS = "vs start"


def search_setting(result: SearchResult) -> str:
    experiment = result.experiment
    text = f"{counted(len(experiment.cases), 'case')}, {experiment.method}; "
    text += f"{result.strategy} search, {counted(result.evaluated, 'plan')} tried"
    if result.passed_over:
        text += f", {result.passed_over:,} passed over as unsuited"
    return text + (", then time ran out" if result.out_of_time else "")


def verdict(result: SearchResult, rows: Sequence[LadderRow]) -> list[tuple[str, str, str]]:
    """The figures that matter, the honest one first: each with its name and a remark."""
    nested = ("not made", "so no figure here is fit to publish")
    if result.nested is not None:
        remark = f"what to expect on new cases, and to publish (95% interval {interval_text(rows[0])})"
        nested = percent(rows[0].accuracy), remark
    own = "optimistic, since the same folds chose it"
    return [("nested estimate", *nested), ("best plan's own score", percent(result.best_accuracy), own)]


def search_notes(result: SearchResult) -> list[str]:
    others = result.evaluated - 1
    notes = [f"The start is: {result.start}"]
    notes += p_note(result.significance, f"{others:,} comparisons (Bonferroni)" if others > 1 else "")
    if result.chosen:
        times, folds = result.chosen.count(result.plan), len(result.chosen)
        notes.append(f"Without their own cases, {times} of the {folds} outer folds chose the best plan too.")
    return notes


def search_view(result: SearchResult, most: int = 10) -> list[Block]:
    rows = result.ladder(most)
    blocks: list[Block] = [
        search_setting(result),
        Table(("", "", ""), verdict(result, rows), [1]),
        f"best plan: {result.best}",
        "",
        ladder_table(rows, VERSUS),
        *search_notes(result),
    ]
    return abridged(blocks)
