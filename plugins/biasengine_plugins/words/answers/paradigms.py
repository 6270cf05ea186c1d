"""Analogy from other stored forms of the same lemma: as `drank` is to `drunk`, so is `sank` to `sunk`."""

import collections
import functools
import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasengine.plugin import Ints, Poll, Weight, hookimpl, needs
from biasengine_plugins.words.alignment import find_edit
from biasengine_plugins.words.answers._forms import problems, stored_words
from biasengine_plugins.words.stored import StoredWords
from biasengine_plugins.words.word import Units

_OWN_FORMS = 6
_MODELS = 8
_SHOWN = 5
_RECALLED = 10.0
"""The vote of a form that is stored for this very lemma and these tags, against 1 for all votes so far."""


@needs("words")
def paradigms(poll: Poll, weight: Weight = 1.0) -> list[dict[str, float]]:
    """Add votes from the lemma's own stored forms, which are changed as those of other lemmas are.

    A form that is stored with just the wanted tags is recalled. `weight` multiplies these votes, beside
    1 for all the votes so far.
    """
    stored = stored_words(poll.memory)
    known, answers = poll.memory.shared("paradigms", lambda: Paradigms(stored)), []
    for problem in problems(poll):
        found, votes = list(known.proportions(problem.lemma.units, problem.tags)), dict(problem.shares)
        for own in found:
            votes[own.form] = votes.get(own.form, 0) + weight * own.vote
        for own in sorted(found, key=lambda own: -own.vote)[: _SHOWN * poll.explaining]:
            gives = problem.pair(stored.forms[own.own], own.form)
            model = problem.pair(*(stored.forms[word] for word in own.model))
            poll.note(problem.case, "paradigm", **{"gives": gives, "as": model, "vote": weight * own.vote})
        answers.append(problem.written(votes))
    return answers


class Proportion(NamedTuple):
    """A vote for a `form`, made from the stored word `own` of the same lemma.

    `model` is two stored words of another lemma, which differ as `own` and the form do.
    """

    own: int
    model: tuple[int, int]
    form: Units
    vote: float


class Paradigms:
    """The stored words by lemma and by tags."""

    def __init__(self, stored: StoredWords) -> None:
        self._forms, self._weights = stored.forms, stored.weights
        self._same: dict[tuple[Units, frozenset[str]], list[int]] = collections.defaultdict(list)
        self._by_lemma: dict[Units, dict[frozenset[str], int]] = collections.defaultdict(dict)
        self._by_tags: dict[frozenset[str], dict[Units, int]] = collections.defaultdict(dict)
        for word, (lemma, tags) in enumerate(zip(stored.lemmas, stored.tag_sets, strict=True)):
            self._by_lemma[lemma][tags] = self._by_tags[tags][lemma] = word
            self._same[lemma, tags].append(word)
        self._models = functools.lru_cache(1 << 14)(self._find_models)
        codes: dict[str, int] = {}
        self._units = np.full((2, len(stored), max(map(len, self._forms))), -1, np.int32)
        """Each form's units as numbers, forwards and backwards."""
        for word, form in enumerate(self._forms):
            numbers = [codes.setdefault(unit, len(codes)) for unit in form]
            self._units[:, word, : len(form)] = numbers, numbers[::-1]

    def proportions(self, lemma: Units, tags: frozenset[str]) -> Iterator[Proportion]:
        """The votes from the stored forms of `lemma` whose tags are the most like `tags`.

        Each such form is changed as the most similar lemmas that are stored with both sets of tags change
        theirs. A result gets the square of the share that agree on it, with one more counted against.
        Forms that are stored with just these tags are recalled instead.
        """
        if same := self._same.get((lemma, tags)):
            for own, share in zip(same, self._weights[same] / self._weights[same].sum(), strict=True):
                yield Proportion(own, (own, own), self._forms[own], _RECALLED * float(share))
            return
        paradigm = self._by_lemma.get(lemma, {}) if tags in self._by_tags else {}
        for own_tags in heapq.nsmallest(_OWN_FORMS, paradigm, lambda t: (len(t ^ tags), paradigm[t])):
            own, results = paradigm[own_tags], collections.defaultdict(list)
            for model in self._most_like(own, self._models(own_tags, tags)):
                if form := find_edit(*(self._forms[word] for word in model)).apply(self._forms[own]):
                    results[form].append(model)
            voters = sum(map(len, results.values())) + 1
            for form, agreeing in results.items():
                yield Proportion(own, agreeing[0], form, (len(agreeing) / voters) ** 2)

    def _find_models(self, *tag_sets: frozenset[str]) -> Ints:
        """A row for each lemma that is stored with both sets of tags: those two words."""
        given, wanted = (self._by_tags[tags] for tags in tag_sets)
        pairs = sorted((given[lemma], wanted[lemma]) for lemma in given.keys() & wanted.keys())
        return np.array(pairs, np.intp).reshape(-1, 2)

    def _most_like(self, word: int, models: Ints) -> list[tuple[int, int]]:
        """The `models` whose first form shares the most of its start and its end with that of `word`."""
        units = self._units[:, :, : len(self._forms[word])]
        shared = np.logical_and.accumulate(units[:, models[:, 0]] == units[:, [word]], axis=2).sum(
            axis=(0, 2)
        )
        return list(map(tuple, models[np.argsort(-shared, kind="stable")[:_MODELS]].tolist()))


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [paradigms]
