"""`--report FILE`: a page, a table or a plot, by the file's ending."""

from collections.abc import Sequence
from pathlib import Path

from biasengine.core.errors import InputError, choices, import_extra, visible
from biasengine.core.files import write_whole
from biasengine.evaluation.results import LadderRow
from biasengine.report import tables
from biasengine.report.blocks import Table
from biasengine.report.scores import abridged, curve_table
from biasengine.report.summary import Summary

_PAGES, _TABLES, _PLOTS = (".html", ".htm"), (".csv", ".tsv", ".md", ".tex"), (".png", ".svg", ".pdf")
_COLUMNS = (
    *("expression", "correct", "accuracy", "low", "high"),
    *("difference", "difference_low", "difference_high", "p", "p_uncorrected"),
)


def report_kind(path: str) -> str:
    """The file's ending. Call it before long work, to learn early that it cannot be written."""
    kind, known = Path(path).suffix.lower(), (*_PAGES, *_TABLES, *_PLOTS)
    if kind not in known:
        raise InputError("a report cannot have this ending", choices(kind, known, "endings"), file=path)
    if kind in _PAGES:
        import_extra("jinja2", "report")
    elif kind in _PLOTS:
        import_extra("matplotlib", "plot")
    return kind


def write_report(summary: Summary, path: str) -> None:
    kind = report_kind(path)
    if kind in _PLOTS:
        from biasengine.report.plots import draw

        draw(summary, path)
        return
    if kind in _PAGES:
        from biasengine.report.page import page

        text = page(summary)
    elif kind in (".csv", ".tsv"):
        text = tables.delimited(_figures(summary), "," if kind == ".csv" else "\t")
    else:
        blocks = abridged([summary.ladder, *([curve_table(summary.curve)] if summary.curve else [])])
        shown = [block for block in blocks if isinstance(block, Table)]
        remarks = [summary.setting, *summary.notes, *(b for b in blocks if b and isinstance(b, str))]
        if kind == ".md":
            text = "\n".join(
                [*map(tables.markdown, shown), *(tables.markdown_text(r) + "\n" for r in remarks)]
            )
        else:
            text = "".join(f"% {visible(r)}\n" for r in remarks) + "\n".join(map(tables.latex, shown))
    with write_whole(path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def _figures(summary: Summary) -> Table:
    """Every plan's figures, one to a cell, with accuracies from 0 to 1."""

    def cells(row: LadderRow) -> Sequence[str]:
        spans = *row.interval, row.difference, *(row.difference_interval or (None, None))
        figures = row.correct, row.accuracy, *spans, row.p, row.p_uncorrected
        return [row.name, *("" if figure is None else f"{figure:.10g}" for figure in figures)]

    if not summary.curve:
        return Table(_COLUMNS, [cells(row) for row in summary.all_rows()])
    lines = [[str(size), *cells(row)] for size, rows in summary.curve.items() for row in rows]
    return Table(("training_cases", *_COLUMNS), lines)
