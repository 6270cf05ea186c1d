"""Analogy between forms: as `evde` is to `evlerde`, so is `evden` to `evlerden`."""

import collections
import functools
import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

from biasengine.plugin import Count, Poll, Weight, hookimpl, needs
from biasengine_plugins.words.answers._forms import problems
from biasengine_plugins.words.answers._lexicon import Lexicon, Tags, differences
from biasengine_plugins.words.word import Units

_STARTS = 40
"""How many of the nearest sets of tags an analogy may start from."""
_DOUBT = 0.3
"""Added to the weight of all the proportions, so that a few weak ones get little of the vote."""
_NEVER_STORED = 3.0
_ENOUGH = 4
_SHOWN = 5


@needs("words")
def analogy(poll: Poll, weight: Weight = 1.0, n: Count = 30) -> list[dict[str, float]]:
    """Add forms by proportion: the same change of tags makes the same change of form (Paul 1880).

    Where the tags of two forms differ as those of a third do from the wanted ones, the third is changed as
    the first becomes the second. That reaches tags that were never stored together. Each of the three is
    the lemma's stored form, or else is made as the most similar lemma with those tags makes its own.

    The `n` proportions with the nearest tags vote. Beside 1 for all votes so far, they get up to `weight`
    over the number of words stored with the wanted tags, or three times `weight` if there is none.
    From four such words up, no analogy is sought.
    """
    lexicon, answers = Lexicon.of(poll.memory), []
    known = poll.memory.shared(Analogies, lambda: Analogies(lexicon))
    for problem in problems(poll):
        lemma, tags, _ = lexicon.entry(problem.lemma.units, problem.tags)
        stored = len(lexicon.by_tags.get(tags, ()))
        found = [] if stored >= _ENOUGH or lexicon.is_stored(problem) else list(known.solve(lemma, tags, n))
        votes = collections.defaultdict(float, problem.shares)
        worth = 1 / stored if stored else _NEVER_STORED
        worth *= weight / (sum(own.vote for own in found) + _DOUBT)
        for own in found:
            votes[own.forms[3]] += worth * own.vote
        for own in heapq.nlargest(_SHOWN * poll.explaining, found, key=lambda own: own.vote):
            gives, model = problem.pair(*own.forms[2:]), problem.pair(*own.forms[:2])
            change = " → ".join(";".join(sorted(side)) for side in own.change)
            poll.note(
                problem.case, "analogy", gives=gives, **{"as": model}, tags=change, vote=worth * own.vote
            )
        answers.append(problem.written(votes))
    return answers


class Solution(NamedTuple):
    """Four `forms`, of which the last is new; the tags that go and come between them; and its `vote`."""

    forms: tuple[Units, Units, Units, Units]
    change: tuple[Tags, Tags]
    vote: float


class Analogies:
    """The proportions among the stored sets of tags."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._pairs = functools.lru_cache(1 << 16)(self._find_pairs)
        self._proportions = functools.lru_cache(1 << 12)(self._find_proportions)
        self._form = functools.lru_cache(1 << 12)(self._find_form)

    def solve(self, lemma: Units, tags: Tags, count: int) -> Iterator[Solution]:
        """What so many proportions give for `lemma` with these `tags`."""
        for nearness, three in self._proportions(tags, count):
            (first, second, third), trust = zip(*(self._form(lemma, own) for own in three), strict=True)
            forms = _both_changes(first, second, third) if all(trust) else []
            for form in forms:
                vote = nearness * math.prod(trust) / len(forms)
                yield Solution((first, second, third, form), (three[2] - tags, tags - three[2]), vote)

    def _find_form(self, lemma: Units, tags: Tags) -> tuple[Units, float]:
        """A form, and how far to trust it: most if it is stored, least if its model ends otherwise."""
        for form, model in self._lexicon.guesses(lemma, tags):
            return form, 2 if model.lemma == lemma else 1 if model.lemma[-1] == lemma[-1] else 0.5
        return (), 0

    def _find_pairs(self, going: Tags, coming: Tags) -> list[tuple[Tags, Tags]]:
        """The pairs of stored sets of tags that differ in just this way."""
        if not going:
            return [(second, first) for first, second in self._pairs(coming, going)]
        places = min((self._lexicon.with_tag.get(tag, ()) for tag in sorted(going)), key=len)
        firsts = map(self._lexicon.tag_sets.__getitem__, places)
        pairs = ((own, own - going | coming) for own in firsts if going <= own and not coming & own)
        return [pair for pair in pairs if pair[1] in self._lexicon.by_tags]

    def _find_proportions(self, tags: Tags, count: int) -> list[tuple[float, tuple[Tags, Tags, Tags]]]:
        """Three stored sets of which `tags` is the fourth, with a weight that falls as they differ more."""
        found = {}
        for third in self._lexicon.nearest_tags(tags, _STARTS):
            for first, second in self._pairs(third - tags, tags - third):
                if first != third:
                    less, more = sorted((len(third ^ tags), len(third ^ first)))
                    nearness = math.exp(0.5 * (2 - less) + 0.15 * (2 - more))
                    found[first, frozenset((second, third))] = nearness, (first, second, third)
        return heapq.nlargest(count, found.values(), key=lambda proportion: proportion[0])


def _both_changes(first: Units, second: Units, third: Units) -> list[Units]:
    """`first` with the changes that make `second` and those that make `third`; nothing if they overlap.

    Two insertions in one place may come in either order.
    """
    forms, sides = [], (differences(first, second), differences(first, third))
    for changes in (sides[0] + sides[1], sides[1] + sides[0]):
        form: Units = ()
        done = 0
        for start, stop, new in sorted(dict.fromkeys(changes), key=lambda change: change[:2]):
            if start < done:
                return []
            form, done = form + first[done:start] + new, stop
        forms.append(form + first[done:])
    return [form for form in dict.fromkeys(forms) if form]


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [analogy]
