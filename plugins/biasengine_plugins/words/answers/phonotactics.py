"""How likely a word's segments are, each after those before it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from biasengine.plugin import Between, Hashes, Ints, Poll, Symbols, hookimpl, needs
from biasengine_plugins.words.sounds.ngrams import Ngrams
from biasengine_plugins.words.word import Units, Word, lemmas_of

_EDGE = "#"
_EXAMPLES = 3
_LEAST_EXPONENT = -400.0
"""A vote that is scaled down any further might be lost to underflow."""


@needs("words")
def phonotactics(
    poll: Poll, strength: Annotated[float, Between(0, 10)] = 1.0, context: Annotated[int, Between(0, 20)] = 4
) -> list[dict[str, float]]:
    """Multiply a word's votes by the chance of its segments, to the power `strength` (Bailey and Hahn 2001).

    That changes its familiarity, and no share. Each segment, and the word's end, has the chance that it has
    in the stored words after the same `context` segments, or after fewer where those are rare (Kneser and
    Ney 1995). Each different stored word counts once.
    """
    stored = poll.memory.shared(
        "different words", lambda: sorted({word.segments for word in lemmas_of(poll.memory.training.rows)})
    )
    model = poll.memory.shared(("phonotactics", context), lambda: Ngrams.fit(*_hashed(stored), context + 1))
    words = lemmas_of(poll.rows)
    chances, case_of = model.chances(*_hashed([word.segments for word in words]))
    for case, word in enumerate(words) if poll.explaining else ():
        for record in _in_context(word, chances[case_of == case].tolist(), stored, context):
            poll.note(case, "segments in context", **record)
    factors = np.exp(np.maximum(strength * np.bincount(case_of, np.log(chances)), _LEAST_EXPONENT))
    return [
        {answer: vote * factor for answer, vote in votes.items()}
        for votes, factor in zip(poll.votes, factors.tolist(), strict=True)
    ]


def _hashed(words: Sequence[Units]) -> tuple[Hashes, Ints]:
    """All segments of some `words` in a row, and the word that each is in."""
    segments = Symbols.of([segment for word in words for segment in word])
    return segments.hashes(), np.repeat(np.arange(len(words)), [len(word) for word in words])


def _in_context(
    word: Word, chances: list[float], stored: Sequence[Units], context: int
) -> list[dict[str, str | float]]:
    """For each segment: its chance, the longest stretch up to it that stored words have, and those words."""
    texts = ["\t".join(("", "", *own, "", "")) for own in stored]
    padded, records = ("", *word.segments, ""), list[dict[str, str | float]]()
    for end, chance in enumerate(chances, 2):
        for start in range(max(0, end - 1 - context), end):
            stretch = "\t".join(("", *padded[start:end], ""))
            if holders := [own for own, text in zip(stored, texts, strict=True) if stretch in text]:
                break
        examples = ", ".join(map(word.write, sorted(holders, key=len)[:_EXAMPLES]))
        met = word.write(segment or _EDGE for segment in padded[start:end]) if holders else "(never)"
        records.append(
            {
                "segment": padded[end - 1] or _EDGE,
                "chance": chance,
                "met in": met,
                "words": len(holders),
                "such as": examples,
            }
        )
    return records


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [phonotactics]
