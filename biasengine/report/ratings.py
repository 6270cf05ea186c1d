"""Views of scores against people's ratings: for one plan, for several, and for a search."""

from collections.abc import Iterator
from typing import TypeAlias

from biasengine.evaluation.ratings import Figure, RatingComparison, Ratings
from biasengine.language.print import show_value
from biasengine.report.blocks import Block, Table, counted
from biasengine.report.scores import abridged, p_text
from biasengine.searching.rating_search import RatingSearch

RatingResult: TypeAlias = Ratings | RatingComparison | RatingSearch


def _cells(figure: Figure, sign: str = "") -> list[str]:
    value = "" if figure.value is None else f"{figure.value:{sign}.3f}"
    return [value, " to ".join(f"{end:{sign}.2f}" for end in figure.interval or ())]


def _title(key: str) -> str:
    return key.replace("_", "-").capitalize()


def _headings(result: Ratings) -> list[str]:
    return ["items", *(text for score in result.measures for text in (_title(score.key), "95% interval"))]


def _rows(name: str, result: Ratings) -> Iterator[list[str]]:
    """A row for all the items, then an indented one for each subset."""
    subsets = {f"  {value or '(empty)'}": agreement for value, agreement in result.subsets.items()}
    for label, agreement in [(name, result.overall), *subsets.items()]:
        cells = (cell for figure in agreement.figures.values() for cell in _cells(figure))
        yield [label, f"{agreement.items:,}", *cells]


def _setting(result: Ratings) -> str:
    items, groups = result.overall.items, result.overall.groups
    return f"{counted(items, 'rated item')}, intervals over {counted(groups, result.items.unit)}"


def correlations_table(result: RatingResult) -> Table:
    """The correlations of a result, with their intervals."""
    if isinstance(result, RatingComparison):
        rows = []
        for plan, gain in zip(result.results, result.differences, strict=True):
            first, *subsets = _rows(plan.expression, plan)
            rows.append([*first, *_cells(gain, "+"), "" if gain.p is None else p_text(gain.p)])
            rows += ([*row, "", "", ""] for row in subsets)
        headings = ["expression", *_headings(result.results[0]), "vs first", "95% interval", "p"]
    elif isinstance(result, RatingSearch):
        held_out = _rows("held out", result.held_out) if result.held_out else ()
        rows, headings = [*held_out, *_rows("fitted", result.fitted)], ["", *_headings(result.fitted)]
    else:
        rows, headings = list(_rows("all", result)), ["", *_headings(result)]
    return Table(headings, rows, range(1, len(headings)))


def ratings_view(result: RatingResult, top: int = 10) -> list[Block]:
    """What the commands show of a result. Scores of items without ratings give no view."""
    if isinstance(result, RatingSearch):
        return _search_view(result, top)
    if isinstance(result, Ratings):
        return [] if result.items.ratings is None else [_setting(result), correlations_table(result)]
    others = len(result.results) - 1
    by = "Pearson's r" if result.score.key == "pearson" else _title(result.score.key)
    note = f"vs first and p are for {by}" + f", corrected for {others} comparisons (Holm)" * (others > 1)
    setting = f"fitted on {counted(result.training_cases, 'case')}; {_setting(result.results[0])}"
    return abridged([setting, correlations_table(result), *[f"{note}."] * bool(others)])


def _search_view(result: RatingSearch, top: int) -> list[Block]:
    rows = []
    for each in result.parameters:
        remark = "reaches the end of its range" if set(each.interval) & set(each.range) else ""
        rows.append([each.name, show_value(each.value), " to ".join(map(show_value, each.interval)), remark])
    parameters: list[Block] = ["", Table(("parameter", "value", "95% interval", ""), rows, [1, 2])]
    listed = [(plan, f"{value:.3f}") for plan, value in result.ranking[:top]]
    ranking = Table(("expression", f"fitted {_title(result.objective)}"), listed, [1])
    held_out = "No held-out figure was made, so none here is fit to publish."
    if result.held_out:
        how = f"in {len(result.chosen)} folds, each {result.fitted.items.unit}"
        held_out = f"Publish the held-out figure: {how} was scored by a plan chosen without it."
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
