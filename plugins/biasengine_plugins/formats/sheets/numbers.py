"""Numbers as spreadsheets write them: with a decimal point or comma, and with marks of thousands."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from biasengine.plugin import Expected, InputError, Ints, Symbols, Vocabulary, notice
from biasengine_plugins.formats.sheets.layout import AS_TYPED

Mark = Literal["point", "comma"]

_SPACES = " \u00a0\u202f"
_MARKS: dict[Mark, tuple[str, str]] = {"point": (".", f",'’{_SPACES}"), "comma": (",", f".'’{_SPACES}")}
"""The decimal mark, and what may then mark thousands."""
_WHOLE = r"[-+]?([0-9]*|[1-9][0-9]{0,2}([%s][0-9]{3})+)"
_EXPONENT = r"([eE][-+]?[0-9]+)?"
_AMOUNTS = {
    mark: re.compile(f"{_WHOLE % groups}([{sign}][0-9]*)?{_EXPONENT}")
    for mark, (sign, groups) in _MARKS.items()
}
_TO_PLAIN = {mark: str.maketrans(sign, ".", groups) for mark, (sign, groups) in _MARKS.items()}
_NUMBER = re.compile(rf"(?=[-+]?[0-9]){_WHOLE % f'.{_SPACES}'}(,[0-9]+)?{_EXPONENT}")
"""A number with a decimal comma, if any, in a column that may hold words such as `1,` too."""
_COMMA_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_POINT_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}" + _EXPONENT)
_POINTED = re.compile(r"[-+]?[0-9]*\.[0-9]+" + _EXPONENT)
_GROUPED = re.compile(rf"[-+]?[1-9][0-9]{{0,2}}([,{_SPACES}][0-9]{{3}})+(\.[0-9]+)?")
"""A number with commas or spaces between its thousands."""
_MOST_WORDS = 3
"""Such as `NA` and `-`, in a column of numbers."""
_COMMAS = "decimal commas"
"""The note of whether each column of the training files has decimal commas."""
_THOUSANDS = "thousands points"
"""The note of the columns in which the training files mark thousands with a point."""

Points = Literal["decimal", "likely decimal", "unknown"]
"""What the kind of file says of the point in `1.125`. A workbook's numbers always have a decimal point,
and a file with commas between its cells usually has."""


class Numbers:
    """Rewrites `1,5` as `1.5` and `1,234.5` as `1234.5` in one file. A later file follows the training files.

    `mark` is what the user has given as `--decimal`.
    """

    def __init__(self, file: str, mark: Mark | None, points: Points, expected: Expected) -> None:
        self.file, self.mark, self.points, self.expected = file, mark, points, expected
        self.has_commas: dict[str, bool] = dict(expected.notes.get(_COMMAS, {}))
        self.marks_thousands: dict[str, bool] = {}
        self.amount_marks: dict[str, Mark] = {}

    def amounts(self, name: str, column: Symbols, lines: Sequence[int]) -> Symbols:
        """A column that must hold numbers, such as the weights. It cannot keep `1.500` as a word."""
        doubtful, notes = [], self.expected.notes
        for text in column.distinct()[0]:
            marks = [mark for mark, number in _AMOUNTS.items() if number.fullmatch(text)]
            if len(marks) == 1 and name not in self.amount_marks:
                self.amount_marks[name] = self.mark or marks[0]
                notes.setdefault(_COMMAS, {}).setdefault(name, self.amount_marks[name] == "comma")
                if marks == ["comma"] and not self.mark:
                    notice(f"{self.file}: `{name}` has decimal commas, read as points")
            elif len(marks) == 2 and ("." in text or "," in text):
                doubtful.append(text)
        mark = self.mark or self.amount_marks.get(name)
        # Where points are usually decimal, `1.125` is a fraction; but `1.500` would have been `1.5`.
        if not mark and any(self.points == "unknown" or "." not in t or t.endswith("0") for t in doubtful):
            if name not in notes.get(_COMMAS, {}):
                row = int(column.isin(doubtful).argmax())
                raise InputError(
                    f"`{column[row]}` in `{name}` may have a decimal mark or a mark of thousands",
                    "Name the decimal mark: --decimal point or --decimal comma.",
                    line=lines[row],
                )
            mark = "comma" if notes[_COMMAS][name] else "point"
        return column.map(lambda text: _plain(text, mark or "point"))

    def convert(self, names: Sequence[str], codes: Ints, vocabulary: Vocabulary, typed: list[str]) -> None:
        """Change the `codes` of rows × `names` in place. `typed` has the different cells of these rows."""
        if self.mark == "point":
            return
        ungroup = not (self.mark or self.expected.notes.get(AS_TYPED)) and any(map(_GROUPED.fullmatch, typed))
        undecided = {}
        for name, column in zip(names, codes.T, strict=True):
            if self.has_commas.get(name) is False and not ungroup:
                continue
            used, places = np.unique(column, return_inverse=True)
            found = vocabulary.texts_of(used)
            texts = _ungrouped(found) if ungroup else found
            if name not in self.has_commas and (verdict := self._judge_commas(name, texts)) is not None:
                self.has_commas[name] = verdict
            if self.has_commas.get(name):
                texts = self._with_points(name, texts)
            elif name not in self.has_commas:
                undecided[name] = texts
            if texts != found:
                column[:] = vocabulary.encode(texts)[places]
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
        return [text.translate(_TO_PLAIN["comma"]) if text in numbers else text for text in texts]

    def _judge_commas(self, name: str, texts: list[str]) -> bool | None:
        """Whether a column has decimal commas; None while nothing tells."""
        numbers = list(filter(_NUMBER.fullmatch, texts))
        words = {*texts} - {*numbers, ""}
        commas = [text for text in numbers if "," in text]
        numeric = len(words) <= min(_MOST_WORDS, len(numbers) - 1) or not words
        if not commas and (not numeric or any(map(_POINTED.fullmatch, words))):
            return False
        in_training = self.expected.features is None
        if not commas and not (self.mark == "comma" and in_training and any("." in text for text in numbers)):
            return None
        verdict = self.mark == "comma" or (numeric and not all(map(_COMMA_OR_THOUSANDS.fullmatch, commas)))
        if verdict and commas:
            notice(f"{self.file}: `{name}` has decimal commas, read as points (--decimal point keeps them)")
        elif not verdict and numeric:
            notice(
                f"{self.file}: `{commas[0]}` in `{name}` may have a decimal or a thousands comma, so the "
                "column is kept as typed; if they are decimal commas, add --decimal comma"
            )
        if self.expected.solved:
            self.expected.notes.setdefault(_COMMAS, {})[name] = verdict
        return verdict

    def _judge_points(self, name: str, texts: list[str], example: str) -> bool:
        """Whether the point of a number such as `1.125` marks thousands, where commas are or were decimal."""
        has_commas = any("," in text and _NUMBER.fullmatch(text) for text in texts)
        has_points = any(_POINTED.fullmatch(text) and not _NUMBER.fullmatch(text) for text in texts)
        if self.points == "decimal" or (has_points and not has_commas):
            return False
        as_trained = self.points == "unknown" and name in self.expected.notes.get(_THOUSANDS, ())
        verdict = self.mark == "comma" or (not has_points and (has_commas or as_trained))
        self._tell_of_point(name, example, thousands=verdict)
        return verdict

    def _tell_of_point(self, name: str, example: str, *, thousands: bool) -> None:
        read, remedy = (
            (_plain(example, "comma"), "is a decimal point, add --decimal point")
            if thousands
            else (example, "marks thousands, add --decimal comma")
        )
        notice(f"{self.file}: `{example}` in `{name}` is read as {read}; if its point {remedy}")


def _plain(text: str, mark: Mark) -> str:
    return text.translate(_TO_PLAIN[mark]) if _AMOUNTS[mark].fullmatch(text) else text


def _ungrouped(texts: list[str]) -> list[str]:
    """The different `texts` of a column, with `1,234.5` and `1 234` made plain if they settle it."""
    numbers = list(filter(_AMOUNTS["point"].fullmatch, filter(None, texts)))
    words, fits_commas = {*texts} - {*numbers, ""}, _AMOUNTS["comma"].fullmatch
    if len(words) > min(_MOST_WORDS, len(numbers) - 1) or any(map(fits_commas, words)):
        return texts
    if all(map(fits_commas, numbers)) and "," in "".join(numbers):
        return texts
    return [_plain(text, "point") if _GROUPED.fullmatch(text) else text for text in texts]


def doubt_commas(values: Iterable[str]) -> None:
    """For a writer: say so if reading these values back might turn their commas into points."""
    changed = (
        text for text in values if ("," in text and _NUMBER.fullmatch(text)) or _GROUPED.fullmatch(text)
    )
    if text := next(changed, None):
        notice(f"to read `{text[:40]}` back as it is, add --decimal point")
