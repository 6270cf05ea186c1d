"""Programs spell one value in several ways: `1` and `1.0`, `TRUE` and `True`, a day and its midnight."""

import contextlib
import datetime
import decimal
import functools
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import distinct
from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols

_TRUTHS = {"false": "0", "true": "1"}
_BINARY = _TRUTHS | {number: word for word, number in _TRUTHS.items()}
_MAY_VARY = re.compile(r"[-+.0-9]|(true|false)$", re.IGNORECASE)
_FIRST_CHARACTERS = frozenset("-+.0123456789tfTF")
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?"
_PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]*+)\.[0-9]*[1-9]|0|-?[1-9][0-9]*"
_DATE = r"\d{4}-\d\d-\d\d.*|\d{4}/\d\d?/\d\d?|\d\d?[./ -](?:\d\d?|[a-z]{3})[./ -]\d{4}"
_DAY_FORMATS = "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d-%b-%Y"
_NOT_PLAIN = re.compile(
    rf"(?=[-+.0-9tf])(?!(?:{_PLAIN_NUMBER})$)(?:(?P<number>{_NUMBER})|(?P<date>{_DATE})|true|false)",
    re.IGNORECASE | re.ASCII,
)
_LONGEST = 100


@functools.lru_cache(maxsize=1 << 14)
def plain_spelling(text: str) -> str:
    """One spelling for all texts that are the same number, truth value or time. Any other text is its own.

    >>> [plain_spelling(text) for text in ("1.50", "1e+05", "TRUE", "2024-02-01", "ox")]
    ['1.5', '100000', 'true', '2024-02-01T00:00:00', 'ox']
    """
    if len(text) > _LONGEST or not (found := _NOT_PLAIN.fullmatch(text)):
        return text
    if found["number"]:
        number = decimal.Decimal(text).normalize(decimal.Context(_LONGEST))
        return f"{number:f}" if number else "0"
    return _plain_time(text) if found["date"] else text.lower()


def _plain_time(text: str) -> str:
    with contextlib.suppress(ValueError, OverflowError):
        time = datetime.datetime.fromisoformat(text)
        return (time.astimezone(datetime.UTC) if time.tzinfo else time).isoformat()
    days = set()
    for day_format in (each for each in _DAY_FORMATS if each[2] in text):  # with the same separator
        with contextlib.suppress(ValueError):
            days.add(datetime.datetime.strptime(text, day_format).isoformat())
    return days.pop() if len(days) == 1 else text  # 01/02/2024 may be either of two days


def _that_may_vary(texts: list[str]) -> list[str]:
    """The first character rules out most words, far more quickly than the pattern does."""
    return [text for text in texts if text and text[0] in _FIRST_CHARACTERS and _MAY_VARY.match(text)]


class _Column:
    """The values that one feature, or the class, has among the stored cases."""

    def __init__(self, texts: list[str]) -> None:
        self.texts: set[str] = set()
        """Those that may have another spelling."""
        self.others: dict[str, list[str]] = {}
        """The values that are not spelt in the plain way, by their plain spelling."""
        self.is_binary = True
        self.add(texts)

    def add(self, texts: list[str]) -> None:
        new = set(_that_may_vary(texts)) - self.texts
        self.texts |= new
        self.is_binary = self.is_binary and all(plain_spelling(text) in _BINARY for text in texts if text)
        for text in filter(_NOT_PLAIN.fullmatch, new):
            if (plain := plain_spelling(text)) != text:
                self.others.setdefault(plain, []).append(text)

    def stored_as(self, text: str) -> str:
        if text in self.texts:
            return text
        plain = plain_spelling(text)
        equal = self._spelt(plain)
        if not equal and self.is_binary:  # only then is 1 a truth value
            equal = self._spelt(_BINARY.get(plain, ""))
        return equal[0] if len(equal) == 1 else text

    def has_other_spelling(self, text: str) -> bool:
        plain = plain_spelling(text)
        return bool({*self._spelt(plain), *self._spelt(_BINARY.get(plain, ""))} - {text})

    def _spelt(self, plain: str) -> list[str]:
        return [*self.others.get(plain, ()), *[plain] * (plain in self.texts)]


class Spellings:
    """Gives a value that no stored case has the spelling of the one stored value that it equals.

    `stored` gives the stored cases. It is called when they are first needed.
    """

    def __init__(self, stored: Callable[[], CaseBase]) -> None:
        self._stored = stored
        self._columns: dict[str | None, _Column] = {}
        """By feature; the class under None."""
        self._outdated: set[str | None] = set()
        """The columns that may hold values of removed cases. That seldom matters, so they are kept."""

    def note_removal(self) -> None:
        """Take note that some stored cases are gone."""
        self._outdated = set(self._columns)

    def add(self, cases: CaseBase) -> None:
        """Take note of more stored cases."""
        for name, column in self._columns.items():
            column.add(_values(cases, name))

    def of_features(self, cases: Batch) -> Batch:
        """`cases` with their values spelt as the stored ones; the same batch, if they all are."""
        if cases.refers or cases.of_words:
            return cases
        if cases.vocabulary.holds_only_numbers and self._stored().batch.vocabulary.holds_only_numbers:
            return cases
        changed = {}
        for name, codes in zip(cases.names, cases.codes.T, strict=True):
            column = Symbols(codes, cases.vocabulary)
            if found := self._changes(name, column.tolist() if len(codes) == 1 else _texts_in(column)):
                changed[name] = _respelt(column, found)
        return cases.with_values(changed) if changed else cases

    def of_cases(self, cases: CaseBase) -> CaseBase:
        """The same for the features and the classes."""
        batch, classes = self.of_features(cases.batch), cases.classes
        if not batch.of_words and (found := self._changes(None, _values(cases, None))):
            merged = Classes.of(tuple(found.get(name, name) for name in label) for label in classes.labels)
            classes = replace(
                classes, codes=np.append(merged.codes, np.int32(-1))[classes.codes], labels=merged.labels
            )
        same = batch is cases.batch and classes is cases.classes
        return cases if same else replace(cases, batch=batch, classes=classes)

    def _changes(self, name: str | None, texts: list[str]) -> dict[str, str]:
        if not (texts := _that_may_vary(texts)):
            return {}
        if name not in self._columns or (
            name in self._outdated and any(map(self._columns[name].has_other_spelling, texts))
        ):
            self._outdated.discard(name)
            self._columns[name] = _Column(_values(self._stored(), name))
        stored_as = self._columns[name].stored_as
        return {text: stored for text in texts if (stored := stored_as(text)) != text}


def _values(cases: CaseBase, name: str | None) -> list[str]:
    if name is None:
        used = np.unique(cases.classes.codes).tolist()
        return [option for code in used if code >= 0 for option in cases.classes.labels[code]]
    return _texts_in(cases.batch.column(name))


def _texts_in(column: Symbols) -> list[str]:
    return column.vocabulary.texts_of(distinct(column.codes, len(column.vocabulary))[0])


def _respelt(column: Symbols, changes: dict[str, str]) -> Symbols:
    vocabulary = column.vocabulary
    old, new = vocabulary.encode(changes), vocabulary.encode(changes.values())
    table = np.arange(len(vocabulary), dtype=np.int32)
    table[old] = new
    return Symbols(table[column.codes], vocabulary)
