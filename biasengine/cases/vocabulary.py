"""Integer codes for text."""

import functools
import unicodedata
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np

from biasengine.cases.arrays import Hashes, Ints
from biasengine.cases.hashing import hash_texts

_FEW_CODES = 24
_NOT_ASKED = -2


class _Codes(dict[str, int]):
    """A dictionary that numbers what it lacks, so that encoding is one C loop."""

    def __init__(self, texts: list[str], normalise: bool) -> None:
        super().__init__(zip(texts, range(len(texts)), strict=True))
        self.texts, self.normalise = texts, normalise

    def __missing__(self, text: str) -> int:
        normal = unicodedata.normalize("NFC", text) if self.normalise else text
        code = self[text] = self.setdefault(normal, len(self.texts))
        if code == len(self.texts):
            self.texts.append(normal)
        return code


class Vocabulary:
    """Texts, numbered as they come, in Unicode's composed form. Code 0 is the empty text, nil.

    A vocabulary only grows, so batches share one freely. It may therefore hold texts that a batch
    does not use, and no result may depend on its size or on the order of its codes.
    """

    def __init__(self, texts: Iterable[str] = (), *, normalise: bool = True) -> None:
        self.__setstate__({"texts": [""], "normalise": normalise})
        for text in texts:
            self.code(text)

    def __getstate__(self) -> dict[str, Any]:
        return {"texts": self.texts, "normalise": self.normalise}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.texts: list[str] = state["texts"]
        self.normalise: bool = state["normalise"]
        self._table: _Codes | None = None
        self._hashes: Hashes | None = None

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def _codes(self) -> _Codes:
        if self._table is None:
            self._table = _Codes(self.texts, self.normalise)
        return self._table

    @functools.cached_property
    def _translations(self) -> "weakref.WeakKeyDictionary[Vocabulary, tuple[int, Ints]]":
        """For other vocabularies: this one's size when last asked, and its code for each of theirs."""
        return weakref.WeakKeyDictionary()

    def code(self, text: str) -> int:
        """The code of `text`, which is added if it is new."""
        return self._codes[text]

    def encode(self, texts: Iterable[str]) -> Ints:
        """The codes of `texts`; new ones are added."""
        return np.fromiter(map(self._codes.__getitem__, texts), np.int32)

    def find(self, text: str) -> int:
        """The code of `text`, or -1."""
        return self._codes.get(unicodedata.normalize("NFC", text) if self.normalise else text, -1)

    def hashes(self) -> Hashes:
        """A stable hash for each code."""
        if self._hashes is None:
            self._hashes = hash_texts(self.texts)
        elif len(self._hashes) < len(self.texts):
            self._hashes = np.concatenate([self._hashes, hash_texts(self.texts[len(self._hashes) :])])
        return self._hashes

    def translate(self, other: "Vocabulary", codes: Ints, *, add: bool = False) -> Ints:
        """This vocabulary's codes for `codes` of `other`. A text that it lacks is -1, unless `add`."""
        if other is self:
            return codes
        if codes.size < _FEW_CODES or (
            codes.size * _FEW_CODES < len(other) and other not in self._translations
        ):
            return self._look_up(other, codes.ravel(), add).reshape(codes.shape)
        # Callers ask column by column and batch by batch, so what was looked up is kept.
        size, table = self._translations.get(other, (0, np.empty(0, np.int32)))
        if len(table) < len(other):
            table = np.concatenate([table, np.full(len(other) - len(table), _NOT_ASKED, np.int32)])
        if size != len(self) and not add:
            table = np.where(table < 0, _NOT_ASKED, table)
        found = table[codes]
        if found.min() < (0 if add else -1):
            asked = np.zeros(len(table), bool)
            asked[codes[found < (0 if add else -1)]] = True
            table[asked] = self._look_up(other, asked.nonzero()[0], add)
            found = table[codes]
        self._translations[other] = 0 if add else len(self), table
        return found

    def _look_up(self, other: "Vocabulary", codes: Ints, add: bool) -> Ints:
        texts, find = [other.texts[code] for code in codes.tolist()], self._codes.get
        return self.encode(texts) if add else np.array([find(text, -1) for text in texts], np.int32)
