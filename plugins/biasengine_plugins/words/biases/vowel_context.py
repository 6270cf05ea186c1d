"""The vowels and consonants around a letter."""

import collections

import numpy as np

from biasengine.plugin import Batch, Classes, State, Symbols, hookimpl, needs
from biasengine_plugins.words.sounds.spelt import StoredLetters, symbols_of, word_numbers
from biasengine_plugins.words.vowels import Vowels, find_vowels
from biasengine_plugins.words.word import EMPTY

_MOST_SYLLABLES = 3


@needs("letters")
class VowelContext:
    """Describe a letter by the vowels around it, on which length, stress and harmony depend.

    It adds `left_kind1`, `left_kind2`, `right_kind1` and `right_kind2`, each `V`, `C` or `silent`;
    `left_vowel` and `right_vowel`, the nearest vowel letters; and `left_syllables` and `right_syllables`,
    the runs of those up to three. A letter is a vowel if its stored sounds more often hold one than not.
    """

    uses_case_weights = True

    def fit(self, cases: Batch, classes: Classes) -> State:
        stored = StoredLetters(cases, classes)
        vowels, kinds = Vowels(find_vowels(stored.transcriptions)), {}
        for letter, shares in sorted(stored.shares.items()):
            totals = collections.defaultdict[bool, float](float)
            for sound, share in sorted(shares.items()):
                if symbols := symbols_of([sound]):
                    totals[any(symbol in vowels for symbol in symbols)] += share
            kinds[letter] = "V" if totals[True] > totals[False] else "C" if totals[False] else "silent"
        return kinds

    def apply(self, state: State, cases: Batch) -> Batch:
        letters, words = cases.column("letter").tolist(), word_numbers(cases)
        for side, step in ("left", 1), ("right", -1):
            own, word, at = letters[::step], step * words[::step], np.arange(len(cases))
            kinds = Symbols.of([EMPTY, *(state.get(letter, "C") for letter in own)])
            first, is_vowel = word.searchsorted(word), kinds[1:] == "V"
            for distance in 1, 2:
                kind = kinds[np.where(at - distance >= first, at - distance + 1, 0)]
                cases = cases.with_features({f"{side}_kind{distance}": kind[::step]}, distance)
            last_vowel = np.append(-1, np.maximum.accumulate(np.where(is_vowel, at, -1))[:-1])
            vowel = Symbols.of([EMPTY, *own])[np.where(last_vowel >= first, last_vowel + 1, 0)]
            opens_run = is_vowel & ((at == first) | ~np.roll(is_vowel, 1))
            runs = opens_run.cumsum()
            earlier = np.minimum(runs - (runs - opens_run)[first] - is_vowel, _MOST_SYLLABLES)
            cases = cases.with_features(
                {f"{side}_vowel": vowel[::step], f"{side}_syllables": earlier[::step]}
            )
        return cases


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [VowelContext]
