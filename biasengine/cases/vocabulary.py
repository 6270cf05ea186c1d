"""Integer codes for text."""

import unicodedata
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np

from biasengine.cases.arrays import Hashes, Ints
from biasengine.cases.hashing import hash_texts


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
        self._translation: tuple[weakref.ref[Vocabulary], int, Ints] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def _codes(self) -> _Codes:
        if self._table is None:
            self._table = _Codes(self.texts, self.normalise)
        return self._table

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
        if codes.size < len(other):
            texts = [other.texts[code] for code in codes.ravel().tolist()]
            return (self.encode(texts) if add else self._find_all(texts)).reshape(codes.shape)
        if add:
            return self.encode(other.texts)[codes]
        # Callers ask column by column and batch by batch, so the last table is kept.
        last = self._translation
        table = last[2] if last and last[0]() is other and last[1] == len(self) else np.empty(0, np.int32)
        if len(table) < len(other):
            table = np.concatenate([table, self._find_all(other.texts[len(table) :])])
            self._translation = weakref.ref(other), len(self), table
        return table[codes]

    def _find_all(self, texts: list[str]) -> Ints:
        find = self._codes.get
        return np.array([find(text, -1) for text in texts], np.int32)
