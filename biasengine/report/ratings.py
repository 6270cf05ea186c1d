"""Views of scores against people's responses: for one plan, for several, and for a search."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.ratings import Figure, RatingComparison, Ratings, difference_of
from biasengine.report.blocks import Block, Table, counted
from biasengine.report.fits import fits_table, parameters_table, participants_table, verdict
from biasengine.report.scores import abridged, interaction_row, p_text
from biasengine.searching.rating_search import RatingSearch

RatingResult: TypeAlias = Ratings | RatingComparison | RatingSearch


def _cells(figure: Figure, sign: str = "") -> list[str]:
    value = "" if figure.value is None else f"{figure.value:{sign}.3f}"
    return [value, " to ".join(f"{end:{sign}.2f}" for end in figure.interval or ())]


def _title(key: str) -> str:
    return "RMSE" if key == "rmse" else key.replace("_", "-").capitalize()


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
    what, over = counted(items, "rated item"), counted(groups, result.items.unit)
    if isinstance(responses := result.items, Responses):
        if responses.kind != "ratings":
            size = int(responses.rows.value.sum()) if responses.kind == "choices" else items
            what = counted(size, responses.kind.removesuffix("s"))
        what += f" by {counted(len(responses.people), 'participant')}" * (len(responses.people) > 1)
    return f"{what}, intervals over {over}"


def main_table(result: RatingResult) -> Table:
    """The table that a .csv or .tsv file gets: each person's fit, the plans' fits, or the correlations."""
    if isinstance(result, RatingSearch) and result.participants:
        return participants_table(result)
    if isinstance(result, Ratings):
        return correlations_table(result)
    first = result.fitted if isinstance(result, RatingSearch) else result.results[0]
    return (
        correlations_table(result) if first.items.kind == "ratings" else fits_table(result, first.responses)
    )


def _correlations(result: RatingResult, first: Ratings) -> list[Block]:
    """The table of correlations, where the table of fits does not say as much."""
    return [correlations_table(result), ""] if first.items.kind == "ratings" or first.by else []


def correlations_table(result: RatingResult) -> Table:
    """The correlations of a result, with their intervals."""
    if isinstance(result, RatingComparison):
        rows = []
        for plan, overall, within in zip(result.results, result.differences, result.breakdown, strict=True):
            gains = [overall, *(difference_of(within.rows.get(value)) for value in plan.subsets)]
            for row, gain in zip(_rows(plan.expression, plan), gains, strict=True):
                rows.append([*row, *_cells(gain, "+"), "" if gain.p is None else p_text(gain.p)])
            rows += interaction_row(within, len(rows[0]))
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
    first = result.results[0]
    setting = f"fitted on {counted(result.training_cases, 'case')}; {_setting(first)}"
    tables = [*_correlations(result, first), fits_table(result, first.responses)]
    said = verdict(first, result.null, first.responses, "The first plan") if result.null else ()
    return abridged([setting, *tables, *_test_note(result.score.key, len(result.results) - 1, ""), *said])


def _test_note(key: str, others: int, how: str) -> list[str]:
    by = "Pearson's r" if key == "pearson" else _title(key)
    note = f"vs first and p are for {by}{how}" + f", corrected for {others} comparisons (Holm)" * (others > 1)
    return [f"{note}."] * bool(others or key in ("log_likelihood", "rmse"))


def _shares(title: str, shares: Mapping[str, float]) -> list[str]:
    return [f"{title}: " + ", ".join(f"{name} {share:.3f}" for name, share in shares.items())] * bool(shares)


def _search_view(result: RatingSearch, top: int) -> list[Block]:
    fitted, responses = result.fitted, result.fitted.responses
    listed = [(plan, f"{value:.3f}") for plan, value in result.ranking[:top]]
    ranking = Table(("expression", f"fitted {_title(result.objective)}"), listed, [1])
    notes = ["No held-out figure was made, so none here is fit to publish."]
    if result.held_out and result.null.held_out:
        how = f"in {len(result.chosen)} folds, each {responses.unit}"
        notes = [
            f"Publish the held-out figure: {how} was scored by a plan chosen without it.",
            *_test_note(result.objective, len(result.plans) - 1, " on held-out items"),
            *verdict(result.held_out, result.null.held_out, responses, "Held out, the best plan"),
        ]
    people: list[Block] = [
        "",
        participants_table(result),
        "A value is in doubt if its interval reaches an end of its range.",
    ]
    return [
        f"{counted(result.evaluated, 'plan')} fitted on {counted(result.training_cases, 'case')};"
        f" {_setting(fitted)}",
        f"best plan: {result.best}",
        *(["", parameters_table(result.parameters)] if result.parameters else ()),
        *_shares("shares of the weight", result.attention),
        *_shares("shares of the bias", result.biases),
        "",
        *_correlations(result, fitted),
        *abridged([fits_table(result, responses)]),
        f"The fitted figure is optimistic, since the same {responses.kind} chose the plan.",
        *verdict(fitted, result.null.fitted, responses, "As fitted, the best plan"),
        *notes,
        *(abridged(["", ranking]) if len(result.ranking) > len(result.plans) else ()),
        *(people if result.participants else ()),
    ]
