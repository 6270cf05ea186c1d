"""The stored cases and their relabelled rows, which may grow a case at a time."""

import bisect
import functools
from collections import Counter
from dataclasses import dataclass

import numpy as np

from biasengine.cases import encoding
from biasengine.cases.arrays import Ints
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes, Label
from biasengine.cases.hashing import hash_names
from biasengine.cases.symbols import Symbols


def commonest(counts: Counter[str], seed: int) -> str:
    """The most frequent class, with a tie broken at random; empty if there is none."""
    most = max(counts.values(), default=0)
    tied = tuple(sorted(name for name, count in counts.items() if count == most > 0))
    return tied[int(hash_names(tied, seed).argmin())] if tied else ""


def class_counts(classes: Classes) -> Counter[str]:
    counts: Counter[str] = Counter()
    for label, count in zip(classes.labels, classes.counts().tolist(), strict=True):
        if label and count:
            counts[label[0]] += count
    return counts


@dataclass(frozen=True, eq=False)
class Part:
    cases: CaseBase
    rows: Batch
    codes: Ints
    """Each row's place among the memory's labels."""


class Memory:
    """Only ever appended to, so that an answer can look up its neighbours long after it was given."""

    def __init__(self, cases: CaseBase, rows: Batch, classes: Classes) -> None:
        self.parts = [Part(cases, rows, classes.codes)]
        self.labels = classes.labels
        self.size = len(cases)
        self._starts = [0]

    @functools.cached_property
    def counts(self) -> Counter[str]:
        """How many cases have each answer."""
        return class_counts(self.parts[0].cases.classes)

    @functools.cached_property
    def answers(self) -> Symbols:
        """Each label's first option."""
        return Symbols.of(label[0] for label in self.labels)

    @functools.cached_property
    def _places(self) -> dict[Label, int]:
        return {label: place for place, label in enumerate(self.labels)}

    def append(self, cases: CaseBase, rows: Batch, classes: Classes) -> Classes:
        """Store more, and give the rows' classes under this memory's labels."""
        counts = self.counts
        for code in cases.classes.codes.tolist():
            counts[cases.classes.labels[code][0]] += 1
        places = [self._places.setdefault(label, len(self._places)) for label in classes.labels]
        if len(self._places) > len(self.labels):
            self.labels = tuple(self._places)
            self.__dict__.pop("answers", None)
        self._starts.append(self._starts[-1] + len(self.parts[-1].rows))
        self.parts.append(Part(cases, rows, np.array(places, np.int32)[classes.codes]))
        self.size += len(cases)
        return Classes(self.parts[-1].codes, self.labels)

    def find(self, row: int) -> tuple[Part, int]:
        """The part that holds a stored row, and the row's number there."""
        part = bisect.bisect_right(self._starts, row) - 1
        return self.parts[part], row - self._starts[part]

    def case_of(self, row: int) -> Case:
        part, place = self.find(row)
        number = place if part.rows.source is None else int(part.rows.source[place])
        return part.cases[number]

    def number_of(self, row: int) -> int:
        """The number, from 1, of the stored case that a row came from."""
        part, place = self.find(row)
        before = sum(len(earlier.cases) for earlier in self.parts[: self.parts.index(part)])
        return 1 + before + (place if part.rows.source is None else int(part.rows.source[place]))

    def whole(self) -> Part:
        """Everything as one part."""
        if len(self.parts) > 1:
            parts = self.parts
            rows = encoding.concatenate([part.rows for part in parts]).with_columns(parts[-1].rows.names)
            if rows.source is not None:
                firsts = np.cumsum([0, *(len(part.cases) for part in parts)])
                sources = [
                    p.rows.source + n
                    for p, n in zip(parts, firsts, strict=False)
                    if p.rows.source is not None
                ]
                rows = rows.replace(source=np.concatenate(sources))
            cases = CaseBase.concatenate([part.cases for part in parts])
            self.parts, self._starts = (
                [Part(cases, rows, np.concatenate([part.codes for part in parts]))],
                [0],
            )
        return self.parts[0]
