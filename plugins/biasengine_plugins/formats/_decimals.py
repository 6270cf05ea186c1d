"""Decimal commas, as spreadsheets write numbers in much of the world."""

import re
from collections.abc import Sequence

import numpy as np

from biasengine.plugin import Ints, Vocabulary, notice

_GROUPING = ". \u00a0\u202f"
_NUMBER = re.compile(
    rf"[-+]?([0-9]+|[1-9][0-9]{{0,2}}([{_GROUPING}][0-9]{{3}})+)(,[0-9]+)?([eE][-+]?[0-9]+)?"
)
_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_TO_POINT = str.maketrans(",", ".", _GROUPING)


class DecimalCommas:
    """Rewrites `1,5` as `1.5` in the columns of one file that hold nothing but numbers."""

    def __init__(self, file: str, certain: bool) -> None:
        self.file, self.certain = file, certain
        self.verdicts: dict[str, bool] = {}

    def convert(self, names: Sequence[str], codes: Ints, vocabulary: Vocabulary) -> None:
        for name, column in zip(names, codes.T, strict=True):
            if self.verdicts.get(name) is False:
                continue
            found, places = np.unique(column, return_inverse=True)
            texts = [vocabulary.texts[code] for code in found.tolist()]
            if name not in self.verdicts:
                self._judge(name, texts)
            if self.verdicts.get(name):
                pointed = (text.translate(_TO_POINT) if _NUMBER.fullmatch(text) else text for text in texts)
                column[:] = vocabulary.encode(pointed)[places]

    def _judge(self, name: str, texts: list[str]) -> None:
        commas = [text for text in texts if "," in text]
        if not all(_NUMBER.fullmatch(text) for text in texts if text):
            self.verdicts[name] = False
        elif commas and (self.certain or not all(map(_OR_THOUSANDS.fullmatch, commas))):
            self.verdicts[name] = True
            notice(f"{self.file}: `{name}` has decimal commas, read as points (--decimal point keeps them)")
        elif commas:
            self.verdicts[name] = False
            notice(
                f"{self.file}: `{commas[0]}` in `{name}` may have a decimal or a thousands comma, so the "
                "column is kept as typed; if they are decimal commas, add --decimal comma"
            )
