"""Decimal commas, as spreadsheets write numbers in much of the world."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from biasengine.plugin import Expected, Ints, Vocabulary, notice

_GROUPING = ". \u00a0\u202f"
_NUMBER = re.compile(
    rf"[-+]?([0-9]+|[1-9][0-9]{{0,2}}([{_GROUPING}][0-9]{{3}})+)(,[0-9]+)?([eE][-+]?[0-9]+)?"
)
_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_POINTED = re.compile(r"[-+]?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?")
_MOST_WORDS = 3
"""Such as `NA` and `-`, in a column of numbers."""
_NOTE = "decimal commas"
_TO_POINT = str.maketrans(",", ".", _GROUPING)


class DecimalCommas:
    """Rewrites `1,5` as `1.5` in one file's columns of numbers. A later file follows the training files."""

    def __init__(self, file: str, certain: bool, expected: Expected) -> None:
        self.file, self.certain, self.expected = file, certain, expected
        self.verdicts: dict[str, bool] = {}

    def convert(self, names: Sequence[str], codes: Ints, vocabulary: Vocabulary) -> None:
        for name, column in zip(names, codes.T, strict=True):
            if self.verdicts.get(name) is False:
                continue
            found, places = np.unique(column, return_inverse=True)
            texts = [vocabulary.texts[code] for code in found.tolist()]
            if name not in self.verdicts and (verdict := self._judge(name, texts)) is not None:
                self.verdicts[name] = verdict
            if self.verdicts.get(name):
                pointed = (text.translate(_TO_POINT) if _NUMBER.fullmatch(text) else text for text in texts)
                column[:] = vocabulary.encode(pointed)[places]

    def _judge(self, name: str, texts: list[str]) -> bool | None:
        """Whether to convert a column; None while nothing tells."""
        numbers = list(filter(_NUMBER.fullmatch, texts))
        words = {*texts} - {*numbers, ""}
        commas = [text for text in numbers if "," in text]
        earlier: bool | None = self.expected.notes.get(_NOTE, {}).get(name)
        if not commas and any(map(_POINTED.fullmatch, words)):
            return False
        if earlier is not None:
            return earlier
        numeric = len(words) <= min(_MOST_WORDS, len(numbers) - 1) or not words
        if not commas:
            return None if numeric else False
        verdict = self.certain or (numeric and not all(map(_OR_THOUSANDS.fullmatch, commas)))
        if verdict:
            notice(f"{self.file}: `{name}` has decimal commas, read as points (--decimal point keeps them)")
        elif numeric:
            notice(
                f"{self.file}: `{commas[0]}` in `{name}` may have a decimal or a thousands comma, so the "
                "column is kept as typed; if they are decimal commas, add --decimal comma"
            )
        if self.expected.solved:
            self.expected.notes.setdefault(_NOTE, {})[name] = verdict
        return verdict


def doubt_commas(values: Iterable[str]) -> None:
    """For a writer: say so if reading these values back might turn their commas into points."""
    if text := next((text for text in values if "," in text and _NUMBER.fullmatch(text)), None):
        notice(f"to read `{text[:40]}` back with its comma, add --decimal point")
