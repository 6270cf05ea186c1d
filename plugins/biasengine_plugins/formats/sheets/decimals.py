"""Decimal commas, as spreadsheets write numbers in much of the world."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from biasengine.plugin import Expected, Ints, Vocabulary, notice

_GROUPING = ". \u00a0\u202f"
_NUMBER = re.compile(
    rf"[-+]?([0-9]+|[1-9][0-9]{{0,2}}([{_GROUPING}][0-9]{{3}})+)(,[0-9]+)?([eE][-+]?[0-9]+)?"
)
_COMMA_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_POINT_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}([eE][-+]?[0-9]+)?")
_POINTED = re.compile(r"[-+]?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?")
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([, \u00a0\u202f][0-9]{3})+(\.[0-9]+)?")
"""A number with commas or spaces between its thousands."""
MOST_WORDS = 3
"""Such as `NA` and `-`, in a column of numbers."""
COMMAS = "decimal commas"
"""The note of whether each column of the training files has decimal commas."""
_THOUSANDS = "thousands points"
"""The note of the columns in which the training files mark thousands with a point."""
_TO_POINT = str.maketrans(",", ".", _GROUPING)

Points = Literal["decimal", "likely decimal", "unknown"]
"""What the kind of file says of the point in `1.125`. A workbook's numbers always have a decimal point,
and a file with commas between its cells usually has."""


class DecimalCommas:
    """Rewrites `1,5` as `1.5` in one file's columns of numbers. A later file follows the training files.

    `certain` says that the user has given `--decimal comma`.
    """

    def __init__(self, file: str, certain: bool, points: Points, expected: Expected) -> None:
        self.file, self.certain, self.points, self.expected = file, certain, points, expected
        self.has_commas: dict[str, bool] = dict(expected.notes.get(COMMAS, {}))
        self.marks_thousands: dict[str, bool] = {}

    def convert(self, names: Sequence[str], codes: Ints, vocabulary: Vocabulary) -> None:
        """Change the `codes` of rows × `names` in place."""
        undecided = {}
        for name, column in zip(names, codes.T, strict=True):
            if self.has_commas.get(name) is False:
                continue
            found, places = np.unique(column, return_inverse=True)
            texts = [vocabulary.texts[code] for code in found.tolist()]
            if name not in self.has_commas and (verdict := self._judge_commas(name, texts)) is not None:
                self.has_commas[name] = verdict
            if self.has_commas.get(name):
                column[:] = vocabulary.encode(self._with_points(name, texts))[places]
            elif name not in self.has_commas:
                undecided[name] = texts
        if self.points == "unknown" and any(self.has_commas.values()):
            for name, texts in undecided.items():
                if doubtful := next(filter(_POINT_OR_THOUSANDS.fullmatch, texts), None):
                    self.has_commas[name] = False
                    self._tell_of_point(name, doubtful, thousands=False)

    def _with_points(self, name: str, texts: list[str]) -> list[str]:
        doubtful = set(filter(_POINT_OR_THOUSANDS.fullmatch, texts))
        if doubtful and name not in self.marks_thousands:
            self.marks_thousands[name] = self._judge_points(name, texts, min(doubtful))
        kept = () if self.marks_thousands.get(name) else doubtful
        numbers = {text for text in texts if _NUMBER.fullmatch(text) and text not in kept}
        if self.expected.solved and any("." in text for text in numbers):
            self.expected.notes.setdefault(_THOUSANDS, {})[name] = True
        return [text.translate(_TO_POINT) if text in numbers else text for text in texts]

    def _judge_commas(self, name: str, texts: list[str]) -> bool | None:
        """Whether a column has decimal commas; None while nothing tells."""
        numbers = list(filter(_NUMBER.fullmatch, texts))
        words = {*texts} - {*numbers, ""}
        commas = [text for text in numbers if "," in text]
        numeric = len(words) <= min(MOST_WORDS, len(numbers) - 1) or not words
        if not commas and (not numeric or any(map(_POINTED.fullmatch, words))):
            return False
        in_training = self.expected.features is None
        if not commas and not (self.certain and in_training and any("." in text for text in numbers)):
            return None
        verdict = self.certain or (numeric and not all(map(_COMMA_OR_THOUSANDS.fullmatch, commas)))
        if verdict and commas:
            notice(f"{self.file}: `{name}` has decimal commas, read as points (--decimal point keeps them)")
        elif not verdict and numeric:
            notice(
                f"{self.file}: `{commas[0]}` in `{name}` may have a decimal or a thousands comma, so the "
                "column is kept as typed; if they are decimal commas, add --decimal comma"
            )
        if self.expected.solved:
            self.expected.notes.setdefault(COMMAS, {})[name] = verdict
        return verdict

    def _judge_points(self, name: str, texts: list[str], example: str) -> bool:
        """Whether the point of a number such as `1.125` marks thousands, where commas are or were decimal."""
        has_commas = any("," in text and _NUMBER.fullmatch(text) for text in texts)
        has_points = any(_POINTED.fullmatch(text) and not _NUMBER.fullmatch(text) for text in texts)
        if self.points == "decimal" or (has_points and not has_commas):
            return False
        as_trained = self.points == "unknown" and name in self.expected.notes.get(_THOUSANDS, ())
        verdict = self.certain or (not has_points and (has_commas or as_trained))
        self._tell_of_point(name, example, thousands=verdict)
        return verdict

    def _tell_of_point(self, name: str, example: str, *, thousands: bool) -> None:
        read, remedy = (
            (example.translate(_TO_POINT), "is a decimal point, add --decimal point")
            if thousands
            else (example, "marks thousands, add --decimal comma")
        )
        notice(f"{self.file}: `{example}` in `{name}` is read as {read}; if its point {remedy}")


def doubt_commas(values: Iterable[str]) -> None:
    """For a writer: say so if reading these values back might turn their commas into points."""
    changed = (
        text for text in values if ("," in text and _NUMBER.fullmatch(text)) or GROUPED.fullmatch(text)
    )
    if text := next(changed, None):
        notice(f"to read `{text[:40]}` back as it is, add --decimal point")
