"""The HTML report: one file, with no script and nothing to fetch."""

import importlib.metadata
import importlib.resources
import itertools
import math
from collections.abc import Sequence
from typing import Any, cast

import jinja2
import numpy as np
from markupsafe import Markup

from biasengine.core.errors import visible
from biasengine.core.progress import working
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.ladder import LadderRow
from biasengine.evaluation.options import EvalOptions
from biasengine.evaluation.protocol import run_evaluation
from biasengine.evaluation.results import Evaluation, Result
from biasengine.evaluation.scores import loss_of
from biasengine.plugin.scores import Score
from biasengine.report.blocks import Table
from biasengine.report.classes import Confusion
from biasengine.report.explanation import answer_text, class_text, explanation_view, text_of
from biasengine.report.files.grid import heat_map
from biasengine.report.notebook import blocks_html
from biasengine.report.results import Summary
from biasengine.report.scores import Curve, value_text

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5195")
_MOST_ERRORS = 200
_MOST_FITS = 25
_NEIGHBOURS = 5


def page(summary: Summary) -> str:
    """The whole page."""
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters.update(blocks=lambda blocks: Markup(blocks_html(blocks)))
    template = importlib.resources.files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    experiment, numeric = summary.experiment, summary.experiment.cases.classes.numeric
    with working("Writing the report"):
        best = _best(summary)
        errors = [] if numeric else _errors(experiment, best)
    return environment.from_string(template).render(
        summary=summary,
        shown=value_text,
        ladders=[
            {"score": score, "rows": rows, "table": table, "axis": _axis(rows)}
            for (score, rows), table in zip(summary.ladders.items(), summary.ladder_tables, strict=True)
        ],
        grid=heat_map(summary.values, summary.score.lower_is_better),
        curves=list(map(_curve, summary.curves, summary.curves.values(), summary.curve_tables)),
        numeric=numeric,
        best=best,
        confusion=None
        if numeric or experiment.task.open_classes
        else Confusion(experiment.cases.classes, best.answers.predictions, best.right),
        errors=errors,
        error_count=int((~best.right).sum()),
        version=importlib.metadata.version("biasengine"),
    )


def _best(summary: Summary) -> Result:
    """The best plan's answers, which a search must work out again."""
    result, experiment = summary.result, summary.experiment
    if isinstance(result, Evaluation):
        return min(result.results, key=lambda each: loss_of(summary.score, summary.values[each.plan]))
    plans = [(result.best, result.plan)]
    found = run_evaluation(experiment.training, plans, EvalOptions(), experiment.registry, experiment)
    return cast(Evaluation, found).results[0]


def _axis(rows: Sequence[LadderRow]) -> tuple[float, float]:
    """Round bounds that hold the rows' values and intervals."""
    ticks = _ticks(rows)
    return ticks[0], ticks[-1]


def _ticks(rows: Sequence[LadderRow]) -> list[float]:
    """A few round numbers, from below the rows' values and intervals to above them."""
    values = [value for row in rows for value in row.interval or [row.value]]
    least_step = (max(values) - min(values) or abs(values[0]) or 1) / 6
    unit = 10.0 ** math.floor(math.log10(least_step))
    step = next(factor * unit for factor in (1, 2, 5, 10, 20) if factor * unit >= least_step)
    high = math.ceil(round(max(values) / step, 9))
    return [n * step for n in range(min(math.floor(round(min(values) / step, 9)), high - 1), high + 1)]


def _curve(score: Score, points: Curve, table: Table) -> dict[str, Any]:
    """One score's learning curves and bands, with coordinates from 0 to 1; sizes go by their logarithms."""
    levels = _ticks([row for rows in points.values() for row in rows])
    low, high = levels[0], levels[-1]
    logs = np.log(list(points))
    across = ((logs - logs.min()) / (np.ptp(logs) or 1)).tolist()

    def path(values: Sequence[float]) -> list[tuple[float, float]]:
        return [(x, (value - low) / (high - low)) for x, value in zip(across, values, strict=True)]

    lines = []
    for colour, line in zip(itertools.cycle(COLOURS), zip(*points.values(), strict=True)):
        below, above = zip(*(row.interval or (row.value, row.value) for row in line), strict=True)
        values, band = path([row.value for row in line]), path(below) + path(above)[::-1]
        lines.append({"colour": colour, "is_plan": line[0].is_plan, "points": values, "band": band})
    ticks = list(zip(across, points, strict=True))
    return {"score": score, "lines": lines, "ticks": ticks, "levels": levels, "table": table}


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
