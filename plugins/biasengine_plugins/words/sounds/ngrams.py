"""How likely each item of a sequence is after those before it, for many sequences at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from biasengine.plugin import Bools, Floats, Hashes, Ints, Symbols

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_START, _END = np.uint64(1), np.uint64(2)


class Ngrams(NamedTuple):
    """An n-gram model with interpolated, modified Kneser-Ney smoothing (Chen and Goodman 1999).

    Items and n-grams are known by their hashes. Each of the `levels`, from unigrams up, holds the sorted
    n-grams, the chance that each has of its own, the sorted contexts, and the share that each passes on.
    """

    levels: list[tuple[Hashes, Floats, Hashes, Floats]]

    @classmethod
    def fit(cls, items: Hashes, sequence: Ints, order: int) -> "Ngrams":
        """Count the `items`. `sequence` numbers the sequence that each belongs to, and never falls."""
        levels, longer = [], None
        for grams, contexts, at_start in reversed(list(_ngrams(*_ended(items, sequence), order))):
            known, first, which = np.unique(grams, return_index=True, return_inverse=True)
            counts = np.bincount(which)
            if longer is not None:  # count the different items that it follows, where it can follow any
                counts = np.where(at_start[first], counts, np.bincount(which[longer], minlength=len(known)))
            known_contexts, context = np.unique(contexts[first], return_inverse=True)
            discounts, totals = _discounts(counts), np.bincount(context, counts)
            passed = np.bincount(context, discounts) / totals
            levels.append((known, (counts - discounts) / totals[context], known_contexts, passed))
            longer = first
        return cls(levels[::-1])

    def log_chances(self, items: Hashes, sequence: Ints) -> Floats:
        """The logarithm of each sequence's chance, with that of its ending where it does."""
        chances, sequence = self.chances(items, sequence)
        return np.asarray(np.bincount(sequence, np.log(chances)), np.float64)

    def chances(self, items: Hashes, sequence: Ints) -> tuple[Floats, Ints]:
        """The chance of each item, and of the end after each sequence; and the sequence that each is in."""
        items, sequence = _ended(items, sequence)
        asked = list(_ngrams(items, sequence, len(self.levels)))
        _, first, which = np.unique(asked[-1][0], return_index=True, return_inverse=True)  # many recur
        chances = np.full(len(first), 1 / (len(self.levels[0][0]) + 1))
        for (grams, contexts, _), (known, own, known_contexts, passed) in zip(
            asked, self.levels, strict=True
        ):
            chances *= _look_up(known_contexts, passed, contexts[first], 1)
            chances += _look_up(known, own, grams[first], 0)
        return chances[which], sequence


def hashed(sequences: Sequence[Sequence[str]]) -> tuple[Hashes, Ints]:
    """The items of all `sequences` in a row, and the number of each one's sequence."""
    items = Symbols.of([item for own in sequences for item in own])
    return items.hashes(), np.repeat(np.arange(len(sequences)), [len(own) for own in sequences])


def joined(one: Hashes, other: Hashes) -> Hashes:
    """The hash of each of `one` followed by the `other`."""
    return (one ^ one >> np.uint64(29)) * _MULTIPLIER + other


def _ended(items: Hashes, sequence: Ints) -> tuple[Hashes, Ints]:
    ends = np.flatnonzero(np.diff(sequence, append=-1)) + 1
    return np.insert(items, ends, _END), np.insert(sequence, ends, sequence[ends - 1])


def _ngrams(items: Hashes, sequence: Ints, order: int) -> Iterator[tuple[Hashes, Hashes, Bools]]:
    """For each length: the n-gram that ends in each item, its context, and whether it passes the start."""
    place = np.arange(len(items)) - sequence.searchsorted(sequence)
    contexts = np.zeros(len(items), np.uint64)
    for back in range(1, order + 1):
        yield contexts * _MULTIPLIER + items, contexts, place < back - 1
        contexts = joined(contexts, np.where(place < back, _START, np.roll(items, back)))


def _discounts(counts: Ints) -> Floats:
    """What is taken from each count, as estimated from how many n-grams were seen one to four times."""
    seen = np.bincount(counts, minlength=5)[1:5] + 1.0
    times = np.arange(1, 4)
    estimates = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
    return np.asarray(estimates.clip(0.1 * times, 0.95 * times)[np.minimum(counts, 3) - 1])


def _look_up(keys: Hashes, values: Floats, wanted: Hashes, missing: float) -> Floats:
    places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], missing)
