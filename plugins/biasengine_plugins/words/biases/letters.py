"""Answering a word letter by letter."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

import numpy as np

from biasengine.plugin import (
    Batch,
    Between,
    Classes,
    Poll,
    Relabelled,
    State,
    Symbols,
    hookimpl,
    needs,
    notice,
)
from biasengine_plugins.words.sounds.aligner import Aligner, Pair
from biasengine_plugins.words.sounds.spelt import (
    Sounded,
    StoredLetters,
    by_word,
    letters_of,
    sound_of,
    word_numbers,
    written_letters,
)
from biasengine_plugins.words.word import EMPTY, Units, lemmas_of

_LISTED = 5
_LEAST_SHARE = 3e-4
"""A sequence with less than this share of the best one's vote is left out."""


@needs("words")
class Letters:
    """Make each letter of a word a case, whose class is its sound (Stanfill and Waltz 1986).

    Accents and Korean syllables are taken apart. The stored words teach which symbols go with which letter:
    none (`∅`), one or several. The features are `letter`, at the distance 0; `left1`, `right1`, … up to
    `reach`, with `∅` beyond the word; `capital`; those that earlier biases gave the word; and after `r2l` or
    `syllables`, the name of the letter's `place`. Under `--task transcribe`, a plan that lacks this bias
    gets it after its biases for words.

    A word's answers are its `best` sequences of sounds, each with the product of their shares of the vote.
    All the stored uses of a letter have a further share, `smoothing`. An accent that was never stored is
    silent.
    """

    uses_case_weights = True

    def __init__(
        self,
        reach: Annotated[int, Between(1, 20)] = 4,
        best: Annotated[int, Between(1, 1000)] = 30,
        smoothing: Annotated[float, Between(0, 1)] = 0.01,
    ) -> None:
        self.reach, self.best, self.smoothing = reach, best, smoothing

    def fit(self, cases: Batch, classes: Classes) -> State:
        return tuple(Aligner.fit(_pairs(cases, classes)[1]))

    def apply(self, state: State, cases: Batch) -> Relabelled:
        words, lengths = lemmas_of(cases), []
        letters, capitals = list[str](), list[bool]()
        for word in words:
            own = letters_of(word)
            letters += own
            capitals += map(str.__ne__, own, written_letters(str(word), word.spaced))
            lengths.append(len(own))
        source = np.repeat(np.arange(len(cases)), lengths)
        padded, at = Symbols.of([EMPTY, *letters]), np.arange(len(letters))
        columns, distances = {"letter": padded[at + 1]}, {"letter": 0}
        for step in range(1, self.reach + 1):
            for name, other in (f"left{step}", at - step), (f"right{step}", at + step):
                within = (source.take(other, mode="clip") == source) & (other >= 0) & (other < len(at))
                columns[name], distances[name] = padded[np.where(within, other + 1, 0)], step
        columns["capital"] = Symbols.of(["", "yes"])[np.array(capitals, int)]
        if not all(re.fullmatch("c[0-9]+", name) for name in _constituent_names(cases)):
            columns["place"] = Symbols.of(_places(cases, [word.spaced for word in words]))
        for column in np.flatnonzero((cases.present & (cases.order < 0)).any(axis=0)):
            columns[cases.names[column]] = cases.values[source, column]
        return Relabelled(Batch.from_columns(columns, distances), source)

    def split(self, state: State, cases: Batch, classes: Classes) -> tuple[Relabelled, Symbols]:
        """The rows of stored words, once for each right pronunciation, and each row's sound."""
        aligner, (case, pairs) = Aligner(*state), _pairs(cases, classes)
        aligned = aligner.align(pairs)
        if failed := ["".join(pair[0]) for pair, own in zip(pairs, aligned, strict=True) if own is None]:
            notice(
                f"{len(failed):,} of {len(pairs):,} pronunciations cannot be aligned, with more than"
                f" {aligner.longest} symbols to a letter, so their symbols are shared out evenly:"
                f" {', '.join(failed[:_LISTED])}{', …' * (len(failed) > _LISTED)}"
            )
        sounds = [
            sound_of(run) for pair, own in zip(pairs, aligned, strict=True) for run in own or _even(pair)
        ]
        rows = self.apply(state, cases if len(case) == len(cases) else cases.take(np.array(case))).rows
        return Relabelled(rows, np.array(case)[word_numbers(rows)]), Symbols.of(sounds)

    def join(self, state: State, poll: Poll) -> list[dict[str, float]]:
        """The votes for whole words, given those for their letters."""
        poll.memory.shared(Aligner, lambda: Aligner(*state))  # for `best_sequence`
        stored = StoredLetters.of(poll.memory).shares
        shares = [
            self._smoothed(letter, votes, stored.get(letter, {}))
            for letter, votes in zip(poll.rows.column("letter").tolist(), poll.row_votes, strict=True)
        ]
        return [_best_sequences(own, self.best) for own in by_word(poll.rows, shares)]

    def _smoothed(
        self, letter: str, votes: Mapping[str, float], usual: Mapping[str, float]
    ) -> dict[str, float]:
        if not usual and unicodedata.category(letter[0]) == "Mn":
            return {EMPTY: 1.0}
        total = math.fsum(votes.values())
        shares = {sound: self.smoothing * share for sound, share in usual.items()}
        for sound, vote in votes.items() if total else ():
            shares[sound] = shares.get(sound, 0) + vote / total
        return shares if any(shares.values()) else dict(usual) or {EMPTY: 1.0}


