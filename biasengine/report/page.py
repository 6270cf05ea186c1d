"""The HTML report: one file, with no script and nothing to fetch."""

import importlib.metadata
import importlib.resources
import math
from collections.abc import Mapping, Sequence
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from biasengine.core.errors import visible
from biasengine.core.progress import working
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.results import LadderRow, Result
from biasengine.report.blocks import percent
from biasengine.report.classes import Confusion
from biasengine.report.explanation import answer_text, class_text, explanation_view, text_of
from biasengine.report.grid import heat_map
from biasengine.report.notebook import blocks_html
from biasengine.report.scores import curve_table
from biasengine.report.summary import Summary

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5195")
_MOST_ERRORS = 200
_MOST_FITS = 25
_NEIGHBOURS = 5


def page(summary: Summary) -> str:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters.update(percent=percent, blocks=lambda blocks: Markup(blocks_html(blocks)))
    template = importlib.resources.files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    with working("Writing the report"):
        best = summary.best()
        errors = _errors(summary.experiment, best)
    return environment.from_string(template).render(
        summary=summary,
        axis=_axis([bound for row in summary.rows for bound in row.interval]),
        grid=heat_map(summary.accuracies) if len(summary.accuracies) > 1 else None,
        curve=_curve(summary.curve) if summary.curve else None,
        best=best,
        confusion=Confusion.of(summary.experiment.cases, best),
        errors=errors,
        error_count=int((~best.right).sum()),
        version=importlib.metadata.version("biasengine"),
    )


def _axis(shares: Sequence[float]) -> tuple[float, float]:
    """Round bounds that hold all of `shares`."""
    low = min(math.floor(min(shares) * 20) / 20, 0.95)
    return low, max(math.ceil(max(shares) * 20) / 20, low + 0.05)


def _curve(points: Mapping[int, Sequence[LadderRow]]) -> dict[str, Any]:
    """The learning curves, with coordinates from 0 to 1; sizes go by their logarithms."""
    low, high = _axis([row.accuracy for rows in points.values() for row in rows])
    logs = np.log(list(points))
    across = ((logs - logs.min()) / (np.ptp(logs) or 1)).tolist()
    lines = [
        {
            "name": line[0].name,
            "colour": COLOURS[number % len(COLOURS)],
            "dashed": not line[0].is_plan,
            "points": [(x, (r.accuracy - low) / (high - low)) for x, r in zip(across, line, strict=True)],
        }
        for number, line in enumerate(zip(*points.values(), strict=True))
    ]
    ticks = list(zip(across, points, strict=True))
    return {"lines": lines, "ticks": ticks, "low": low, "high": high, "table": curve_table(points)}


def _errors(experiment: Experiment, best: Result) -> list[dict[str, Any]]:
    wrong = np.flatnonzero(~best.right)
    # Each fold takes a fit, and leave-one-out has a fold for every error.
    most = _MOST_ERRORS if experiment.folds <= _MOST_FITS or len(experiment.cases) < 5000 else _MOST_FITS
    shown = wrong[np.linspace(0, len(wrong) - 1, min(most, len(wrong))).round().astype(int)].tolist()
    return [
        {
            "id": explanation.case.id,
            "text": text_of(explanation.case),
            "class": class_text(explanation.case),
            "answer": answer_text(explanation.case, explanation.prediction),
            "why": list(explanation_view(explanation))[1:],
        }
        for explanation in experiment.explanations(best.plan, shown, _NEIGHBOURS)
    ]
