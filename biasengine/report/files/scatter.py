"""Scatter plots of scores against people's ratings, and of predicted against observed shares."""

import itertools
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from biasengine.cases.arrays import Floats
from biasengine.core.errors import visible
from biasengine.core.images import drawing
from biasengine.evaluation.ratings import RatingComparison, Ratings
from biasengine.report.ratings import RatingResult

_MOST_PLOTS = 12
_MOST_LABELS = 300
_MOST_IN_A_LEGEND = 10
_LONGEST_LABEL = 30
_SHAPES = "o^sDvPX*<>"


def draw(found: RatingResult, path: str | None) -> Figure:
    """One plot for each plan, one below the other. They are written to any `path`."""
    if isinstance(found, RatingComparison):
        shown = found.results[:_MOST_PLOTS]
    else:
        shown = [found if isinstance(found, Ratings) else found.fitted]
    with drawing(path, 9, 7 * len(shown)) as figure:
        for axes, result in zip(figure.subplots(len(shown), squeeze=False)[:, 0], shown, strict=True):
            _plot(axes, result)
    return figure


def _plot(axes: Axes, result: Ratings) -> None:
    if result.items.kind != "ratings":
        _plot_shares(axes, result)
        return
    known, ratings = result.items.known_ratings()
    scores = result.scores[known]
    if result.by is None or len(result.subsets) > _MOST_IN_A_LEGEND:
        axes.scatter(scores, ratings, s=16)
    else:
        column, marks = result.items.column(result.by)[known], []
        for value, shape in zip(result.subsets, itertools.cycle("o^sDv")):
            marks.append(axes.scatter(scores[column == value], ratings[column == value], s=16, marker=shape))
        names = [_with_r(value, subset.pearson.value) for value, subset in result.subsets.items()]
        axes.legend(marks, names, title=visible(result.by), fontsize=8, loc="lower right")
    _label_points(axes, scores, ratings, list(itertools.compress(result.items.labels(), known)))
    axes.set_title(textwrap.fill(_with_r(result.expression, result.pearson), 100, max_lines=3), fontsize=10)
    axes.set(xlabel="score (share of the votes)", ylabel="rating")
    axes.spines[["top", "right"]].set_visible(False)


def _plot_shares(axes: Axes, result: Ratings) -> None:
    """Observed against predicted shares, in a colour for each pool and a shape for each condition."""
    responses = result.responses
    known, observed = responses.known_ratings()
    predicted, part = result.scores[known], responses.condition or result.by
    pools, pool = responses.pools[known].distinct()
    conditions, condition = (responses.column(part) if part else responses.cases.carry(""))[known].distinct()
    if not responses.shares_answers or len(pools) > _MOST_IN_A_LEGEND:
        pools, pool = [""], np.zeros_like(pool)
    if len(conditions) > len(_SHAPES):
        conditions, condition = [""], np.zeros_like(condition)
    axes.plot((0, 1), (0, 1), color="0.6", linewidth=1, zorder=0)
    marks, names = [], []
    for own, value in np.unique(np.column_stack([pool, condition]), axis=0).tolist():
        chosen, colour = (pool == own) & (condition == value), f"C{own if pools[1:] else value}"
        marks.append(axes.scatter(predicted[chosen], observed[chosen], 20, colour, marker=_SHAPES[value]))
        names.append(
            visible(
                ", ".join(filter(None, [pools[own], conditions[value] and f"{part} {conditions[value]}"]))
            )
        )
    if any(names):
        axes.legend(marks, names, fontsize=8, loc="lower right", ncols=1 + len(names) // 16)
    title = f"{_with_r(f'RMSE {result.fit.rmse:.3f}', result.pearson)}: {visible(result.expression)}"
    axes.set_title(textwrap.fill(title, 100, max_lines=3), fontsize=10)
    axes.set(xlabel="predicted share", ylabel="observed share", aspect="equal")
    axes.spines[["top", "right"]].set_visible(False)


def _with_r(name: str, r: float | None) -> str:
    return visible(name) + ("" if r is None else f" (r = {r:.2f})")


def _label_points(axes: Axes, scores: Floats, ratings: Floats, labels: Sequence[str]) -> None:
    """Draw the least-squares line, and label the points; of very many, those farthest from the line."""
    misfit = np.abs(ratings - ratings.mean())
    if np.ptp(scores) > 1e-9:
        line, ends = np.polynomial.Polynomial.fit(scores, ratings, 1), np.array([scores.min(), scores.max()])
        axes.plot(ends, line(ends), color="0.6", linewidth=1, zorder=0)
        misfit = np.abs(ratings - line(scores))
    for row in np.argsort(-misfit, kind="stable")[:_MOST_LABELS].tolist():
        label, point = visible(labels[row][:_LONGEST_LABEL]), (scores[row], ratings[row])
        axes.annotate(label, point, (3, 2), textcoords="offset points", fontsize=6, color="0.25")