def _pairs(cases: Batch, classes: Classes) -> tuple[list[int], list[Pair]]:
    """For each right pronunciation: its case, and its letters and symbols."""
    words = [letters_of(word) for word in lemmas_of(cases)]
    found = [(case, text) for case in range(len(cases)) for text in classes[case] or ()]
    return [case for case, _ in found], [(words[case], tuple(text.split())) for case, text in found]


def _even(pair: Pair) -> Iterable[Units]:
    letters, symbols = map(len, pair)
    return (pair[1][at * symbols // letters : (at + 1) * symbols // letters] for at in range(letters))


def _constituent_names(cases: Batch) -> list[str]:
    return [cases.names[column] for column in np.flatnonzero((cases.order >= 0).any(axis=0))]


def _places(cases: Batch, spaced: Sequence[bool]) -> list[str]:
    """For each letter, the name of the constituent that holds it."""
    row, column = np.nonzero((cases.order >= 0) & (cases.values != EMPTY))
    in_order = np.lexsort((cases.order[row, column], row))
    row, column = row[in_order], column[in_order]
    return [
        cases.names[own]
        for case, own, value in zip(row.tolist(), column.tolist(), cases.values[row, column], strict=True)
        for _ in written_letters(value, spaced[case])
    ]


def _best_sequences(letters: Sequence[Mapping[str, float]], count: int) -> dict[str, float]:
    """The `count` best choices of a sound for each of the `letters`, by their symbols. The best has 1."""
    paths: list[tuple[float, Units]] = [(1.0, ())]
    for shares in letters:
        most = max(shares.values())
        likely = [(share / most, (sound,)) for sound, share in shares.items() if share >= most * _LEAST_SHARE]
        longer = []
        for share, sound in likely:
            for vote, path in paths:  # the best come first
                if vote * share < _LEAST_SHARE:
                    break
                longer.append((vote * share, path + sound))
        paths = sorted(longer, reverse=True)[:count]
    votes: dict[str, float] = {}
    for vote, path in paths:
        answer = Sounded(" ".join(filter(EMPTY.__ne__, path)))
        answer.sounds, votes[answer] = path, votes.get(answer, 0) + vote
    return {answer: vote for answer, vote in votes.items() if answer}


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Letters]
