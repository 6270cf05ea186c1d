"""Tagging from left to right, where a word's features include what was decided for the words before it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Answers, Batch, Bools, CaseBase, Ints, Symbols, notice

_STRETCH = 32
"""A longer sentence is begun at every 32nd word too, so that it does not take a round for each word."""


@dataclass(frozen=True)
class History:
    """The features that come from earlier tags.

    Parameters
    ----------
    names
        The features. All are nil for a sentence's first word.
    step
        A function of some words' values for these features (words × features, as codes of the words'
        vocabulary), the words and their tags. It gives the values for the word after each.
    """

    names: tuple[str, ...]
    step: Callable[[Ints, Symbols, Symbols], Ints]

    def given(self, words: Symbols, tags: Symbols, first: Bools) -> dict[str, Symbols]:
        """Each word's features where all `tags` are known. `first` marks the first word of each sentence."""
        return self._walk(words, first, lambda places, _: tags[places])

    def solve(self, cases: CaseBase, classify: Callable[[Batch], Answers]) -> Answers:
        """Tag `cases`, as `Task.solve` does. Whatever they say of earlier tags is thrown away."""
        batch = cases.batch
        if absent := [name for name in self.names if name not in batch.names]:
            batch = batch.with_columns([*batch.names, *absent])
        if not len(cases):
            return classify(batch)
        if len(cases) > 1 and "position" not in cases.carried:
            notice("these cases do not know their sentences, so they are tagged without any earlier tags")
        order, first = reading_order(cases)
        rounds, latest = list[Answers](), np.zeros(len(cases), np.intp)

        def decide(places: Ints, earlier: Mapping[str, Symbols]) -> Symbols:
            latest[order[places]] = sum(map(len, rounds)) + np.arange(len(places))
            rounds.append(classify(batch.take(order[places]).with_values(earlier)))
            return rounds[-1].predictions

        self._walk(batch.column("word")[order], first, decide)
        return Answers.concatenate(rounds).take(latest)

    def _walk(
        self, words: Symbols, first: Bools, decide: Callable[[Ints, Mapping[str, Symbols]], Symbols]
    ) -> dict[str, Symbols]:
        """Each word's features, given the tags that `decide` gives to the words at some places.

        Each round decides a word of every sentence. A word is decided again whenever its features change,
        so the result is that of going through each sentence from its start, one word at a time.
        """
        vocabulary, places = words.vocabulary, np.arange(len(words))
        seen = np.zeros((len(words), len(self.names)), np.int32)
        tags, decided = Symbols(np.zeros(len(words), np.int32), vocabulary), np.zeros(len(words), bool)
        goes_on = np.append(~first[1:], False)

        def named(table: Ints) -> dict[str, Symbols]:
            return {name: Symbols(table[:, column], vocabulary) for column, name in enumerate(self.names)}

        waiting = np.flatnonzero((places - np.maximum.accumulate(places * first)) % _STRETCH == 0)
        while len(waiting):
            tags.codes[waiting] = decide(waiting, named(seen[waiting])).codes_in(vocabulary, add=True)
            decided[waiting] = True
            stale, front = [places[:0]], waiting
            # A change is carried on through the words that have tags already, which mostly stay.
            while len(front := front[goes_on[front]]):
                after, front = self.step(seen[front], words[front], tags[front]), front + 1
                changed = ~decided[front] | (after != seen[front]).any(axis=1)
                seen[front] = after
                stale.append(front[changed])
                front = front[changed & decided[front]]
            waiting = np.unique(np.concatenate(stale))
        return named(seen)


def reading_order(cases: CaseBase) -> tuple[Ints, Bools]:
    """Put cases into sentences.

    Returns
    -------
    order, first
        The cases' numbers, a sentence after the other and each from left to right; and for each of those
        places, whether a sentence begins there. A case that does not know its sentence is one by itself.
    """
    sentence = cases.carry("sentence").distinct()[1]
    position = np.nan_to_num(cases.carry("position").numbers())
    begins = _changes(sentence) | (np.diff(position, prepend=np.inf) <= 0)
    if (position[begins] == 1).all() and (np.diff(position)[~begins[1:]] == 1).all():
        return np.arange(len(cases)), begins  # as they were read
    # Sentences go by their text, so the nth case at a position belongs to the nth copy of the sentence.
    by_word, copy, places = np.lexsort((position, sentence)), np.empty(len(cases), int), np.arange(len(cases))
    copy[by_word] = places - np.maximum.accumulate(places * _changes(sentence[by_word], position[by_word]))
    order = np.lexsort((position, copy, sentence))
    return order, _changes(sentence[order], copy[order])


def _changes(*columns: np.ndarray) -> Bools:
    """True for the first row, and wherever a column differs from the row before."""
    return np.asarray(np.logical_or.reduce([np.diff(column, prepend=-1) != 0 for column in columns]))
