"""A word as text, as segments, and as a case."""

import functools
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from biasengine.plugin import Batch, Case, InputError

LONGEST = 200
"""The most characters, or with `--segments spaces` the most segments, that a word may have."""
EMPTY = "∅"
"""The value of a part of a syllable that holds no segment."""

Units: TypeAlias = tuple[str, ...]
"""What edits work on: the characters of a spelt word, or the segments that spaces part."""


@dataclass(frozen=True)
class Word:
    """A lemma or a form.

    Parameters
    ----------
    units
        Its characters, or if it is `spaced` its segments.
    spaced
        Whether it is written with spaces between its segments.
    """

    units: Units
    spaced: bool = False

    @classmethod
    def of(cls, text: str, spaced: bool, role: str = "word") -> "Word":
        """The word that `text` spells. One that is empty or too long is an error, which names its `role`."""
        text = unicodedata.normalize("NFC", text.strip())
        units = tuple(text.split() if spaced else text)
        if not units:
            raise InputError(f"the {role} is empty", "Fill it in, or delete the row.")
        if len(units) > LONGEST:
            raise InputError(
                f"the {role} `{text[:20]}…` has {len(units):,} {'segments' if spaced else 'characters'}, "
                f"more than the limit of {LONGEST}",
                "Give one word or short phrase in each cell, and check the separator.",
            )
        return cls(units, spaced)

    def __str__(self) -> str:
        return self.write(self.units)

    def write(self, units: Iterable[str]) -> str:
        """Some units as text, written as this word is."""
        return unicodedata.normalize("NFC", (" " if self.spaced else "").join(units))

    @functools.cached_property
    def segments(self) -> Units:
        """What the spaces part, or else the graphemes: each letter together with its marks."""
        return self.units if self.spaced else graphemes("".join(self.units))

    def constituents(self) -> dict[str, dict[str, str]]:
        """The segments as the constituents of a case: `c1`, `c2`, … from the left."""
        kind = {"type": "segment", "parted": "spaces"} if self.spaced else {"type": "segment"}
        return {f"c{place}": {"value": segment, **kind} for place, segment in enumerate(self.segments, 1)}


def graphemes(text: str) -> Units:
    """The characters of `text` as a reader counts them (Unicode's extended grapheme clusters)."""
    if text.isascii():
        return tuple(text)
    import regex

    return tuple(regex.findall(r"\X", text))


def word_case(lemma: Word, tags: Iterable[str], form: Word | None, weight: float = 1.0) -> Case:
    """The case of a `lemma` with some `tags`. Its class is the `form`, and its text shows the pair."""
    constituents, tags = lemma.constituents(), list(tags)
    for tag in tags:
        if tag[0] in "cr" and tag[1:].isdecimal():
            raise InputError(f"the tag `{tag}` has the name of a segment", f"Write it as `{tag.upper()}`.")
    pair = f"{lemma} → {form}" if form else str(lemma)
    return Case(
        constituents=constituents,
        features={tag: tag for tag in tags},
        class_=str(form) if form else None,
        text=f"{pair} ({';'.join(tags)})" if tags else pair,
        weight=weight,
    )


def lemmas_of(cases: Batch) -> list[Word]:
    """The lemma of each of some `cases`, put together from its constituents whatever their names are now."""
    if not cases.of_words:
        raise InputError("these cases are not words", "Give a lemma and its tags for each.")
    row, column = np.nonzero((cases.order >= 0) & ((cases.type == "segment") | (cases.values != EMPTY)))
    in_order = np.lexsort((cases.order[row, column], row))
    values = cases.values[row[in_order], column[in_order]].tolist()
    bounds = row.searchsorted(np.arange(len(cases) + 1)).tolist()
    spaced = (cases.attribute("parted") == "spaces").any(axis=1).tolist()
    return [
        Word(
            tuple(" ".join(values[start:end]).split()) if parted else tuple("".join(values[start:end])),
            parted,
        )
        for start, end, parted in zip(bounds, bounds[1:], spaced, strict=False)
    ]


def tag_sets_of(cases: Batch) -> list[frozenset[str]]:
    """The tags of each of some `cases`."""
    names = np.array(cases.names, object)
    return [frozenset(names[present]) for present in cases.present & cases.is_tag]
