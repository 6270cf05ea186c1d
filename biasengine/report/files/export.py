"""`--report FILE`: a page, a table or a plot, by the file's ending."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from biasengine.core.errors import InputError, choices, import_extra
from biasengine.core.files import refuse_overwrite, write_whole
from biasengine.core.model_files import is_model
from biasengine.evaluation.ladder import as_columns
from biasengine.report import tables
from biasengine.report.blocks import Block, Table
from biasengine.report.origin import Origin
from biasengine.report.ratings import RatingResult, main_table, ratings_view
from biasengine.report.results import AnyResult, Summary
from biasengine.report.scores import abridged
from biasengine.searching.findings import SearchResult

_PAGES, _TABLES, _PLOTS = (".html", ".htm"), (".csv", ".tsv", ".md", ".tex"), (".png", ".svg", ".pdf")


def report_kind(path: str, *, ratings: bool = False) -> str:
    """The file's ending. Call it before long work, to learn early that it cannot be written."""
    kind, known = Path(path).suffix.lower(), (*_PAGES * (not ratings), *_TABLES, *_PLOTS)
    if kind not in known:
        message = f"a report{' of ratings' * ratings} cannot have this ending"
        raise InputError(message, choices(kind, known, "endings"), file=path)
    if kind in _PAGES:
        import_extra("jinja2", "report")
    elif kind in _PLOTS:
        import_extra("matplotlib", "plot")
    return kind


def check_outputs(
    reports: Sequence[str], others: Sequence[str | None], inputs: list[str], ratings: bool = False
) -> None:
    """Refuse now, and not after hours of work, any of these files that could not be written."""
    for path in reports:
        report_kind(path, ratings=ratings)
    seen = set()
    for path in filter(None, [*reports, *others]):
        refuse_overwrite(path, inputs)
        if is_model(path):
            raise InputError("this is a model, and would be overwritten", "Choose another name.", file=path)
        if Path(path).is_dir() or not Path(path).parent.is_dir():
            cause = "it is a folder" if Path(path).is_dir() else "its folder does not exist"
            raise InputError(f"cannot be written: {cause}", "Check the path.", file=path)
        if Path(path).resolve() in seen:
            raise InputError("this file is named for two outputs", "Give each its own.", file=path)
        seen.add(Path(path).resolve())


def write_report(result: AnyResult, path: str, top: int = 10, origin: Origin | None = None) -> None:
    """Write a page, a table or a plot, as the ending of `path` says. A search lists its `top` plans.

    A script's report names the `origin` of the result.
    """
    kind = report_kind(path, ratings=isinstance(result, RatingResult))
    shown = result if isinstance(result, RatingResult) else Summary(result, top)
    if origin and isinstance(shown, Summary):
        shown.setting = f"{origin}; {shown.setting}"
    if kind in _PLOTS:
        figure_of(shown, path)
        return
    if kind in (".csv", ".tsv"):
        table = figures_of(result)
        more = origin.cells(table.headings) if origin else {}
        table = Table([*table.headings, *more], [[*row, *more.values()] for row in table.rows])
        text = tables.delimited(table, "," if kind == ".csv" else "\t")
    elif kind in _PAGES and isinstance(shown, Summary):
        from biasengine.report.files.page import page

        text = page(shown)
    else:
        document = tables.markdown_document if kind == ".md" else tables.latex_document
        blocks = [*blocks_of(shown), *[str(origin)] * bool(origin and shown is result)]
        legend = [block for block in blocks if block and isinstance(block, str)]
        text = document([block for block in blocks if isinstance(block, Table)], legend)
    write_text(text, path)


def figure_of(shown: AnyResult | Summary, path: str | None) -> Any:
    """A result's plot, which is written to any `path`."""
    import_extra("matplotlib", "plot")
    from biasengine.report.files import plots, scatter

    if isinstance(shown, RatingResult):
        return scatter.draw(shown, path)
    return plots.draw(shown if isinstance(shown, Summary) else Summary(shown, 10), path)


def write_text(text: str, path: str) -> None:
    """Write a report's text whole, or not at all."""
    with write_whole(path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def blocks_of(shown: Summary | RatingResult) -> list[Block]:
    """The tables, and the lines of their legend."""
    if not isinstance(shown, Summary):
        return ratings_view(shown)
    return abridged(
        [*shown.ladder_tables, *shown.further_tables, *shown.curve_tables, shown.setting, *shown.notes]
    )


def figures_of(result: AnyResult, top: int | None = None) -> Table:
    """Every plan's figures, one to a cell, with accuracies from 0 to 1. Of a search, the `top` plans'."""
    if isinstance(result, RatingResult):
        return main_table(result)

    def cell(value: str | float | None) -> str:
        return value if isinstance(value, str) else "" if value is None else f"{value:.10g}"

    listed = (result.breakdown(top) or result.ladders(top)) if isinstance(result, SearchResult) else result
    columns = as_columns(listed.records(only_plans=False))
    return Table(list(columns), [list(map(cell, row)) for row in zip(*columns.values(), strict=True)])
