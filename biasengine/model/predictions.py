"""A model's answers to files, a part at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

from biasengine.data.reading import Reader, expected_by
from biasengine.model.model import Model


def _parts(model: Model, reader: Reader, paths: Sequence[str]) -> Iterator[Any]:
    return reader.parts(reader.sources(paths), expected_by(model.cases, solved=False))


def answered_text(model: Model, reader: Reader, paths: Sequence[str], proba: bool) -> Iterator[str]:
    """The files' text with the answers written in."""
    for part in _parts(model, reader, paths):
        offer, task = reader.task_for(part)
        with offer.guard():
            text = task.write(part, model, proba)
        yield text


def answer_records(
    model: Model, reader: Reader, paths: Sequence[str], proba: bool
) -> Iterator[dict[str, Any]]:
    """Each case's id, prediction and votes; with `proba`, each class's share of the vote too."""
    done = 0
    for part in _parts(model, reader, paths):
        cases = reader.extract(part, solved=False)
        answers = model.predict(cases)
        for number, (name, prediction) in enumerate(
            zip(cases.ids(done + 1), answers.predictions, strict=True)
        ):
            record = {"id": name, "prediction": prediction, "votes": (votes := answers.votes(number))}
            if proba:
                total = sum(votes.values())
                record["proba"] = {answer: vote / total for answer, vote in votes.items()} or {
                    prediction: 1.0
                }
            yield record
        done += len(cases)
