"""Telling vowels from consonants without knowing the language."""

import collections
import itertools
import unicodedata
from collections.abc import Container, Sequence

_IPA_VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏıᵻ")
_NOT_SYLLABIC, _SYLLABIC = "\u032f", "\u0329"


def is_ipa_vowel(segment: str) -> bool:
    """Whether `segment` is a vowel of the International Phonetic Alphabet, or is marked as syllabic.

    Accents, case, and a stress mark before it make no difference.
    """
    marked = unicodedata.normalize("NFD", segment).lower().lstrip("ˈˌ")
    return _SYLLABIC in marked or (marked[:1] in _IPA_VOWELS and marked[1:2] != _NOT_SYLLABIC)


def find_vowels(words: Sequence[Sequence[str]]) -> list[str] | None:
    """The vowels of some `words`, sorted; or None if most words have one of the phonetic alphabet's.

    In other scripts they are found by Sukhotin's algorithm, from the way that vowels and consonants
    alternate: the unit that most often stands beside units not yet taken is a vowel, and so on.
    """
    known = {unit for unit in set(itertools.chain.from_iterable(words)) if is_ipa_vowel(unit)}
    if 2 * sum(not known.isdisjoint(word) for word in words) > len(words):
        return None
    beside: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for (left, right), count in collections.Counter(p for w in words for p in itertools.pairwise(w)).items():
        if left != right and " " not in (left, right):
            beside[left][right] += count
            beside[right][left] += count
    excess, vowels = {unit: beside[unit].total() for unit in sorted(beside)}, []
    while excess and excess[best := max(excess, key=excess.__getitem__)] > 0:
        vowels.append(best)
        del excess[best]
        for unit in beside[best].keys() & excess.keys():
            excess[unit] -= 2 * beside[best][unit]
    return sorted(vowels)


class Vowels(Container[str]):
    """The vowels that `find_vowels` gave, or that a user `listed`. Ask it with `in`."""

    def __init__(self, listed: Sequence[str] | None) -> None:
        self._listed = listed is not None
        self._answers = dict.fromkeys(listed or (), True)

    def __contains__(self, segment: object) -> bool:
        segment = str(segment)
        if segment not in self._answers:
            self._answers[segment] = not self._listed and is_ipa_vowel(segment)
        return self._answers[segment]
