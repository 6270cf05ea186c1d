"""Showing what a model is, and what it answers."""

import contextlib
import sys
from collections.abc import Sequence

from biasengine.core.errors import notice
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.model.model import Model
from biasengine.model.predictions import answer_records, answered_text
from biasengine.plan.plan import RECOMMENDED
from biasengine.report.blocks import counted
from biasengine.report.learned import learned_view
from biasengine.report.terminal import show, show_data, show_json


def report_saved(model: Model, path: str, as_json: bool, **keys: str) -> None:
    """Say that a model was stored. `keys` are added to the JSON."""
    if model.steps:
        _report_steps(model, path, as_json, keys)
    elif as_json:
        show_json(
            {**keys, "model": path, "expression": model.expression, "cases": len(model), **model.learned}
        )
    else:
        notice(f"stored {counted(len(model), 'case')} in {path}, under: {model.expression}")
        if path != "-":
            show(list(learned_view(model.learned)))


def _report_steps(model: Model, path: str, as_json: bool, keys: dict[str, str]) -> None:
    sizes = {name: len(step) for name, step in model.steps.items()}
    total = sum(sizes.values())
    if as_json:
        show_json({**keys, "model": path, "expression": RECOMMENDED, "cases": total, "tasks": sizes})
    else:
        notice(f"stored {counted(total, 'case')} in {path}, for: {', '.join(sizes)}")


def show_predictions(
    model: Model,
    reader: Reader,
    paths: Sequence[str],
    *,
    proba: bool,
    as_json: bool,
    top: int | None = None,
    **keys: str,
) -> None:
    """Write the answers to some files as they are found. `keys` are added to each line of JSON."""
    # A bar would be drawn among the answers if both went to the terminal.
    with contextlib.nullcontext() if sys.stdout.isatty() else working("Predicting"):
        if as_json:
            for records in answer_records(model, reader, paths, proba, top):
                for record in records:
                    show_json(keys | record)
                sys.stdout.flush()
        else:
            for text in answered_text(model, reader, paths, proba, top):
                show_data(text)
