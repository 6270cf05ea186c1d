"""Vowel harmony: how the vowels of an ending follow the vowels before them."""

import collections
import functools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from biasengine_plugins.words.edits import End
from biasengine_plugins.words.vowels import Vowels, find_vowels
from biasengine_plugins.words.word import Units

_BETWEEN_SAME_UNITS = 0.3
"""What two vowels count for if only the units beside them agree, and not the tags and the whole ending."""
_DOUBT = 0.3
"""Added to the evidence for every rule, as evidence against it."""
_SURE = 0.6
"""The share of the evidence that a rule needs."""


@dataclass(frozen=True)
class Harmony:
    """Which vowel of an ending becomes which after which.

    Parameters
    ----------
    rules
        For a vowel of an ending and an earlier vowel of the word, the vowel that is written instead.
    """

    rules: dict[tuple[str, str], str]

    @classmethod
    def learn(cls, lemmas: Sequence[Units], tags: Sequence[frozenset[str]], ends: Sequence[End]) -> "Harmony":
        """Compare the vowels that stand in the same place in like endings of the stored words."""
        vowels = Vowels(find_vowels(lemmas))
        places: dict[tuple[float, Hashable], collections.Counter[tuple[str, str]]]
        places = collections.defaultdict(collections.Counter)
        for lemma, own_tags, end in zip(lemmas, tags, ends, strict=True):
            outline = tuple(None if unit in vowels else unit for unit in end.new)
            for at, before in _vowels_with_the_one_before(lemma, end, vowels):
                places[1, (own_tags, len(end.old), outline, at)][end.new[at], before] += 1
                around = outline[at - 1 : at], outline[at + 1 : at + 2]
                places[_BETWEEN_SAME_UNITS, around][end.new[at], before] += 1
        evidence: dict[tuple[str, str], dict[str, float]]
        evidence = collections.defaultdict(lambda: collections.defaultdict(float))
        for (worth, _), found in places.items():
            totals = collections.Counter(vowel for vowel, _ in found.elements())
            others = totals.total() - 1
            for (vowel, before), count in found.items() if others else ():
                for other, total in totals.items():
                    evidence[other, before][vowel] += worth * count * (total - (other == vowel)) / others
        return cls(
            {
                key: vowel
                for key, amounts in evidence.items()
                for vowel, amount in amounts.items()
                if amount > _SURE * (sum(amounts.values()) + _DOUBT)
            }
        )

    def respell(self, word: Units, end: End) -> End:
        """An ending as it would be after `word`. Each vowel follows the nearest one that has a rule."""
        before, new = list(word[: len(word) - len(end.old)]), []
        for unit in end.new:
            ruled = (
                self.rules[unit, earlier] for earlier in reversed(before) if (unit, earlier) in self.rules
            )
            new.append(next(ruled, unit) if unit in self._changing else unit)
            before.append(new[-1])
        return End(end.old, tuple(new))

    @functools.cached_property
    def _changing(self) -> frozenset[str]:
        return frozenset(vowel for (vowel, _), instead in self.rules.items() if vowel != instead)


def _vowels_with_the_one_before(lemma: Units, end: End, vowels: Vowels) -> Iterator[tuple[int, str]]:
    """The place of each vowel that `end` adds to `lemma`, and the vowel that then comes before it."""
    before = next((unit for unit in reversed(lemma[: len(lemma) - len(end.old)]) if unit in vowels), None)
    for at, unit in enumerate(end.new):
        if unit in vowels:
            if before:
                yield at, before
            before = unit
