"""How likely a word's segments are, each after those before it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from biasengine.plugin import Between, Memory, Poll, hookimpl, needs, notice
from biasengine_plugins.words.cutting import sounds
from biasengine_plugins.words.sounds.ngrams import Ngrams, hashed
from biasengine_plugins.words.word import Units, Word, lemmas_of, spaces_part_segments

_EDGE = "#"
_EXAMPLES, _NAMED = 3, 10
_LEAST_EXPONENT = -200.0
"""A vote that is scaled down any further might be lost to underflow."""


@needs("words")
def phonotactics(
    poll: Poll, strength: Annotated[float, Between(0, 10)] = 1.0, context: Annotated[int, Between(0, 20)] = 4
) -> list[dict[str, float]]:
    """Multiply votes by the chance of a word's segments, to the power `strength` (Bailey and Hahn 2001).

    Each segment, and the word's end, has the chance that it has in the stored words after the same `context`
    segments, or after fewer where those are rare (Kneser and Ney 1995). Each different word counts once.
    Under the task `word` this changes the word's familiarity, and no share. Where the answers are forms or
    pronunciations, it is they that are judged, beside the stored ones.
    """
    stored, spaced = poll.memory.shared("different words", lambda: _different_words(poll.memory))
    model = poll.memory.shared(("phonotactics", context), lambda: Ngrams.fit(*hashed(stored), context + 1))
    if poll.memory.task.open_classes:
        judged = [{answer: _cut(answer, spaced) for answer in votes} for votes in poll.votes]
    else:
        words = lemmas_of(poll.rows)
        judged = [dict.fromkeys(votes, word.segments) for votes, word in zip(poll.votes, words, strict=True)]
        known = poll.memory.shared("known segments", lambda: set().union(*stored))
        if unknown := sorted({segment for word in words for segment in word.segments} - known):
            notice(f"no stored word has the segments `{'`, `'.join(unknown[:_NAMED])}`, so they are unlikely")
        for case, word in enumerate(words) if poll.explaining else ():
            chances, _ = model.chances(*hashed([word.segments]))
            for record in _in_context(word, chances.tolist(), stored, context):
                poll.note(case, "segments in context", **record)
    if not (different := sorted({word for own in judged for word in own.values() if word})):
        return poll.votes
    exponents = np.maximum(strength * model.log_chances(*hashed(different)), _LEAST_EXPONENT)
    factors = dict(zip(different, np.exp(exponents).tolist(), strict=True))
    return [
        {answer: vote * factors.get(own[answer], 0) for answer, vote in votes.items()}
        for votes, own in zip(poll.votes, judged, strict=True)
    ]


def _different_words(memory: Memory) -> tuple[list[Units], bool]:
    """The stored words, or the stored answers if those are words; and whether spaces part their segments."""
    if not memory.task.open_classes:
        words = lemmas_of(memory.training.rows)
        return sorted({word.segments for word in words}), words[0].spaced
    answers = memory.cases.classes.all_options()
    spaced = spaces_part_segments(answers)
    return [_cut(answer, spaced) for answer in answers], spaced


def _cut(text: str, spaced: bool) -> Units:
    return tuple(text.split()) if spaced else sounds(text)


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
