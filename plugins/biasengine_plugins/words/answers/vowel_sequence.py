"""Judging a form by its vowels alone."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Annotated

import numpy as np

from biasengine.plugin import Between, Floats, Hashes, Ints, Poll, hookimpl, needs
from biasengine_plugins.words.answers._lexicon import Entry, Lexicon, reweighed
from biasengine_plugins.words.sounds.ngrams import Ngrams, hashed
from biasengine_plugins.words.word import Units


@needs("words")
def vowel_sequence(poll: Poll, strength: Annotated[float, Between(0, 10)] = 0.3) -> list[dict[str, float]]:
    """Favour the form whose vowels follow each other as in stored lemmas and forms (Hayes and Wilson 2008).

    Its vote is multiplied by the chance of each vowel after the two before it, over the usual chance, to the
    power `strength`.
    """
    lexicon = Lexicon.of(poll.memory)

    def vowels(words: Iterable[Units]) -> tuple[Hashes, Ints]:
        letters = (unicodedata.normalize("NFC", "".join(filter(is_vowel_or_accent, word))) for word in words)
        return hashed([own or " " for own in letters])

    def is_vowel_or_accent(unit: str) -> bool:
        return lexicon.kind(unit) not in ("C", " ")

    def fitted() -> tuple[Ngrams, float]:
        stored = vowels(sorted({word for entry in lexicon.entries for word in (entry.lemma, entry.form)}))
        model = Ngrams.fit(*stored, 3)
        return model, float(np.log(model.chances(*stored)[0]).mean())

    def score(entries: Sequence[Entry]) -> Floats:
        model, usual = poll.memory.shared("vowel_sequence", fitted)
        items, word = vowels(entry.form for entry in entries)
        return strength * (model.log_chances(items, word) - usual * np.bincount(word))

    return reweighed(poll, score)


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [vowel_sequence]
