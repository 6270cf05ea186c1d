"""The classes of many cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints, distinct, read_only
from biasengine.cases.symbols import Symbols

Label: TypeAlias = tuple[str, ...]
"""A class: its options, of which any is right."""
_NO_CLASS = ("(no class)",)


@dataclass(frozen=True, eq=False)
class Classes:
    """Each case's class, as a place in `labels`; -1 for an unsolved case.

    Those that `fit` receives are all solved, with just the labels that occur, in sorted order.
    """

    codes: Ints
    labels: tuple[Label, ...]
    weights: Floats | None = None
    """How often each case was met: finite and not negative. None if every case counts once."""
    groups: Ints | None = None
    """Under `--group`, a number that the cases of one group share. Folds made in `fit` keep groups whole."""
    numeric: bool = False
    """Whether the classes are numbers to estimate, as under `--regress`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "codes", read_only(self.codes))
        if self.weights is not None:
            object.__setattr__(self, "weights", read_only(self.weights))

    @classmethod
    def of(cls, labels: Iterable[Label | None]) -> "Classes":
        """Classes from `labels`, one for each case. An unsolved case has None."""
        seen: dict[Label, int] = {}
        codes = [-1 if label is None else seen.setdefault(label, len(seen)) for label in labels]
        return cls(np.array(codes, np.int32), tuple(seen))

    @classmethod
    def plain(cls, values: Symbols) -> "Classes":
        """Classes of one option each, from their `values`. Nil is unsolved."""
        texts, places = values.distinct()
        nil = int(texts[:1] == [""])
        return cls(places - nil, tuple((text,) for text in texts[nil:]))

    @classmethod
    def classless(cls, count: int) -> "Classes":
        """One label for `count` cases that have no class, such as a lexicon's, so that they can vote."""
        return cls(np.zeros(count, np.int32), (_NO_CLASS,))

    @property
    def is_classless(self) -> bool:
        """Whether these are the classes that `classless` gives."""
        return self.labels == (_NO_CLASS,)

    @classmethod
    def concatenate(cls, parts: Sequence["Classes"]) -> "Classes":
        """The classes of all `parts`, one after another, with their weights and without their groups."""
        seen: dict[Label, int] = {}
        tables = [[*(seen.setdefault(label, len(seen)) for label in part.labels), -1] for part in parts]
        codes = [np.array(table, np.int32)[part.codes] for table, part in zip(tables, parts, strict=True)]
        weighted = any(part.weights is not None for part in parts)
        weights = np.concatenate([part.weights_or_ones() for part in parts]) if weighted else None
        return cls(np.concatenate(codes), tuple(seen), weights, None, any(part.numeric for part in parts))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, case: int) -> Label | None:
        code = int(self.codes[case])
        return None if code < 0 else self.labels[code]

    @property
    def names(self) -> list[str]:
        """Each label as text."""
        return [" or ".join(label) for label in self.labels]

    def texts(self) -> Symbols:
        """Each case's class as text; nil where it has none."""
        return Symbols.of([*self.names, ""])[self.codes]

    def first_options(self) -> Symbols:
        """Each case's class, or the first of its right answers; nil where it has none."""
        return Symbols.of([*(label[0] if label else "" for label in self.labels), ""])[self.codes]

    def all_options(self) -> list[str]:
        """Every answer that is right for some case, sorted."""
        return sorted({option for label in self.tidied().labels for option in label})

    @property
    def answerable(self) -> Bools:
        """True for the cases that have a right answer."""
        return np.array([*map(bool, self.labels), False])[self.codes]

    def counts(self) -> Ints:
        """How many cases have each label."""
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.labels))

    def take(self, cases: Ints | Bools | slice) -> "Classes":
        """The classes of some cases, with their weights and groups."""
        weights, groups = (None if each is None else each[cases] for each in (self.weights, self.groups))
        return Classes(self.codes[cases], self.labels, weights, groups, self.numeric)  # type: ignore[arg-type]

    def weights_or_ones(self) -> Floats:
        """Each case's weight, which is 1 where none were given."""
        return np.ones(len(self)) if self.weights is None else self.weights

    def totals(self) -> Floats:
        """For each label, the sum of its cases' weights."""
        solved = self.codes >= 0
        return np.bincount(self.codes[solved], self.weights_or_ones()[solved], len(self.labels)).astype(float)

    def tidied(self) -> "Classes":
        """The same solved classes with only the labels that occur, sorted, each once."""
        found, places = distinct(self.codes, len(self.labels))
        used = [self.labels[code] for code in found.tolist()]
        rank = {label: place for place, label in enumerate(sorted(set(used)))}
        codes = np.array([rank[label] for label in used], np.int32)[places]
        return replace(self, codes=codes, labels=tuple(rank))
