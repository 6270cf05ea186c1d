"""Some of a word's segments on their own."""

import numpy as np

from biasengine.plugin import Batch, Classes, Count, State, hookimpl, needs
from biasengine_plugins.words.cutting import sounds
from biasengine_plugins.words.vowels import Vowels, find_vowels
from biasengine_plugins.words.word import lemmas_of


@needs("words")
class Tier:
    """Add a word's last `n` vowels, whatever lies between them, as harmony needs (Goldsmith 1976).

    They are `t1`, `t2`, … from the end, at the distances 1, 2, …; `name` replaces the `t`. The vowels are
    those of `syllables`. `tier(consonants)` takes all other segments, and `tier(a, o, u)` or `tier("aou")`
    just those.
    """

    uses_case_weights = True

    def __init__(self, *segments: str, n: Count = 3, name: str = "t") -> None:
        self.segments, self.n, self.name = segments or ("vowels",), n, name

    def fit(self, cases: Batch, classes: Classes) -> State:
        words = [lemma.segments for lemma in lemmas_of(cases)]
        known = {segment for word in words for segment in word}
        listed = [
            segment
            for text in self.segments
            if text not in ("vowels", "consonants")
            for segment in ([text] if text in known else text.split() if " " in text else sounds(text))
        ]
        return {"vowels": find_vowels(words), "listed": listed}

    def apply(self, state: State, cases: Batch) -> Batch:
        vowels, listed = Vowels(state["vowels"]), set(state["listed"])
        tiers = [
            [
                segment
                for segment in reversed(lemma.segments)
                if segment in listed or ("vowels" if segment in vowels else "consonants") in self.segments
            ]
            for lemma in lemmas_of(cases)
        ]
        for place in range(1, min(self.n, max(map(len, tiers), default=0)) + 1):
            values = [tier[place - 1] if len(tier) >= place else "" for tier in tiers]
            distances = np.array([place if value else -1 for value in values])
            cases = cases.with_features({f"{self.name}{place}": values}, distances)
        return cases


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Tier]
