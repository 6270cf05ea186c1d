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
from biasengine.data.reading import Reader
from biasengine.model.explaining.explanation import Explanation
from biasengine.model.model import Model
from biasengine.model.parts import map_parts
from biasengine.plugin.formats import Rows

Inputs: TypeAlias = Sequence[str | Source]
Explainer: TypeAlias = tuple[str, Callable[[], Explanation]]
_CASES_TO_RANK_AT_ONCE = 500
"""A case may have a vote for each of many thousand classes, until all but its best few are dropped."""


def answered_text(
    model: Model, reader: Reader, inputs: Inputs, proba: bool, top: int | None = None
) -> Iterator[str]:
    """The files' text with the answers written in. With `top`, each row of a table gets its best few."""
    return map_parts(functools.partial(_written, proba=proba, top=top), model, reader, inputs)


def _written(model: Model, reader: Reader, part: object, proba: bool, top: int | None) -> str:
    if not top:
        offer, task = reader.task_for(part)
        with offer.guard():
            return task.write(part, model, proba)
    if not isinstance(part, Rows) or part.render is None:
        raise InputError("the best few answers cannot be written back in this format", "Add --json.")
    records = _records(model, reader.extract(part, solved=False), proba, top)
    columns = {"prediction": [record["prediction"] for record in records]}
    if any("unseen" in record for record in records):
        columns["unseen"] = [record["unseen"] for record in records]
    for rank in range(max(1, min(top, len(model.classes)), *(len(record["top"]) for record in records))):
        best = [record["top"][rank] if rank < len(record["top"]) else "" for record in records]
        columns[f"top{rank + 1}"] = best
        if proba:
            shares = (record["proba"].get(answer, 0) for record, answer in zip(records, best, strict=True))
            columns[f"p(top{rank + 1})"] = [f"{share:.6g}" for share in shares]
    return part.render(columns)


def answer_records(
    model: Model, reader: Reader, inputs: Inputs, proba: bool, top: int | None = None, *, apart: bool = False
) -> Iterator[list[dict[str, Any]]]:
    """For each part of the files: each case's id, prediction and votes; with `proba`, their shares too.

    With `top`, the votes are those of the best few answers, which `top` lists in order. A case without
    an id goes by its number, which is 1 for all if they were sent `apart`.
    """
    done = 0
    for records in map_parts(functools.partial(_part_records, proba=proba, top=top), model, reader, inputs):
        for number, record in enumerate(records, done + 1):
            record["id"] = record["id"] or str(1 if apart else number)
        done += len(records)
        yield records


def _part_records(
    model: Model, reader: Reader, part: object, proba: bool, top: int | None
) -> list[dict[str, Any]]:
    if not reader.task.steps:
        return _records(model, reader.extract(part, solved=False), proba, top)
    with reader.task_offer.guard():
        records = reader.task.step_records(part, model)
    for record in records:
        prediction, votes = record["prediction"], record["votes"]
        record |= _verdict(prediction, dict(list(votes.items())[:top]), sum(votes.values()), proba, top)
    return records


def _records(model: Model, cases: CaseBase, proba: bool, top: int | None) -> list[dict[str, Any]]:
    # A sentence must be answered whole.
    step = _CASES_TO_RANK_AT_ONCE if top and "sentence" not in cases.carried else max(1, len(cases))
    records = []
    for start in range(0, len(cases), step):
        some = cases if step >= len(cases) else cases.take(slice(start, start + step))
        answers, ids = model.predict(some), some.carry("id")
        records += [{"id": name, **_answer(answers, case, proba, top)} for case, name in enumerate(ids)]
    return records


def _answer(answers: Answers, case: int, proba: bool, top: int | None) -> dict[str, Any]:
    prediction, votes = answers.predictions[case], answers.top(case, top) if top else answers.votes(case)
    total = sum(votes.values())
    if top:
        total = float(np.sum(answers.amounts[answers.starts[case] : answers.starts[case + 1]]))
    verdict = _verdict(prediction, votes, total, proba, top)
    if answers.numeric:
        if top:
            raise InputError("a number has no best few answers", "Leave out --top.")
        verdict["prediction"] = float(prediction) if prediction else None
    if answers.unseen is not None:
        verdict["unseen"] = answers.unseen[case]
    return verdict | {"by_default": True} if answers.by_default[case] else verdict


def _verdict(
    prediction: str, votes: dict[str, float], total: float, proba: bool, top: int | None
) -> dict[str, Any]:
    verdict = {"prediction": prediction, "votes": votes}
    if top:
        verdict["top"] = list(votes) or [prediction]
    if proba:
        verdict["proba"] = {answer: vote / total for answer, vote in votes.items()} or {prediction: 1.0}
    return verdict


def explainers(model: Model, reader: Reader, inputs: Inputs, neighbours: int | None) -> list[Explainer]:
    """For each case in the files: its id, and a function that explains it with so many `neighbours`.

    A pipeline has a case for each of its steps that answers a word, and they share the word's id.
    """
    found = [pair for part in map_parts(_cases_by_model, model, reader, inputs) for pair in part]
    if not reader.task.steps:
        found = [(None, model, CaseBase.concatenate([cases for *_, cases in found]))]

    def explain(step: str | None, answering: Model, cases: CaseBase, number: int) -> Explanation:
        return replace(answering.explain(cases, number, neighbours=neighbours), step=step)

    return [
        (name, functools.partial(explain, step, answering, cases, number))
        for step, answering, cases in found
        for number, name in enumerate(cases.ids())
    ]


def _cases_by_model(model: Model, reader: Reader, part: object) -> list[tuple[str | None, Model, CaseBase]]:
    if not reader.task.steps:
        return [(None, model, reader.extract(part, solved=False))]
    with reader.task_offer.guard():
        return [(step, model.steps[step], cases) for step, cases in reader.task.step_cases(part, model)]
