"""Rows that repeat far beyond chance, as those of a doubled file do."""

import functools
import re

import numpy as np

from biasengine.cases.arrays import Hashes, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.hashing import hash_names, hash_texts, mix
from biasengine.cases.symbols import Symbols

_FEWEST_CASES = 10
"""Among fewer, a repeat may well be chance; and a class of fewer tells too little of its own columns."""
_ODDS_OF_A_REPEAT = 6
"""Columns that depend on each other, as those of the English datives do, raise the odds up to fourfold."""
_FEWEST_MULTIPLES = 20
"""So many different rows do not all occur an even number of times by chance."""
_MOST_VALUES_SHUFFLED = 2_000_000
_MEASUREMENT = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*(e.*)?|.*\de-\d+", re.I)


class Repeats:
    """The equal rows among some cases. A column that only numbers the rows is passed over.

    With `sentences`, cases are equal only if their whole sentences are. `open_classes` are words, which
    the cases that are no repeats seldom share.
    """

    def __init__(
        self, rows: Batch, classes: Classes, sentences: Symbols | None = None, *, open_classes: bool = False
    ) -> None:
        names = [name for place, name in enumerate(rows.names) if not _numbers_rows(rows.values[:, place])]
        self._rows = rows if len(names) == len(rows.names) else rows.with_columns(names)
        self._classes = hash_texts("\0".join(label) for label in classes.labels)[classes.codes]
        self._sentences, self._open_classes = sentences, open_classes
        self.has_variants = open_classes and any(len(label) > 1 for label in classes.labels)
        """Whether some words have several right answers, so that one row may give away another's."""
        self.features = self._with_sentences(mix(self._rows.fingerprint))
        """A hash of each case's features. A fold that parted their different classes would score too low."""
        self.contents = self._with_sentences(mix(self._rows.fingerprint ^ self._classes))
        """A hash of each case's features and class."""

    def _with_sentences(self, hashes: Hashes) -> Hashes:
        if self._sentences is None:
            return hashes
        sums = np.zeros(len(self._sentences.vocabulary), np.uint64)
        np.add.at(sums, self._sentences.codes, hashes)
        return mix(mix(sums[self._sentences.codes] * self._sentences.present) + hashes)

    @functools.cached_property
    def _shuffled(self) -> Hashes:
        """The `contents` that there would be if each column were shuffled within each class.

        Rare classes count as one. Where the values are very many, only some of the columns are used, which
        can only add to the repeats.
        """
        count = len(self._rows)
        _, stratum, sizes = np.unique(self._classes, return_inverse=True, return_counts=True)
        stratum[(sizes[stratum] < _FEWEST_CASES) | self._open_classes] = len(sizes)
        order, total = np.lexsort((self.contents, stratum)), np.zeros(count, np.uint64)
        names = tuple(sorted(self._rows.names)[: max(20, _MOST_VALUES_SHUFFLED // count)])
        for name, salt in zip(names, hash_names(names, "shuffle"), strict=True):
            draws = mix(np.arange(count, dtype=np.uint64) + salt) / 2**65
            total[order] += mix(
                self._rows.column(name).hashes()[order[np.argsort(stratum[order] + draws)]] ^ salt
            )
        return self._with_sentences(mix(total ^ self._classes))

    def beyond_chance(self, parts: Ints) -> int:
        """How many cases have an equal in another of the `parts`; 0 unless that is far beyond chance.

        Cases whose parts are negative are only learned from, and are not counted.
        """
        scored = int(np.count_nonzero(parts >= 0))
        if self._rows.refers or self._sentences is not None:
            # Real text repeats itself: a ninth of the English Web Treebank's relative clauses do.
            least = max(5, scored / (4 if self._rows.refers else 10))
        else:
            least = max(5, scored / 20) if scored == len(parts) else 1
        if len(parts) < _FEWEST_CASES or (found := _count(self.contents, parts)) < least:
            return 0
        copies = np.unique(self.contents, return_counts=True)[1]
        if len(copies) >= _FEWEST_MULTIPLES and np.ptp(copies) and np.gcd.reduce(copies) > 1:
            return found
        by_chance = _count(self._shuffled, parts)
        odds, chance_odds = ((count + 0.5) / (scored - count + 0.5) for count in (found, by_chance))
        return found if odds >= _ODDS_OF_A_REPEAT * chance_odds and found - by_chance >= least else 0


def repeated_rows(rows: Batch, classes: Classes) -> Ints | None:
    """A number that the equal ones of `rows` share, if they repeat with their `classes` far beyond chance."""
    repeats = Repeats(rows, classes)
    if not repeats.beyond_chance(np.arange(len(rows))):
        return None
    return np.unique(repeats.features, return_inverse=True)[1]


def _numbers_rows(column: Symbols) -> bool:
    """Whether each row has a value of its own, such as `17` or `r17`, which is no word or measurement."""
    if len(column.vocabulary) < len(column):
        return False
    return all(len(np.unique(codes)) == len(codes) for codes in (column.codes[:100], column.codes)) and all(
        re.search(r"\d", text) and not _MEASUREMENT.fullmatch(text) for text in column
    )


def _count(hashes: Hashes, parts: Ints) -> int:
    found, kind = np.unique(hashes, return_inverse=True)
    lowest, highest = np.full(len(found), parts.max()), np.full(len(found), parts.min())
    np.minimum.at(lowest, kind, parts)
    np.maximum.at(highest, kind, parts)
    return int(np.count_nonzero((lowest < highest)[kind] & (parts >= 0)))
