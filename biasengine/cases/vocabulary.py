"""Integer codes for text."""

import functools
import itertools
import math
import unicodedata
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import Floats, Hashes, Ints
from biasengine.cases.cells import cell_text, rounded
from biasengine.cases.hashing import hash_texts, mix

_FEW_CODES = 24
_NOT_ASKED = -2
_CODES_AT_ONCE = 1 << 14
_MANY_NUMBERS = 1 << 18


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
        self.texts = state["texts"]
        self.normalise: bool = state["normalise"]
        self._hashes: Hashes | None = None
        self._numbers: Floats = np.empty(0)
        """The number of each code so far: NaN if it is none, and infinite if its text has not been read."""
        self._only_numbers = False
        """Whether this vocabulary came from `of_numbers`, and its texts have not been needed yet."""
        self._given_numbers = 0
        """How many of its codes `of_numbers` gave."""

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Vocabulary":
        """The vocabulary of some different, finite `numbers`, after a NaN for nil.

        Their texts are written only if something needs them, which a numeric search does not.
        """
        vocabulary = cls()
        del vocabulary.texts
        vocabulary._numbers, vocabulary._only_numbers, vocabulary._given_numbers = numbers, True, len(numbers)
        return vocabulary

    @functools.cached_property
    def texts(self) -> list[str]:
        """The text of each code."""
        texts = list(map(cell_text, self._numbers.tolist()))
        self._only_numbers = False
        return texts

    @property
    def holds_only_numbers(self) -> bool:
        """Whether it came from `of_numbers` and has not grown, so that no number is spelt in two ways."""
        return self._given_numbers == len(self)

    def texts_of(self, codes: Ints) -> list[str]:
        """The texts of a flat array of `codes`."""
        if self._only_numbers:
            return list(map(cell_text, self._numbers[codes].tolist()))
        return list(map(self.texts.__getitem__, codes.tolist()))

    def __len__(self) -> int:
        return len(self._numbers if self._only_numbers else self.texts)

    def numbers(self, codes: Ints) -> Floats:
        """The number that each of `codes` stands for; NaN for nil and for any that is no finite number."""
        numbers = self._numbers
        if self._only_numbers:
            return _taken(numbers, codes)
        if len(numbers) < len(self):
            numbers = self._numbers = np.concatenate([numbers, np.full(2 * len(self) - len(numbers), np.inf)])
        if (unread := np.isinf(found := numbers[codes])).any():
            new = np.unique(codes[unread])
            numbers[new] = [_number(self.texts[code]) for code in new.tolist()]
            found = numbers[codes]
        return found

    @functools.cached_property
    def _codes(self) -> _Codes:
        return _Codes(self.texts, self.normalise)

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
            self._hashes = _hashes_of_numbers(self._numbers[: self._given_numbers])
        if len(self._hashes) < len(self):
            self._hashes = np.concatenate([self._hashes, hash_texts(self.texts[len(self._hashes) :])])
        return self._hashes

    def hashes_of(self, codes: Ints) -> Hashes:
        """The hashes of `codes`. Of very many numbers, only those that are asked for are hashed."""
        if self._only_numbers and self._hashes is None and len(self) > _MANY_NUMBERS:
            return _hashes_of_numbers(self._numbers[codes.ravel()]).reshape(codes.shape)
        return self.hashes()[codes]

    def translate(self, other: "Vocabulary", codes: Ints, *, add: bool = False) -> Ints:
        """This vocabulary's codes for `codes` of `other`. A text that it lacks is -1, unless `add`."""
        if other is self or not codes.size:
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
        if not add and len(other) * _FEW_CODES < codes.size:  # quicker than finding out which of them occur
            unasked = np.flatnonzero(table == _NOT_ASKED)
            table[unasked] = self._look_up(other, unasked, add)
        found = _taken(table, codes)
        if found.min() < (0 if add else -1):
            asked = np.zeros(len(table), bool)
            asked[codes[found < (0 if add else -1)]] = True
            table[asked] = self._look_up(other, asked.nonzero()[0], add)
            found = _taken(table, codes)
        self._translations[other] = 0 if add else len(self), table
        return found

    def _look_up(self, other: "Vocabulary", codes: Ints, add: bool) -> Ints:
        texts = other.texts_of(codes)
        if add:
            return self.encode(texts)
        return np.fromiter(map(self._codes.get, texts, itertools.repeat(-1)), np.int32, len(texts))


def _hashes_of_numbers(numbers: Floats) -> Hashes:
    """A fraction of six or more digits is hashed as a float32: quickly, and alike for both widths."""
    with np.errstate(over="ignore"):
        narrow = numbers.astype(np.float32)
        short, fraction = rounded(narrow, 5), np.floor(numbers) < numbers
        written = ~fraction | (short.astype(np.float32) == narrow)
    hashes = mix(narrow.view(np.uint32).astype(np.uint64))
    different, places = np.unique(np.where(fraction, short, numbers)[written], return_inverse=True)
    hashes[written] = hash_texts(map(cell_text, different.tolist()))[places]
    return hashes


def _taken(table: NDArray[Any], codes: Ints) -> NDArray[Any]:
    """`table[codes]`, in pieces, since NumPy would first copy all the codes as 64-bit integers."""
    if codes.size <= _CODES_AT_ONCE:
        return table[codes]
    flat, taken = codes.ravel(), np.empty(codes.size, table.dtype)
    for start in range(0, len(flat), _CODES_AT_ONCE):
        piece = slice(start, start + _CODES_AT_ONCE)
        table.take(flat[piece], out=taken[piece], mode="clip")
    return taken.reshape(codes.shape)


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) and "_" not in text else math.nan
