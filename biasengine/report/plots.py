"""A report as an image: the ladder; and below it the learning curves, or a search's grid."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from biasengine.core.errors import visible
from biasengine.core.images import BLUE, drawing
from biasengine.evaluation.results import LadderRow
from biasengine.report.blocks import percent
from biasengine.report.grid import HeatMap, heat_map
from biasengine.report.summary import Summary

_MOST_ROWS = 60
_WIDTH = 9


def draw(summary: Summary, path: str) -> None:
    rows = summary.rows[:_MOST_ROWS]
    grid = heat_map(summary.accuracies) if summary.verdict and len(summary.accuracies) > 1 else None
    heights = [0.9 + _height([row.name for row in rows])]
    if summary.curve:
        heights.append(3.5 + _height([row.name for row in rows]) / 2)
    elif grid:
        heights.append(1.6 + _height(grid.rows))
    with drawing(path, _WIDTH, sum(heights)) as figure:
        panels = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        panels[0].suptitle(summary.setting, fontsize=10, wrap=True)
        _ladder(panels[0].subplots(), rows)
        if summary.curve:
            _curves(panels[1].subplots(), summary.curve)
        elif grid:
            _grid(panels[1].subplots(), grid)


def _label(text: str, width: int = 52) -> str:
    return textwrap.fill(visible(text), width, max_lines=3, placeholder=" …")


def _height(labels: Sequence[str]) -> float:
    """Inches for rows that are all as high as the longest label."""
    return len(labels) * (0.12 + 0.14 * max(_label(label).count("\n") + 1 for label in labels))


def _ladder(axes: Axes, rows: Sequence[LadderRow]) -> None:
    for place, row in enumerate(rows):
        colour = BLUE if row.is_plan else "0.4"
        axes.plot([100 * bound for bound in row.interval], [place, place], color=colour)
        axes.plot(100 * row.accuracy, place, "o", color=colour)
    axes.set_yticks(range(len(rows)), [_label(row.name) for row in rows], fontsize=8)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="accuracy (%), with its 95% interval")
    axes.grid(axis="x", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def _curves(axes: Axes, points: Mapping[int, Sequence[LadderRow]]) -> None:
    lines = list(zip(*points.values(), strict=True))[:_MOST_ROWS]
    drawn = [
        axes.plot(list(points), [100 * row.accuracy for row in line], "o-" if line[0].is_plan else "--")[0]
        for line in lines
    ]
    axes.set(xscale="log", xlabel="training cases", ylabel="accuracy (%)")
    axes.set_xticks(list(points), [f"{size:,}" for size in points])
    axes.minorticks_off()
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    names = [_label(line[0].name, 36) for line in lines]
    axes.legend(drawn, names, fontsize=8, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _grid(axes: Axes, grid: HeatMap) -> None:
    depths = np.array([[np.nan if v is None else grid.depths[v] for v in row] for row in grid.cells])
    # The scale runs past the best, so that black figures can be read on every cell.
    axes.imshow(depths, cmap="Blues", vmin=-0.1, vmax=1.6, aspect="auto")
    for row, column in np.argwhere(~np.isnan(depths)).tolist():
        weight, text = "bold" if depths[row, column] == 1 else "normal", percent(grid.cells[row][column] or 0)
        axes.text(column, row, text, ha="center", va="center", size=8, weight=weight)
    axes.set_yticks(range(len(grid.rows)), map(_label, grid.rows), fontsize=8)
    columns = [_label(column, 30) for column in grid.columns]
    axes.set_xticks(range(len(columns)), columns, fontsize=8, rotation=40, ha="right", rotation_mode="anchor")
    axes.spines[:].set_visible(False)
