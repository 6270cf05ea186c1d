"""What a model of an earlier format holds, as the present format holds it."""

from dataclasses import replace
from typing import Any

import numpy as np

from biasengine.plan.plan import DEFAULT_LEARNER
from biasengine.store.ids import greatest_id
from biasengine.store.rows import RowStore


def migrate(model: dict[str, Any]) -> dict[str, Any]:
    """An unpacked model of any format, as one of the present format."""
    if model["format"] <= 1:
        model = _number_the_cases(model)
    if model["format"] <= 2:
        model = _part_harmony_from_learner(_keep_cells_as_typed(_cut_words_plainly(model)))
    return model


def _number_the_cases(model: dict[str, Any]) -> dict[str, Any]:
    """Cases had no weights and went by their places, and the state of `knn` was a dictionary."""
    model, fitted = {**model, "written": model["expression"], "last_number": 0}, model["fitted"]
    if not fitted:
        return model
    state, cases = fitted["learner"], fitted["cases"]
    if f" -> {DEFAULT_LEARNER}(" in model["expression"] + "(":
        renamed = {"renumbered": "class_order", "shelf": "segment"}
        state = RowStore(**{renamed.get(key, key): value for key, value in state.items()})
    more = {
        "numbers": np.arange(1, len(cases) + 1),
        "case_weights": [],
        "learner": [state, fitted["classes"].labels],
    }
    return {**model, "fitted": fitted | more, "last_number": max(len(cases), greatest_id(cases))}


def _cut_words_plainly(model: dict[str, Any]) -> dict[str, Any]:
    """Words were cut into graphemes, tags at every `;`, and columns went by order. New words must match."""
    provenance = model["provenance"]
    if provenance.options.get("task") not in ("inflect", "biasengine.inflect"):
        return model
    notes = {**provenance.options.get("notes", {}), "word-columns-by-order": True}
    options = {**provenance.options, "cutting": "plain", "notes": notes}
    return {**model, "provenance": replace(provenance, options=options)}


def _part_harmony_from_learner(model: dict[str, Any]) -> dict[str, Any]:
    """The learner `piecewise` held the rules of vowel harmony, which are now the state of a stage."""
    if not model["fitted"] or " -> biasengine.piecewise" not in model["expression"]:
        return model
    learned = model["fitted"]["learner"][0]["learned"]
    state = {"rules": learned.pop("harmony"), "share": learned.pop("harmony_share")}
    return {**model, "fitted": model["fitted"] | {"answer_stages": [["biasengine.harmony", state]]}}


def _keep_cells_as_typed(model: dict[str, Any]) -> dict[str, Any]:
    """Tables kept their marks of thousands, and their quotes between spaces. New rows must match."""
    provenance = model["provenance"]
    formats = {name.removeprefix("biasengine.") for name in provenance.options.get("formats", {}).values()}
    if formats.isdisjoint({"columns", "csv", "tsv", "xlsx"}):
        return model
    options = {**provenance.options, "notes": {**provenance.options.get("notes", {}), "as typed": True}}
    return {**model, "provenance": replace(provenance, options=options)}
