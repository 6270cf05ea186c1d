"""Attention to the start of a word."""

from typing import Annotated, TypeAlias

import numpy as np

from biasengine.plugin import Batch, Between, Proposal, brings, hookimpl, needs
from biasengine_plugins.words.sounds.spelt import places_in_word
from biasengine_plugins.words.word import LONGEST, lemmas_of

_Segments: TypeAlias = Annotated[int, Between(1, LONGEST)]


@needs("words")
def first_segments(cases: Batch, n: _Segments = 3) -> Batch:
    """Add a word's first `n` segments again as `c1`, `c2`, …, where `r2l` or `syllables` took those names."""
    if "c1" in cases.names and (cases.order[:, cases.names.index("c1")] >= 0).any():
        return cases
    words = [lemma.segments for lemma in lemmas_of(cases)]
    places = [place for place in range(n) if f"c{place + 1}" not in cases.names]
    return cases.with_features(
        {f"c{at + 1}": ["".join(word[at : at + 1]) for word in words] for at in places}
    )


@needs("words or letters")
@brings(lambda n=3: f"biasengine.first_segments({n})")
def word_start(cases: Batch, n: _Segments = 3) -> Proposal:
    """Favour the start of a word, by which listeners recognise it (Marslen-Wilson and Welsh 1978).

    The first segment gets `n`, each next one 1 less, and the rest no proposal. After `r2l` the first
    segments have other names in every word, so this bias brings `first_segments` into the plan. Under
    `--task transcribe`, it weighs the features that hold a word's first letters, for letters in their reach.
    """
    if not cases.of_words:
        own = np.maximum(n - places_in_word(cases), 0)
        return Proposal(own, where=(own > 0) & (own <= n))
    weights = {f"c{place + 1}": n - place for place in range(n)}
    return Proposal(
        [weights.get(name, 0) for name in cases.names], where=cases.present & cases.select(*weights)
    )


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [first_segments]


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [word_start]
