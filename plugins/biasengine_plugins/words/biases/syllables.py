"""Words as syllables."""

import itertools
from collections.abc import Container, Iterator

from biasengine.plugin import Batch, Classes, State, hookimpl, needs
from biasengine_plugins.words.vowels import Vowels, find_vowels
from biasengine_plugins.words.word import EMPTY, Word, lemmas_of, with_constituents


@needs("words")
class Syllables:
    """Put each syllable's onset, nucleus and coda in place of a word's segments (Daelemans et al. 1994).

    They are numbered from the end: `coda1` is nearest, then `nucleus1`, `onset1`, `coda2`. An empty one is
    `∅`. A nucleus is a vowel, or in a spelt word a run of them. Of the consonants between two, the next
    syllable takes the most that some stored word starts with. `vowels` lists the vowels; by default they are
    those of the phonetic alphabet, or in another script are found from the stored words.
    """

    uses_case_weights = True

    def __init__(self, vowels: tuple[str, ...] = ()) -> None:
        self.vowels = vowels

    def fit(self, cases: Batch, classes: Classes) -> State:
        words = lemmas_of(cases)
        listed = list(self.vowels) or find_vowels([word.segments for word in words])
        vowels = Vowels(listed)
        onsets = {word.write(itertools.takewhile(lambda s: s not in vowels, word.segments)) for word in words}
        return {"vowels": listed, "onsets": sorted(onsets)}

    def apply(self, state: State, cases: Batch) -> Batch:
        vowels, onsets, described = Vowels(state["vowels"]), {"", *state["onsets"]}, []
        for word in lemmas_of(cases):
            values = list(_parts(word, vowels, onsets))
            numbers = range(len(values) // 3, 0, -1)
            names = itertools.product(numbers, ("onset", "nucleus", "coda"))
            described.append(
                {
                    f"{part}{number}": word.part(value or EMPTY, part)
                    for (number, part), value in zip(names, values, strict=True)
                }
            )
        return with_constituents(cases, described)


def _parts(word: Word, vowels: Vowels, onsets: Container[str]) -> Iterator[str]:
    """The onset, nucleus and coda of each syllable in turn."""
    join = " ".join if word.spaced else "".join
    nuclei: list[str] = []
    clusters: list[list[str]] = [[]]
    for segment in word.segments:
        if segment not in vowels:
            clusters[-1].append(segment)
        elif nuclei and not clusters[-1] and not word.spaced:
            nuclei[-1] += segment
        else:
            nuclei.append(segment)
            clusters.append([])
    yield join(clusters[0])
    for nucleus, between in zip(nuclei, clusters[1:-1], strict=False):
        cut = next(cut for cut in range(len(between) + 1) if join(between[cut:]) in onsets)
        yield from (nucleus, join(between[:cut]), join(between[cut:]))
    yield from (nuclei[-1], join(clusters[-1])) if nuclei else ("", "")


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Syllables]
