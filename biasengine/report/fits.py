"""The table of a fit to people: each plan's figures, between those of the null model and the ceiling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from biasengine.evaluation.people.goodness import Goodness, ceiling
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.ratings import Figure, RatingComparison, Ratings, null_ratings
from biasengine.language.print import show_value
from biasengine.report.blocks import Table
from biasengine.report.scores import p_text
from biasengine.searching.rating_search import FittedParameter, RatingSearch

_COLUMNS = {
    "free_parameters": ("free", "d"),
    "log_likelihood": ("ln L", ".1f"),
    "log_loss": ("log-loss", ".3f"),
    "aic": ("AIC", ".1f"),
    "bic": ("BIC", ".1f"),
    "rmse": ("RMSE", ".3f"),
    "pearson": ("r", ".3f"),
}
_LITTLE = 0.25
"""A plan that comes less than this share of the way from the null model to the ceiling explains little."""


def _cells(fit: Goodness, gain: Figure | None = None) -> list[str]:
    cells = [
        "" if (value := vars(fit)[key]) is None else f"{value:{form}}" for key, (_, form) in _COLUMNS.items()
    ]
    if gain is None or gain.value is None:
        return [*cells, "", ""]
    return [
        *cells,
        f"{gain.value:+.{1 if abs(gain.value) >= 10 else 3}f}",
        "" if gain.p is None else p_text(gain.p),
    ]


def _table(first: str, rows: Sequence[Sequence[str]], more: Sequence[str] = ()) -> Table:
    """A table of `_cells`, without its empty columns."""
    headings = [first, *more, *(heading for heading, _ in _COLUMNS.values()), "vs first", "p"]
    kept = [place for place in range(len(headings)) if any(row[place] for row in rows)]
    return Table(
        [headings[place] for place in kept],
        [[row[place] for place in kept] for row in rows],
        range(1, len(kept)),
    )


def fits_table(result: RatingComparison | RatingSearch, responses: Responses) -> Table:
    """Each plan's figures on the fitted items and on held-out ones, with the test against the first plan."""
    rows: list[list[str]] = []
    if isinstance(result, RatingSearch):
        for (fitted, held_out), gain in zip([*result.plans, result.null], result.differences, strict=True):
            rows.append([fitted.expression, *_cells(fitted.fit)])
            if held_out:  # the null model's r would only show which items each fold left out
                fit = (
                    replace(held_out.fit, pearson=None) if held_out is result.null.held_out else held_out.fit
                )
                rows.append(["  held out", *_cells(fit, gain)])
    else:
        null = null_ratings(responses, result.results[0].measures)
        for own, gain in zip(
            [*result.results, null], [*result.differences, result.null_difference], strict=True
        ):
            rows.append([own.expression, *_cells(own.fit, gain)])
    best = ceiling(responses)
    return _table("expression", [*rows, *([["(ceiling)", *_cells(best)]] if best else ())])


def verdict(plan: Ratings, null: Ratings, responses: Responses, how: str) -> Iterator[str]:
    """How much of what can be explained a plan explains, in a sentence or two. `how` says which figures."""
    best, own, worst = ceiling(responses) or Goodness(), plan.fit, null.fit
    if own.log_loss is not None and worst.log_loss is not None and best.log_loss is not None:
        losses = worst.log_loss, own.log_loss, best.log_loss
    else:
        losses = (worst.rmse or 0) ** 2, (own.rmse or 0) ** 2, (best.rmse or 0) ** 2
    if losses[0] - losses[2] < 1e-12:
        return
    share, goal = (
        (losses[0] - losses[1]) / (losses[0] - losses[2]),
        "no error" if best == Goodness() else "the ceiling",
    )
    if share <= 0:
        yield f"{how} does no better than the null model, which knows nothing of the items."
    else:
        little = " So it explains little of how the items differ." * (share < _LITTLE)
        yield f"{how} comes {share:.0%} of the way from the null model to {goal}.{little}"


def parameters_table(parameters: Sequence[FittedParameter]) -> Table:
    """Each parameter with its interval, and any doubt about it."""
    rows = [
        [p.name, show_value(p.value), " to ".join(map(show_value, p.interval)), p.remark] for p in parameters
    ]
    return Table(("parameter", "value", "95% interval", ""), rows, [1, 2])


def participants_table(result: RatingSearch) -> Table:
    """Each person's parameters and figures. Doubts have a column, so that the values stay numbers."""
    people = result.participants
    names = list(dict.fromkeys(p.name for person in people.values() for p in person.parameters))
    rows = []
    for name, person in people.items():
        values = {p.name: show_value(p.value) for p in person.parameters}
        doubted = ", ".join(p.name for p in person.parameters if p.remark)
        plan = person.best if len(result.ranking) > 1 else ""
        rows.append([name, plan, doubted, *(values.get(own, "") for own in names), *_cells(person.fit)])
    return _table("participant", rows, ["expression", "in doubt", *names])
