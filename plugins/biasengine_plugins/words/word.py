"""A word as text, as segments, and as a case."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np

from biasengine.plugin import SEGMENT, Batch, Case, CaseBase, InputError, notice
from biasengine_plugins.words.cutting import sounds

LONGEST = 200
"""The most characters, or with `--segments spaces` the most segments, that a word may have."""
EMPTY = "∅"
"""The value of a part of a syllable that holds no segment."""

Units: TypeAlias = tuple[str, ...]
"""What edits work on: the characters of a spelt word, or the segments that spaces part."""
Segments: TypeAlias = Annotated[
    Literal["graphemes", "spaces"],
    "A word's segments: its letters, or what its spaces part. Default: as the training file has it.",
]
"""The option `--segments` of the tasks for words."""
_FEWEST_DOUBTED = 5


class Word(NamedTuple):
    """A lemma or a form.

    Parameters
    ----------
    units
        Its characters, or if it is `spaced` its segments.
    spaced
        Whether it is written with spaces between its segments.
    split
        Runs of units, with spaces between, that were written as one segment and are to be again.
    cut
        Its segments, where they are given and not to be found from its characters.
    """

    units: Units
    spaced: bool = False
    split: tuple[str, ...] = ()
    cut: Units = ()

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
        text = (" " if self.spaced else "").join(units)
        for run in self.split:
            text = f" {text} ".replace(f" {run} ", f" {run.replace(' ', '')} ").strip()
        return unicodedata.normalize("NFC", text)

    @property
    def segments(self) -> Units:
        """What the spaces part, or else each letter together with its marks."""
        return self.units if self.spaced else self.cut or sounds("".join(self.units))

    def constituent(self, value: str) -> dict[str, str]:
        """A constituent of this word in its long form, which says how the word is written."""
        written = {"parted": "spaces" * self.spaced, "split": "\t".join(self.split)}
        return {"value": value, "type": SEGMENT, **{key: text for key, text in written.items() if text}}

    def part(self, value: str, kind: str) -> dict[str, str]:
        """A constituent that may hold several segments. It records them if they were cut unusually."""
        cut = {} if self.segments == self._replace(cut=()).segments else {"cut": "\t".join(self.cut)}
        return {**self.constituent(value), "part": kind, **cut}

    def constituents(self) -> dict[str, dict[str, str]]:
        """The segments as the constituents of a case: `c1`, `c2`, … from the left."""
        return {f"c{place}": self.constituent(segment) for place, segment in enumerate(self.segments, 1)}


def spaces_part_segments(words: Sequence[str]) -> bool:
    """Whether the spaces in some `words` are too many to stand between the words of phrases."""
    return 4 * sum(word.count(" ") for word in words) > sum(map(len, words))


def segments_option(table: Batch, column: str) -> dict[str, str]:
    """The option `segments`, if the words in this `column` of a training `table` need another than usual."""
    spaced = not table.of_words and spaces_part_segments(table.column(column).tolist())
    return {"segments": "spaces"} if spaced else {}


def doubt_segments(words: Sequence[str], spaced: bool, file: str | None, role: str) -> None:
    """The wrong `--segments` raises no error, so it gets a notice, which names the words' `role`."""
    if len(words) < _FEWEST_DOUBTED:
        return
    place = f"{file}: " if file else ""
    if spaced and not any(" " in word for word in words):
        notice(f"{place}no {role} has a space, so under --segments spaces each is a single segment")
    elif not spaced and spaces_part_segments(words):
        notice(f"{place}spaces seem to part the segments; if they do, fit with --segments spaces")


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
    parts = cases.attribute("part").present
    empty = parts & (cases.values == EMPTY)
    row, column = np.nonzero((cases.order >= 0) & ~empty)
    in_order = np.lexsort((cases.order[row, column], row))
    values = cases.values[row[in_order], column[in_order]].tolist()
    bounds = row.searchsorted(np.arange(len(cases) + 1)).tolist()
    first = np.arange(len(cases)), (cases.order == 0).argmax(axis=1)
    spaced, splits, cuts = (cases.attribute(name)[first].tolist() for name in ("parted", "split", "cut"))
    return [
        Word(
            tuple(" ".join(values[start:end]).split() if parted else "".join(values[start:end])),
            bool(parted),
            tuple(split.split("\t")) if split else (),
            tuple(cut.split("\t") if cut else () if parted or in_syllables else values[start:end]),
        )
        for start, end, parted, split, cut, in_syllables in zip(
            bounds, bounds[1:], spaced, splits, cuts, parts.sum(axis=1).tolist(), strict=False
        )
    ]


def with_constituents(cases: Batch, constituents: Sequence[Mapping[str, Mapping[str, str]]]) -> Batch:
    """Some words with other `constituents`, as `Word.constituent` makes them. Their other features stay."""
    rows = CaseBase.of([Case(constituents=own) for own in constituents]).batch
    kept = (cases.present & (cases.order < 0)).any(axis=0)
    placed = (cases.distance >= 0).any(axis=0)
    rows = rows.with_features({cases.names[c]: cases.values[:, c] for c in np.flatnonzero(kept & ~placed)})
    for column in np.flatnonzero(kept & placed):
        rows = rows.with_features({cases.names[column]: cases.values[:, column]}, cases.distance[:, column])
    return rows.replace(tags=cases.tags)


def tag_sets_of(cases: Batch) -> list[frozenset[str]]:
    """The tags of each of some `cases`."""
    names = np.array(cases.names, object)
    return [frozenset(names[present]) for present in cases.present & cases.is_tag]
