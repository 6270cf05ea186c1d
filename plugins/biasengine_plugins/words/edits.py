"""The edit that turns a lemma into a form, and what it makes of another word."""

import functools
import re
import unicodedata
import urllib.parse
from collections.abc import Sequence
from typing import NamedTuple

from biasengine.plugin import Classes
from biasengine_plugins.words.word import Units

_RESERVED = re.compile(r"[\s%;→…_]")
_NO_CHANGE = "no change"
_EDIT = re.compile(f"{_NO_CHANGE}$|(start|inside|end|last) .*→")


class Start(NamedTuple):
    """What goes from the start of a word and what comes there. A particle that goes may come `last`."""

    old: Units = ()
    new: Units = ()
    last: Units = ()

    def fits(self, word: Units) -> bool:
        """Whether `word` starts with what is to go."""
        return word[: len(self.old)] == self.old


class End(NamedTuple):
    """What goes from the end of a word, and what comes there."""

    old: Units = ()
    new: Units = ()

    def fits(self, word: Units) -> bool:
        """Whether `word` ends in what is to go."""
        return word[len(word) - len(self.old) :] == self.old


class Change(NamedTuple):
    """A change inside a word: the `nth` occurrence of `old`, counted from the end, becomes `new`."""

    old: Units
    new: Units
    nth: int

    def place(self, word: Units) -> int | None:
        """Where in `word` the change falls; None if it has too few occurrences."""
        found = occurrences(word, self.old)
        return found[self.nth - 1] if self.nth <= len(found) else None


class Inside(NamedTuple):
    """All changes inside a word, from left to right."""

    changes: tuple[Change, ...] = ()


class Edit(NamedTuple):
    """How a lemma becomes a form, in three parts. As text, it is the class that a word is stored with.

    Examples
    --------
    >>> edit = Edit(Start(new=("g", "e")), Inside((Change(("i",), ("u",), 1),)), End())
    >>> str(edit), "".join(edit.apply(tuple("singen")))
    ('start → g e; inside 1 i → u', 'gesungen')
    """

    start: Start = Start()
    inside: Inside = Inside()
    end: End = End()

    def apply(self, word: Units) -> Units | None:
        """The form of `word`; None if it lacks what is to go or change, or if the parts would overlap."""
        if not (self.end.fits(word) and self.start.fits(word)):
            return None
        form, done, stop = self.start.new, len(self.start.old), len(word) - len(self.end.old)
        for change in self.inside.changes:
            place = change.place(word)
            if place is None or place < done:
                return None
            form += word[done:place] + change.new
            done = place + len(change.old)
        if done > stop:
            return None
        return form + word[done:stop] + self.end.new + self.start.last or None

    def __str__(self) -> str:
        clauses = [_clause("start", self.start.old, self.start.new)] * any(self.start)
        clauses += [_clause(f"inside {c.nth}", c.old, c.new) for c in self.inside.changes]
        clauses += [_clause("end", *self.end)] * any(self.end)
        clauses += [_clause("last", (), self.start.last)] * bool(self.start.last)
        return "; ".join(clauses) or _NO_CHANGE


@functools.lru_cache(maxsize=1 << 12)
def occurrences(word: Units, units: Units) -> tuple[int, ...]:
    """Each place at which `units` stand in `word`, the last first."""
    size, first = len(units), units[0]
    places = range(len(word) - size, -1, -1)
    return tuple(at for at in places if word[at] == first and word[at : at + size] == units)


def is_mark(unit: str) -> bool:
    """Whether `unit` is an accent or a sign that belongs to the letter before it."""
    return unicodedata.category(unit[0]).startswith("M")


def _clause(place: str, old: Units, new: Units) -> str:
    return " ".join([place, *map(_escaped, old), "→", *map(_escaped, new)])


def _escaped(unit: str) -> str:
    if unit == " ":
        return "_"
    return _RESERVED.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), unit)


def _unescaped(tokens: Sequence[str]) -> Units:
    return tuple(" " if token == "_" else urllib.parse.unquote(token) for token in tokens)


def are_edits(classes: Classes) -> bool:
    """Whether stored words have edits for their `classes`, as under `inflect`, and not plain classes."""
    return all(_EDIT.match(label[0]) for label in classes.labels)


@functools.lru_cache(maxsize=1 << 16)
def parse_edit(text: str) -> Edit:
    """The edit that `str` wrote as `text`."""
    start, changes, end = Start(), [], End()
    for clause in () if text == _NO_CHANGE else text.split("; "):
        place, *tokens = clause.split(" ")
        nth = int(tokens.pop(0)) if place == "inside" else 0
        arrow = tokens.index("→")
        old, new = _unescaped(tokens[:arrow]), _unescaped(tokens[arrow + 1 :])
        match place:
            case "start":
                start = Start(old, new)
            case "inside":
                changes.append(Change(old, new, nth))
            case "end":
                end = End(old, new)
            case _:
                start = start._replace(last=new)
    return Edit(start, Inside(tuple(changes)), end)
