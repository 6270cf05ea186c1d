"""A model's answers to files, a part at a time. From an open pipe, a part is whatever has arrived."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from biasengine.data.reading import Reader, expected_by
from biasengine.model.model import Model


def _parts(model: Model, reader: Reader, paths: Sequence[str]) -> Iterator[Any]:
    sources = [replace(source, live=True) for source in reader.sources(paths)]
    return reader.parts(sources, expected_by(model.cases, solved=False))


def answered_text(model: Model, reader: Reader, paths: Sequence[str], proba: bool) -> Iterator[str]:
    """The files' text with the answers written in."""
    for part in _parts(model, reader, paths):
        offer, task = reader.task_for(part)
        with offer.guard():
            text = task.write(part, model, proba)
        yield text


def answer_records(
    model: Model, reader: Reader, paths: Sequence[str], proba: bool
) -> Iterator[list[dict[str, Any]]]:
    """For each part of the files: each case's id, prediction and votes; with `proba`, their shares too."""
    done = 0
    for part in _parts(model, reader, paths):
        cases = reader.extract(part, solved=False)
        answers = model.predict(cases)
        names = enumerate(zip(cases.ids(done + 1), answers.predictions, strict=True))
        yield [_record(name, prediction, answers.votes(row), proba) for row, (name, prediction) in names]
        done += len(cases)


def _record(name: str, prediction: str, votes: Mapping[str, float], proba: bool) -> dict[str, Any]:
    record = {"id": name, "prediction": prediction, "votes": votes}
    if proba:
        total = sum(votes.values())
        record["proba"] = {answer: vote / total for answer, vote in votes.items()} or {prediction: 1.0}
    return record
