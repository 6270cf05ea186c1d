"""The current plan's answers: a table to sort and filter, and the confusion matrix."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Ints
from biasengine.cases.case import Case
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.results import Evaluation, Result
from biasengine.explorer.exploration import Scored
from biasengine.report.blocks import number
from biasengine.report.classes import Confusion
from biasengine.report.explanation import answer_text, class_text, text_of

PAGE = 10


def shown_answer(case: Case, answer: str, numeric: bool) -> str:
    """An answer for the page, where a `numeric` one is rounded."""
    return number(float(answer)) if numeric else answer_text(case, answer)


class AnswerTable:
    """The answers of the last plan that was `scored`. `before` is the result of the plan shown until then."""

    def __init__(self, scored: Scored, before: Result | None) -> None:
        evaluation: Evaluation = scored.result
        self.cases, self.result, self.task = (
            evaluation.cases,
            evaluation.results[-1],
            evaluation.experiment.task,
        )
        self.others = {each.expression: each for each in filter(None, [before, *evaluation.results])}
        self.numbers = 1 + (np.arange(len(self.cases)) if scored.sample is None else scored.sample)
        self.answers = self.result.answers.predictions
        self.classes = self.cases.classes.first_options()

    @functools.cached_property
    def _confusion(self) -> Confusion | None:
        """Where each form is a class of its own, the changes that make the forms are confused instead.

        There is no matrix for numbers, nor for classes that hardly ever recur, such as pronunciations.
        """
        cases, answers = self.cases, self.answers
        if cases.classes.numeric:
            return None
        if self.task.open_classes:
            answers = self.task.stored_classes(replace(cases, classes=Classes.plain(answers))).first_options()
            cases = replace(cases, classes=self.task.stored_classes(cases))
        if len(np.unique(cases.classes.codes)) > max(PAGE, 0.9 * len(cases)):
            return None
        return Confusion(cases.classes, answers, self.result.right)

    @functools.cached_property
    def _matrix(self) -> tuple[Sequence[str], list[list[int]]] | None:
        return self._confusion.matrix() if self._confusion else None

    def page(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        """A page of the cases that are `asked` for, and the matrix."""
        places = np.flatnonzero(self._chosen(asked["show"]) & self._holding(asked["filter"].casefold()))
        keys = self._keys(asked["sort"])[places]
        places = places[np.argsort(-keys if asked["descending"] else keys, kind="stable")]
        start = min(asked["page"], max(0, len(places) - 1) // PAGE) * PAGE
        rows = []
        for place in places[start : start + PAGE].tolist():
            case, is_right = self.cases[place], bool(self.result.right[place])
            answer = shown_answer(case, self.answers[place], self.cases.classes.numeric)
            texts = {"class": class_text(case), "answer": answer}
            rows.append({"case": int(self.numbers[place]), "text": text_of(case), **texts, "right": is_right})
        return {"count": len(places), "start": start, "size": PAGE, "rows": rows, "matrix": self._matrix}

    def _chosen(self, show: Mapping[str, Any]) -> Bools:
        right = self.result.right
        if show["kind"] == "cell" and self._confusion and self._matrix:
            names = np.array(self._matrix[0], object)
            rows, columns = self._confusion.places()
            return np.asarray((names[rows] == show["class"]) & (names[columns] == show["answer"]))
        if show["kind"] in ("fixed", "broke"):
            other = self.others.get(show["from"], self.result).right
            return right & ~other if show["kind"] == "fixed" else other & ~right
        only_wrong = show["kind"] == "wrong" and not self.cases.classes.numeric
        return ~right if only_wrong else np.ones(len(right), bool)

    @functools.cached_property
    def _described_by(self) -> list[Symbols]:
        """The columns that make up a case's text."""
        batch = self.cases.batch
        return (
            [self.cases.carried["text"]]
            if "text" in self.cases.carried
            else [*map(batch.column, batch.names)]
        )

    def _holding(self, wanted: str) -> Bools:
        """Which cases have each of the `wanted` words somewhere in their rows."""
        found = np.ones(len(self.cases), bool)
        for word in wanted.split():
            columns = (column.distinct() for column in (*self._described_by, self.classes, self.answers))
            found &= np.any([np.array([word in t.casefold() for t in texts])[at] for texts, at in columns], 0)
        return found

    def _keys(self, heading: str) -> Ints:
        if heading == "text":
            return np.argsort(np.lexsort([column.distinct()[1] for column in self._described_by[::-1]]))
        if (column := {"class": self.classes, "answer": self.answers}.get(heading)) is None:
            return self.numbers
        return (
            np.argsort(np.argsort(column.numbers())) if self.cases.classes.numeric else column.distinct()[1]
        )
