"""Views of scores against people's ratings: for one plan, for several, and for a search."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from biasengine.core.errors import InputError, choices
from biasengine.core.files import write_whole
from biasengine.core.images import UNDATED, image_format
from biasengine.evaluation.correlation import Estimate
from biasengine.evaluation.ratings import Agreement, RatingComparison, Ratings
from biasengine.language.print import show_value
from biasengine.report import tables
from biasengine.report.blocks import Block, Table, counted
from biasengine.report.scores import abridged, p_text
from biasengine.report.terminal import show, show_data, show_json
from biasengine.searching.rating_search import RatingSearch

RatingResult: TypeAlias = Ratings | RatingComparison | RatingSearch

_HEADINGS = ("items", "Pearson", "95% interval", "Spearman", "95% interval")
_TABLES: dict[str, Callable[[Table, list[str]], str]] = {
    ".csv": lambda table, _: tables.delimited(table, ","),
    ".tsv": lambda table, _: tables.delimited(table, "\t"),
    ".md": lambda table, legend: tables.markdown_document([table], legend),
    ".tex": lambda table, legend: tables.latex_document([table], legend),
}


def _cells(estimate: Estimate, sign: str = "") -> list[str]:
    value = "" if estimate.value is None else f"{estimate.value:{sign}.3f}"
    return [value, " to ".join(f"{end:{sign}.2f}" for end in estimate.interval or ())]


def _rows(name: str, result: Ratings) -> Iterator[list[str]]:
    """A row for all the items, then an indented one for each subset."""
    subsets = {f"  {value or '(empty)'}": agreement for value, agreement in result.subsets.items()}
    for label, agreement in [(name, result.overall), *subsets.items()]:
        yield [label, f"{agreement.items:,}", *_cells(agreement.pearson), *_cells(agreement.spearman)]


def _setting(result: Ratings) -> str:
    overall: Agreement = result.overall
    return (
        f"{counted(overall.items, 'rated item')}, intervals over {counted(overall.groups, result.items.unit)}"
    )


def correlations_table(result: RatingResult) -> Table:
    """The correlations of a result, with their intervals."""
    if isinstance(result, RatingComparison):
        rows = []
        for plan, gain in zip(result.results, result.differences, strict=True):
            first, *subsets = _rows(plan.expression, plan)
            rows.append([*first, *_cells(gain, "+"), "" if gain.p is None else p_text(gain.p)])
            rows += ([*row, "", "", ""] for row in subsets)
        return Table(("expression", *_HEADINGS, "vs first", "95% interval", "p"), rows, range(1, 9))
    if isinstance(result, RatingSearch):
        rows = [
            *(_rows("held out", result.held_out) if result.held_out else ()),
            *_rows("fitted", result.fitted),
        ]
    else:
        rows = list(_rows("all", result))
    return Table(("", *_HEADINGS), rows, range(1, 6))


def ratings_view(result: RatingResult) -> list[Block]:
    """What the commands show of a result. Scores of items without ratings give no view."""
    if isinstance(result, RatingSearch):
        return _search_view(result)
    if isinstance(result, Ratings):
        return [] if result.items.ratings is None else [_setting(result), correlations_table(result)]
    others = len(result.results) - 1
    note = "vs first and p are for Pearson's r" + f", corrected for {others} comparisons (Holm)" * (
        others > 1
    )
    setting = f"fitted on {counted(result.training_cases, 'case')}; {_setting(result.results[0])}"
    return abridged([setting, correlations_table(result), *[f"{note}."] * bool(others)])


def _search_view(result: RatingSearch) -> list[Block]:
    rows = [
        [
            parameter.name,
            show_value(parameter.value),
            " to ".join(map(show_value, parameter.interval)),
            "reaches the end of its range" if set(parameter.interval) & set(parameter.range) else "",
        ]
        for parameter in result.parameters
    ]
    parameters: list[Block] = ["", Table(("parameter", "value", "95% interval", ""), rows, [1, 2])]
    ranking = Table(("expression", "fitted Pearson"), [(plan, f"{r:.3f}") for plan, r in result.ranking], [1])
    held_out = (
        f"Publish the held-out figure: in {len(result.chosen)} folds, each {result.fitted.items.unit} was"
        " scored by a plan chosen without it."
        if result.held_out
        else "No held-out figure was made, so none here is fit to publish."
    )
    return [
        f"{counted(result.evaluated, 'plan')} fitted on {counted(result.training_cases, 'case')};"
        f" {_setting(result.fitted)}",
        f"best plan: {result.best}",
        *(parameters if rows else ()),
        "",
        correlations_table(result),
        "The fitted figure is optimistic, since the same ratings chose the plan.",
        held_out,
        *(abridged(["", ranking]) if len(result.ranking) > 1 else ()),
    ]


def check_reports(paths: Sequence[str]) -> None:
    """Refuse, before any work, a report of a kind that `write_report` cannot write."""
    for path in paths:
        kind, known = Path(path).suffix.lower(), [*(f".{image}" for image in UNDATED), *_TABLES]
        if kind not in known:
            raise InputError(
                "a report of ratings cannot have this ending", choices(kind, known, "endings"), file=path
            )
        if kind not in _TABLES:
            image_format(path)


def show_scores(result: Ratings, reports: Sequence[str], *, as_json: bool, **keys: str) -> None:
    """Write the items with their scores to standard output, and the correlations to standard error."""
    if reports or result.by:
        result.items.known_ratings()
    if as_json:
        show_json(keys | result.to_json())
    else:
        show_data(result.items.written(result.scores))
        with contextlib.redirect_stdout(sys.stderr):
            show(ratings_view(result))
    for path in reports:
        write_report(result, path)


def write_report(result: RatingResult, path: str) -> None:
    """Write the table of correlations, or a scatter plot for each plan, as the ending of `path` says."""
    if as_text := _TABLES.get(Path(path).suffix.lower()):
        legend = [line for line in ratings_view(result) if line and isinstance(line, str)]
        with write_whole(path) as file:
            file.write(as_text(correlations_table(result), legend).encode())
        return
    from biasengine.report.scatter import draw_scatter

    if isinstance(result, RatingComparison):
        draw_scatter(result.results, path)
    else:
        draw_scatter([result.fitted if isinstance(result, RatingSearch) else result], path)
