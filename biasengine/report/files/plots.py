"""A report as an image: a ladder for each score; and below it the learning curves, or a search's grid."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from biasengine.core.errors import visible
from biasengine.core.images import BLUE, drawing
from biasengine.evaluation.ladder import LadderRow
from biasengine.plugin.scores import Score
from biasengine.report.files.grid import HeatMap, heat_map
from biasengine.report.results import Summary
from biasengine.report.scores import Curve, value_text

_MOST_ROWS = 60
_WIDTH = 9


def draw(summary: Summary, path: str | None) -> Figure:
    """The panels, one below the other. They are written to any `path`."""
    ladders = {score: rows[:_MOST_ROWS] for score, rows in summary.ladders.items()}
    grid = heat_map(summary.values, summary.score.lower_is_better) if summary.headline else None
    row_heights = {score: _height([row.name for row in rows]) for score, rows in ladders.items()}
    heights = [0.9 + height for height in row_heights.values()]
    heights += [3.5 + row_heights[score] / 2 for score in summary.curves]
    heights += [1.6 + _height(grid.rows)] if grid else []
    with drawing(path, _WIDTH, sum(heights)) as figure:
        panels = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        # Matplotlib's own wrapping reads `$x$` as mathematics, whatever its settings say.
        panels[0].suptitle(_label(summary.setting, 110), fontsize=10)
        axes = (panel.subplots() for panel in panels)
        for score, rows in ladders.items():
            _ladder(next(axes), score, rows)
        for score, curve in summary.curves.items():
            _curves(next(axes), score, curve)
        if grid:
            _grid(next(axes), summary.score, grid)
    return figure


def _scale(score: Score) -> tuple[int, str]:
    """What a score's values are multiplied by, and the name of their axis."""
    return (100, f"{score.name} (%)") if score.scale == "percent" else (1, score.name)


def _label(text: str, width: int = 52) -> str:
    return textwrap.fill(visible(text), width, max_lines=3, placeholder=" …")


def _height(labels: Sequence[str]) -> float:
    """Inches for rows that are all as high as the longest label."""
    return len(labels) * (0.12 + 0.14 * max(_label(label).count("\n") + 1 for label in labels))


def _ladder(axes: Axes, score: Score, rows: Sequence[LadderRow]) -> None:
    factor, name = _scale(score)
    for place, row in enumerate(rows):
        colour = BLUE if row.is_plan else "0.4"
        axes.plot([factor * bound for bound in row.interval or [row.value] * 2], [place, place], color=colour)
        axes.plot(factor * row.value, place, "o", color=colour)
    axes.set_yticks(range(len(rows)), [_label(row.name) for row in rows], fontsize=8)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=f"{name}, with its 95% interval")
    axes.grid(axis="x", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def _curves(axes: Axes, score: Score, points: Curve) -> None:
    lines, drawn = list(zip(*points.values(), strict=True))[:_MOST_ROWS], []
    (factor, name), sizes = _scale(score), list(points)
    for line in lines:
        drawn += axes.plot(sizes, [factor * row.value for row in line], "o-" if line[0].is_plan else "--")
        if line[0].is_plan:
            below, above = factor * np.array([row.interval or [row.value] * 2 for row in line]).T
            axes.fill_between(sizes, below, above, color=drawn[-1].get_color(), alpha=0.15, linewidth=0)
    axes.set(xscale="log", xlabel="training cases", ylabel=f"{name}, with 95% bands")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    names = [_label(line[0].name, 36) for line in lines]
    axes.legend(drawn, names, fontsize=8, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _grid(axes: Axes, score: Score, grid: HeatMap) -> None:
    depths = np.array([[np.nan if v is None else grid.depths[v] for v in row] for row in grid.cells])
    # The scale runs past the best, so that black figures can be read on every cell.
    axes.imshow(depths, cmap="Blues", vmin=-0.1, vmax=1.6, aspect="auto")
    for row, column in np.argwhere(~np.isnan(depths)).tolist():
        weight = "bold" if depths[row, column] == 1 else "normal"
        text = value_text(score, grid.cells[row][column] or 0)
        axes.text(column, row, text, ha="center", va="center", size=8, weight=weight)
    axes.set_yticks(range(len(grid.rows)), map(_label, grid.rows), fontsize=8)
    columns = [_label(column, 30) for column in grid.columns]
    axes.set_xticks(range(len(columns)), columns, fontsize=8, rotation=40, ha="right", rotation_mode="anchor")
    axes.spines[:].set_visible(False)
