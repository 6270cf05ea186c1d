"""`eval --predictions`: each plan's answer to each case, as a table or as JSON."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from biasengine.cases.casebase import CaseBase
from biasengine.core.files import write_whole
from biasengine.evaluation.results import Evaluation, Result
from biasengine.plugin.scores import vote_shares
from biasengine.report import tables
from biasengine.report.blocks import Table
from biasengine.report.terminal import json_text

MOST_CLASSES_AS_COLUMNS = 200
_OWN_KEYS = {"id", "expression", "label", "class", "prediction", "correct", "votes", "proba", "probability"}
_OWN_KEYS |= {"fold", "by_default"}


def write_predictions(evaluation: Evaluation, path: str) -> None:
    """Write the answers as `.csv`, `.json` or `.jsonl`, or else as TSV."""
    suffix = Path(path.lower().removesuffix(".gz")).suffix
    if suffix == ".jsonl":
        text = "".join(json_text(record) + "\n" for record in _records(evaluation))
    elif suffix == ".json":
        text = json_text(list(_records(evaluation))) + "\n"
    else:
        text = tables.delimited(_table(evaluation), "," if suffix == ".csv" else "\t")
    with write_whole(path) as file:
        file.write(text.encode())


def _carried(cases: CaseBase) -> dict[str, list[str]]:
    """The columns that were no features, under their own names, with `_` added where one is taken."""
    columns: dict[str, list[str]] = {}
    options = cases.provenance.options
    # A tagger's `sentence` is its `text` again.
    hidden = {"id", "sentence"} if "position" in cases.carried else {"id"}
    given = {
        str(options.get(key) or key) if key in ("group", "order") else key: column.tolist()
        for key, column in cases.carried.items()
        if key not in hidden
    }
    if cases.classes.weights is not None:
        given.setdefault(options.get("weight") or "weight", [f"{w:.15g}" for w in cases.classes.weights])
    for name, column in given.items():
        while name in _OWN_KEYS or name in columns:
            name += "_"
        columns[name] = column
    return columns


def _probabilities(result: Result) -> list[dict[str, float]]:
    found: list[dict[str, float]] = [{} for _ in range(len(result.answers))]
    for case, answer, share in zip(*(each.tolist() for each in vote_shares(result.answers)), strict=True):
        found[case][answer] = share
    return [dict(sorted(shares.items(), key=lambda pair: (-pair[1], pair[0]))) for shares in found]


def _records(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    """One record for each plan and case."""
    cases, numeric = evaluation.cases, evaluation.cases.classes.numeric
    ids, carried = cases.ids(), _carried(cases)
    labelled = any(result.label for result in evaluation.results)
    for result in evaluation.results:
        probabilities = _probabilities(result)
        for number, prediction in enumerate(result.answers.predictions):
            yield {
                "id": ids[number],
                "expression": result.expression,
                "class": list(cases.classes[number] or ()),
                "prediction": prediction,
                "correct": None if numeric else bool(result.right[number]),
                **({"label": result.label or result.expression} if labelled else {}),
                "fold": int(evaluation.experiment.fold_of[number]) + 1,
                "by_default": bool(result.answers.by_default[number]),
                **{name: column[number] for name, column in carried.items()},
                "votes": result.answers.votes(number),
                "proba": {} if numeric else probabilities[number],
            }


def _table(evaluation: Evaluation) -> Table:
    """The records with a column `p(CLASS)` for each class; with very many, the answer's `probability`."""
    records, numeric = list(_records(evaluation)), evaluation.cases.classes.numeric
    classes = sorted({name for record in records for name in (*record["class"], *record["proba"])})
    names = [key for key in records[0] if key not in ("votes", "proba", *["correct"] * numeric)]
    by_class = len(classes) <= MOST_CLASSES_AS_COLUMNS and not evaluation.experiment.task.open_classes
    rows = []
    for record in records:
        wanted = () if numeric else classes if by_class else [record["prediction"]]
        values = *(record[name] for name in names), *(record["proba"].get(name, 0.0) for name in wanted)
        rows.append(list(map(_cell, values)))
    shares = [] if numeric else [f"p({name})" for name in classes] if by_class else ["probability"]
    return Table([*names, *shares], rows)


def _cell(value: object) -> str:
    if isinstance(value, list):
        return " or ".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
