"""A model's answers to files, a part at a time. From an open pipe, a part is whatever has arrived."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError
from biasengine.core.files import Source
from biasengine.data.reading import Reader, expected_by
from biasengine.model.explanation import Explanation
from biasengine.model.model import Model
from biasengine.plugin.formats import Rows

Inputs: TypeAlias = Sequence[str | Source]
_CASES_TO_RANK_AT_ONCE = 500
"""A case may have a vote for each of many thousand classes, until all but its best few are dropped."""


def _parts(model: Model, reader: Reader, inputs: Inputs) -> Iterator[Any]:
    sources = [replace(source, live=True) for source in reader.sources(inputs)]
    return reader.parts(sources, expected_by(model.sample, solved=False))


def answered_text(
    model: Model, reader: Reader, inputs: Inputs, proba: bool, top: int | None = None
) -> Iterator[str]:
    """The files' text with the answers written in. With `top`, each row of a table gets its best few."""
    for part in _parts(model, reader, inputs):
        if top:
            yield _with_best(model, reader, part, proba, top)
            continue
        offer, task = reader.task_for(part)
        with offer.guard():
            text = task.write(part, model, proba)
        yield text


def _with_best(model: Model, reader: Reader, part: object, proba: bool, top: int) -> str:
    if not isinstance(part, Rows) or part.render is None:
        raise InputError("the best few answers cannot be written back in this format", "Add --json.")
    records = _records(model, reader.extract(part, solved=False), 1, proba, top)
    columns = {"prediction": [record["prediction"] for record in records]}
    for rank in range(max(1, min(top, len(model.classes)))):
        best = [record["top"][rank] if rank < len(record["top"]) else "" for record in records]
        columns[f"top{rank + 1}"] = best
        if proba:
            shares = (record["proba"].get(answer, 0) for record, answer in zip(records, best, strict=True))
            columns[f"p(top{rank + 1})"] = [f"{share:.6g}" for share in shares]
    return part.render(columns)


def answer_records(
    model: Model, reader: Reader, inputs: Inputs, proba: bool, top: int | None = None
) -> Iterator[list[dict[str, Any]]]:
    """For each part of the files: each case's id, prediction and votes; with `proba`, their shares too.

    With `top`, the votes are those of the best few answers, which `top` lists in order.
    """
    done = 0
    for part in _parts(model, reader, inputs):
        records = _records(model, reader.extract(part, solved=False), done + 1, proba, top)
        done += len(records)
        yield records


def _records(model: Model, cases: CaseBase, first: int, proba: bool, top: int | None) -> list[dict[str, Any]]:
    # A sentence must be answered whole.
    step = _CASES_TO_RANK_AT_ONCE if top and "sentence" not in cases.carried else max(1, len(cases))
    records = []
    for start in range(0, len(cases), step):
        some = cases if step >= len(cases) else cases.take(slice(start, start + step))
        answers, ids = model.predict(some), some.ids(first + start)
        records += [{"id": name, **_verdict(answers, case, proba, top)} for case, name in enumerate(ids)]
    return records


def _verdict(answers: Answers, case: int, proba: bool, top: int | None) -> dict[str, Any]:
    prediction, votes = answers.predictions[case], answers.top(case, top) if top else answers.votes(case)
    verdict = {"prediction": prediction, "votes": votes}
    if top:
        verdict["top"] = list(votes) or [prediction]
    if proba:
        total = (
            float(np.sum(answers.amounts[answers.starts[case] : answers.starts[case + 1]]))
            if top
            else sum(votes.values())
        )
        verdict["proba"] = {answer: vote / total for answer, vote in votes.items()} or {prediction: 1.0}
    if answers.by_default[case]:
        verdict["by_default"] = True
    return verdict


def explainers(
    model: Model, reader: Reader, inputs: Inputs, neighbours: int | None
) -> list[tuple[str, Callable[[], Explanation]]]:
    """For each case in the files: its id, and a function that explains it with so many `neighbours`."""
    found = [reader.extract(part, solved=False) for part in _parts(model, reader, inputs)]
    cases = CaseBase.concatenate(found)
    return [
        (name, functools.partial(model.explain, cases, number, neighbours=neighbours))
        for number, name in enumerate(cases.ids())
    ]
