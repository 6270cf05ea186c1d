"""A word as a row of letters, and the stored letters with their sounds."""

import collections
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from biasengine.plugin import Batch, Classes, Ints, Memory
from biasengine_plugins.words.word import EMPTY, Units, Word

_Item = TypeVar("_Item")


def written_letters(text: str, spaced: bool) -> Units:
    """What the spaces part; or else the characters, with accents and Korean syllables taken apart."""
    return tuple(text.split() if spaced else unicodedata.normalize("NFD", text))


def letters_of(word: Word) -> Units:
    """The letters of a `word`. Those of a spelt word are in lower case."""
    return word.units if word.spaced else tuple(map(str.lower, written_letters("".join(word.units), False)))


def sound_of(symbols: Units) -> str:
    """The class of a letter that has these `symbols`."""
    return " ".join(symbols) or EMPTY


def symbols_of(sounds: Iterable[str]) -> Units:
    """All the symbols of some letters' `sounds`."""
    return tuple(symbol for sound in sounds if sound != EMPTY for symbol in sound.split(" "))


class Sounded(str):
    """An answer that still has the `sounds` of its letters, and so need not be aligned with them again."""

    sounds: Sequence[str]


def word_numbers(rows: Batch) -> Ints:
    """For each row of `letters`, a number that rises with each word, and with each of its pronunciations."""
    return np.cumsum(rows.column("left1") == EMPTY) - 1


def places_in_word(rows: Batch) -> Ints:
    """For each feature of each row of `letters`: which letter of the word it holds, from 0; or else -1."""
    words = word_numbers(rows)
    own, places = np.arange(len(rows)) - words.searchsorted(words), np.full(rows.shape, -1)
    for column, name in enumerate(rows.names):
        if found := re.fullmatch("letter|(left|right)([0-9]+)", name):
            step = int(found[2] or 0) * (-1 if found[1] == "left" else 1)
            places[:, column] = np.where(rows.values[:, column] == EMPTY, -1, own + step)
    return places


def by_word(rows: Batch, items: Sequence[_Item]) -> list[Sequence[_Item]]:
    """The `items`, one for each row of `letters`, cut into words."""
    starts = np.flatnonzero(rows.column("left1") == EMPTY).tolist()
    return [items[start:end] for start, end in itertools.pairwise([*starts, len(rows)])]


class StoredLetters:
    """The `rows` that `letters` made of the stored words, and their `classes`."""

    def __init__(self, rows: Batch, classes: Classes) -> None:
        self.rows, names = rows, classes.names
        self.letters: list[str] = rows.column("letter").tolist()
        self.sounds = [names[code] for code in classes.codes.tolist()]

    @classmethod
    def of(cls, memory: Memory) -> "StoredLetters":
        """Those that are stored now."""
        return memory.shared("stored letters", lambda: cls(memory.training.rows, memory.training.classes))

    @functools.cached_property
    def shares(self) -> dict[str, dict[str, float]]:
        """For each letter, the share that each sound has of its uses."""
        totals, shares = collections.Counter(self.letters), dict[str, dict[str, float]]()
        for (letter, sound), count in collections.Counter(
            zip(self.letters, self.sounds, strict=True)
        ).items():
            shares.setdefault(letter, {})[sound] = count / totals[letter]
        return shares

    @functools.cached_property
    def transcriptions(self) -> list[Units]:
        """The symbols of each stored pronunciation."""
        return [symbols_of(sounds) for sounds in by_word(self.rows, self.sounds)]
