"""Judging a whole transcription by how its parts follow each other in the stored ones."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Annotated, TypeAlias

import numpy as np

from biasengine.plugin import Between, Floats, Hashes, Ints, Poll, hookimpl, needs
from biasengine_plugins.words.sounds.aligner import Aligner
from biasengine_plugins.words.sounds.ngrams import Ngrams, hashed
from biasengine_plugins.words.sounds.spelt import Sounded, StoredLetters, by_word, sound_of
from biasengine_plugins.words.vowels import Vowels, find_vowels

_Strength: TypeAlias = Annotated[float, Between(0, 10)]
_Order: TypeAlias = Annotated[int, Between(1, 12)]
_Sequences: TypeAlias = Sequence[Sequence[str]]
_MIXER = np.uint64(0xD6E8FEB86659FD93)


@needs("letters")
def best_sequence(
    poll: Poll, forward: _Strength = 0.3, backward: _Strength = 0.7, n: _Order = 6
) -> list[dict[str, float]]:
    """Favour the answer whose pairs of letter and sound follow each other as the stored ones do.

    Its vote is multiplied by its chance under an `n`-gram model of those pairs (Bisani and Ney 2008): read
    from the left to the power `forward`, and from the right to the power `backward`.
    """
    stored, words = StoredLetters.of(poll.memory), by_word(poll.rows, poll.rows.column("letter").tolist())
    pairs = [(word, answer) for word, own in zip(words, poll.votes, strict=True) for answer in own]
    others = [(tuple(word), tuple(answer.split())) for word, answer in pairs if type(answer) is not Sounded]
    aligned = iter(poll.memory.shared(Aligner, lambda: Aligner.fit(others)).align(others))

    def sounds_of(word: Sequence[str], answer: str) -> Sequence[str]:
        if isinstance(answer, Sounded):
            return answer.sounds
        runs = next(aligned)
        return list(map(sound_of, runs)) if runs else [answer] * len(word)

    def hashed_pairs(letters: _Sequences, sounds: _Sequences) -> tuple[Hashes, Ints]:
        (left, sequence), (right, _) = hashed(letters), hashed(sounds)
        return left * _MIXER + right, sequence

    answers = hashed_pairs([word for word, _ in pairs], list(itertools.starmap(sounds_of, pairs)))

    def stored_pairs() -> tuple[Hashes, Ints]:
        return hashed_pairs(by_word(stored.rows, stored.letters), by_word(stored.rows, stored.sounds))

    def log_chances(read: Callable[[Hashes, Ints], tuple[Hashes, Ints]]) -> Floats:
        key = "best_sequence", read, n
        model = poll.memory.shared(
            key, lambda: Ngrams.fit(*read(*poll.memory.shared(key[0], stored_pairs)), n)
        )
        return model.log_chances(*read(*answers))

    scores = np.zeros(len(pairs))
    if forward and pairs:
        scores += forward * log_chances(_from_the_left)
    if backward and pairs:
        scores += backward * log_chances(_from_the_right)[::-1]
    return _reweighed(poll, scores)


@needs("letters")
def sound_pattern(
    poll: Poll, skeleton: _Strength = 0.5, vowels: _Strength = 0.45, symbols: _Strength = 0.0
) -> list[dict[str, float]]:
    """Favour the answer that sounds like the stored ones, whatever its letters.

    Its vote is multiplied by its chance under an n-gram model of each of three tiers, to the power given.
    The `skeleton` has only whether each symbol is a vowel, and its marks of length or stress (Clements and
    Keyser 1983); `vowels` has the vowels alone; `symbols` has all. No answer loses by being longer.
    """
    stored = StoredLetters.of(poll.memory).transcriptions
    known = poll.memory.shared("vowels of transcriptions", lambda: Vowels(find_vowels(stored)))
    answers = [answer.split() for own in poll.votes for answer in own]

    def log_chances(name: str, show: Callable[[str], str], n: int) -> Floats:
        def tier(words: _Sequences) -> tuple[Hashes, Ints]:
            shown = functools.cache(show)
            return hashed([[*filter(None, map(shown, word))] or [" "] for word in words])

        def fitted() -> tuple[Ngrams, float]:
            model = Ngrams.fit(*(own := tier(stored)), n)
            return model, math.fsum(model.log_chances(*own)) / (len(own[0]) + len(stored))

        (model, usual), (items, answer) = poll.memory.shared(("sound_pattern", name), fitted), tier(answers)
        return model.log_chances(items, answer) - usual * np.bincount(answer)

    def outline(symbol: str) -> str:
        return "CV"[symbol in known] + "".join(mark for mark in symbol if mark in "ːˑˈˌ:" or mark.isdigit())

    scores = np.zeros(len(answers))
    if skeleton and answers:
        scores += skeleton * log_chances("skeleton", outline, 6)
    if vowels and answers:
        scores += vowels * log_chances("vowels", lambda symbol: symbol * (symbol in known), 4)
    if symbols and answers:
        scores += symbols * log_chances("symbols", str, 4)
    return _reweighed(poll, scores)


def _from_the_left(items: Hashes, sequence: Ints) -> tuple[Hashes, Ints]:
    return items, sequence


def _from_the_right(items: Hashes, sequence: Ints) -> tuple[Hashes, Ints]:
    return items[::-1], sequence[-1] - sequence[::-1]


def _reweighed(poll: Poll, scores: Floats) -> list[dict[str, float]]:
    """Each case's shares of the vote, after each answer's vote is multiplied by exp(its score)."""
    remaining, cases = iter(scores.tolist()), []
    for votes in poll.votes:
        logs = {answer: math.log(vote) + next(remaining) for answer, vote in votes.items()}
        most = max(logs.values(), default=0)
        total = math.fsum(math.exp(own - most) for own in logs.values())
        cases.append({answer: math.exp(own - most) / total for answer, own in logs.items()})
    return cases


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [best_sequence, sound_pattern]
