"""Marks of thousands. A column that must hold numbers, such as the weights, cannot keep `1.500` as a word."""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

from biasengine.plugin import InputError, Ints, Symbols, Vocabulary, notice
from biasengine_plugins.formats.sheets.decimals import COMMAS, GROUPED, MOST_WORDS, Points

Mark: TypeAlias = Literal["point", "comma"]

_SPACES = " '\u2019\u00a0\u202f"
_MARKS: dict[Mark, tuple[str, str]] = {"point": (".", "," + _SPACES), "comma": (",", "." + _SPACES)}
"""The decimal mark, and what may then mark thousands."""
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?([0-9]*|[1-9][0-9]{{0,2}}([{groups}][0-9]{{3}})+)([{sign}][0-9]*)?([eE][-+]?[0-9]+)?"
    )
    for mark, (sign, groups) in _MARKS.items()
}


class Amounts:
    """Reads one file's numbers by the `mark` of `--decimal`, by their own column, or as in training."""

    def __init__(
        self, file: str, mark: Mark | None, points: Points, notes: dict[str, dict[str, bool]]
    ) -> None:
        self.file, self.mark, self.points, self.notes = file, mark, points, notes
        self.found: dict[str, Mark] = {}

    def read(self, name: str, column: Symbols, lines: Sequence[int]) -> Symbols:
        """`column` with decimal points and no marks of thousands. What is no number stays as it is."""
        doubtful = []
        for text in column.distinct()[0]:
            marks = [mark for mark, number in _NUMBERS.items() if number.fullmatch(text)]
            if len(marks) == 1 and name not in self.found:
                self._settle(name, marks[0])
            elif len(marks) == 2 and ("." in text or "," in text):
                doubtful.append(text)
        mark = self.mark or self.found.get(name)
        if doubtful and not mark:
            mark = self._usual_mark(name, doubtful)
        if doubtful and not mark:
            row = int(column.isin(doubtful).argmax())
            raise InputError(
                f"`{column[row]}` in `{name}` may have a decimal mark or a mark of thousands",
                "Name the decimal mark: --decimal point or --decimal comma.",
                line=lines[row],
            )
        return column.map(lambda text: _plain(text, mark or "point"))

    def ungroup(self, codes: Ints, vocabulary: Vocabulary) -> None:
        """In a table of `codes`, make `1,234.5` and `1 234` plain where their column settles it."""
        for column in codes.T:
            texts, places = Symbols(column, vocabulary).distinct()
            numbers = list(filter(_NUMBERS["point"].fullmatch, filter(None, texts)))
            others = {*texts} - {*numbers, ""}
            if len(others) > min(MOST_WORDS, len(numbers) - 1) or any(
                map(_NUMBERS["comma"].fullmatch, others)
            ):
                continue
            has_points = not all(map(_NUMBERS["comma"].fullmatch, numbers))
            if has_points or "," not in "".join(numbers):
                plain = (_plain(text, "point") if GROUPED.fullmatch(text) else text for text in texts)
                column[:] = vocabulary.encode(plain)[places]

    def _settle(self, name: str, mark: Mark) -> None:
        self.found[name] = self.mark or mark
        self.notes.setdefault(COMMAS, {}).setdefault(name, self.found[name] == "comma")
        if mark == "comma" and not self.mark:
            notice(f"{self.file}: `{name}` has decimal commas, read as points")

    def _usual_mark(self, name: str, doubtful: list[str]) -> Mark | None:
        """Where points are usually decimal, `1.125` is a fraction; but `1.500` would have been `1.5`."""
        fractions = all("." in text and not text.endswith("0") for text in doubtful)
        if fractions and self.points != "unknown":
            return "point"
        has_commas = self.notes.get(COMMAS, {}).get(name)
        return None if has_commas is None else "comma" if has_commas else "point"


def _plain(text: str, mark: Mark) -> str:
    sign, groups = _MARKS[mark]
    return text.translate(str.maketrans(sign, ".", groups)) if _NUMBERS[mark].fullmatch(text) else text
