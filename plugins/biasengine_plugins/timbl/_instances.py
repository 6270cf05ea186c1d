"""Cases as the command holds them: codes of byte strings, in the order of their lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Batch, Bools, CaseBase, Classes, Floats, Ints, Symbols, Vocabulary
from biasengine_plugins.maths.association import first_seen

EXEMPLAR = "exemplar"
"""The name of the feature that holds the exemplar weights."""


class Codes(dict[bytes, int]):
    """Numbers byte strings as they come, just as `vocabulary` numbers their text."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary(normalise=False)
        self.spelt = [b""]
        """The bytes of each code."""
        self[b""] = 0

    def __missing__(self, value: bytes) -> int:
        code = self[value] = self.vocabulary.code(value.decode(errors="surrogateescape"))
        self.spelt.append(value)
        return code

    def encode(self, values: Sequence[bytes]) -> Ints:
        return np.fromiter(map(self.__getitem__, values), np.int32, len(values))

    def places(self, codes: Ints, first: int = 0) -> Ints:
        """Each code's place among `codes`, counted from `first`; one less if it is not there."""
        places = np.full(len(self), first - 1, np.int32)
        places[codes] = np.arange(first, first + len(codes))
        return places


def feature_names(count: int) -> list[str]:
    """The features' names in an expression."""
    return [f"f{number}" for number in range(1, count + 1)]


def in_first_seen_order(codes: Ints) -> Ints:
    """The different `codes`, as they first appear."""
    return first_seen(codes).argsort()[: np.count_nonzero(np.bincount(codes))].astype(np.int32)


@dataclass(frozen=True, eq=False)
class Instances:
    """Features and classes, both as `Codes` numbers them.

    A row with a count of 0 is no case, but it still settles which class and value was seen first.
    """

    codes: Ints
    labels: Ints
    counts: Floats | None = None
    """How often each row occurs; None for once."""
    strengths: Floats | None = None
    """Each row's exemplar weight, or 0."""

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def features(self) -> int:
        return int(self.codes.shape[1])

    def counts_or_ones(self) -> Floats:
        return np.ones(len(self)) if self.counts is None else self.counts

    def times(self, factors: Floats | Bools | float) -> "Instances":
        """The same rows, with their counts multiplied."""
        return replace(self, counts=self.counts_or_ones() * factors)

    def take(self, rows: Ints | Bools | slice) -> "Instances":
        return Instances(*(None if column is None else column[rows] for column in vars(self).values()))  # type: ignore[arg-type]

    @classmethod
    def concatenate(cls, parts: Sequence["Instances"]) -> "Instances":
        codes, labels = np.concatenate([p.codes for p in parts]), np.concatenate([p.labels for p in parts])
        strengths = np.concatenate([np.zeros(len(p)) if p.strengths is None else p.strengths for p in parts])
        counts = np.concatenate([part.counts_or_ones() for part in parts])
        return cls(codes, labels, counts, strengths if strengths.any() else None)

    def occurring(self) -> "Instances":
        """The rows that occur. If the others saw the classes in another order, some rows move to keep it."""
        if self.counts is None or self.counts.all():
            return self
        rows = np.flatnonzero(self.counts)
        rank = first_seen(self.labels)[self.labels[rows]]
        firsts = np.unique(rank, return_index=True)[1]
        if (np.diff(firsts) < 0).any():
            rows = np.concatenate([rows[firsts], np.delete(rows, firsts)])
        return self.take(rows)

    def with_first_strengths(self, columns: Sequence[int]) -> "Instances":
        """As in TiMBL, rows with one class and the same values in `columns` get the first one's strength."""
        if self.strengths is None:
            return self
        rows = np.column_stack([self.codes[:, columns], np.where(self.counts_or_ones() > 0, self.labels, -1)])
        _, firsts, places = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        return replace(self, strengths=self.strengths[firsts][places.ravel()])

    def cases(self, vocabulary: Vocabulary) -> CaseBase:
        """The rows for the engine, with their counts as weights and their strengths as one more feature."""
        batch = Batch.from_codes(feature_names(self.features), self.codes, vocabulary)
        if self.strengths is not None:
            batch = batch.with_features({EXEMPLAR: self.strengths})
        weights = None if self.counts is None or (self.counts == 1).all() else self.counts
        return CaseBase(batch, replace(Classes.plain(Symbols(self.labels, vocabulary)), weights=weights))
