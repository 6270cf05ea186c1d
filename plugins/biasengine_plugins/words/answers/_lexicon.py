"""The stored words as the stages that make and judge new forms need them: by tags, with accents apart."""

import bisect
import collections
import difflib
import functools
import heapq
import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from biasengine.plugin import Floats, Memory, Poll
from biasengine_plugins.words.alignment import find_edit
from biasengine_plugins.words.answers._forms import Problem, normalised, problems, stored_words
from biasengine_plugins.words.edits import is_mark
from biasengine_plugins.words.vowels import Vowels, find_vowels
from biasengine_plugins.words.word import Units, lemmas_of

Tags: TypeAlias = frozenset[str]

_RHYMES = 8
"""How many lemmas on each side of a word, in the order of their endings, may be its model."""
_JUDGED, _HOPELESS = 15, 1e-4
_CASES_AT_ONCE = 200


class Entry(NamedTuple):
    """A lemma with some tags, and a form that is stored or proposed for them."""

    lemma: Units
    tags: Tags
    form: Units


class Difference(NamedTuple):
    """The units of a word from `start` to `stop` are `new` ones in another."""

    start: int
    stop: int
    new: Units


class Lexicon:
    """The different stored words, in an order that does not depend on the files."""

    def __init__(self, memory: Memory) -> None:
        stored = stored_words(memory)
        self._spaced = lemmas_of(memory.training.rows.take(slice(1)))[0].spaced
        self.entries = list(dict.fromkeys(map(self.entry, stored.lemmas, stored.tag_sets, stored.forms)))
        self._cells = {entry[:2] for entry in self.entries}
        self.vowels = Vowels(find_vowels([entry.lemma for entry in self.entries]))
        self.by_ending = sorted(self.entries, key=_backwards)
        self.by_tags: dict[Tags, list[Entry]] = {}
        for entry in self.by_ending:
            self.by_tags.setdefault(entry.tags, []).append(entry)
        self.tag_sets, places = list(self.by_tags), collections.defaultdict(list)
        for place, tags in enumerate(self.tag_sets):
            for tag in tags:
                places[tag].append(place)
        self.with_tag = {tag: np.array(own) for tag, own in places.items()}
        """The places, among `tag_sets`, of those that have each tag."""
        self._sizes = np.array([len(tags) for tags in self.tag_sets])
        self.kind = functools.cache(self._kind)
        self._last_vowel = functools.lru_cache(1 << 16)(self._find_last_vowel)
        self.nearest_tags = functools.lru_cache(1 << 12)(self._nearest_tags)

    @classmethod
    def of(cls, memory: Memory) -> "Lexicon":
        """The lexicon of the cases that are stored now."""
        return memory.shared("lexicon of forms", lambda: cls(memory))

    def entry(self, lemma: Units, tags: Tags, form: Units = ()) -> Entry:
        """A word with its letters and syllable blocks decomposed, and with tags such as `IN+ESS` parted."""
        if not self._spaced:
            lemma, form = (tuple(unicodedata.normalize("NFD", "".join(word))) for word in (lemma, form))
        return Entry(lemma, frozenset(part for tag in tags for part in tag.split("+")), form)

    def is_stored(self, word: Problem) -> bool:
        """Whether a form is stored for this lemma and these tags. It stands, however irregular it is."""
        return self.entry(word.lemma.units, word.tags)[:2] in self._cells

    def doubtful_forms(self, word: Problem, count: int, least: float) -> list[Units]:
        """So many of the strongest forms, of those with the `least` share; none for a word that is stored."""
        forms = {} if self.is_stored(word) else {f: own for f, own in word.shares.items() if own >= least}
        return heapq.nsmallest(count, forms, key=lambda form: (-round(forms[form], 9), form))

    def _kind(self, unit: str) -> str:
        """`V` for a vowel and `C` for a consonant. A space or an accent stays as it is."""
        return "V" if unit in self.vowels else unit if unit in " " or is_mark(unit) else "C"

    def _nearest_tags(self, tags: Tags, count: int) -> list[Tags]:
        """So many other stored sets of tags, those that differ least first."""
        differing = self._sizes + len(tags)
        for tag in tags & self.with_tag.keys():
            differing[self.with_tag[tag]] -= 2
        nearest = differing.astype(np.int16).argsort(kind="stable")[tags in self.by_tags :]
        return [self.tag_sets[place] for place in nearest[:count].tolist()]

    def guesses(self, lemma: Units, tags: Tags) -> Iterator[tuple[Units, Entry]]:
        """What the edits of stored words with just these `tags` make of `lemma`, the most alike first."""
        backwards, vowel = lemma[::-1], self._last_vowel(lemma)

        def unlikeness(model: Entry) -> float:
            shared = shared_start(backwards, _backwards(model)) + 0.3 * shared_start(lemma, model.lemma)
            same_vowel = vowel == self._last_vowel(model.lemma)
            return 0.4 * len(find_edit(model.lemma, model.form).inside.changes) - shared - 0.5 * same_vowel

        for model in sorted(rhymes(lemma, self.by_tags.get(tags, []), _RHYMES), key=unlikeness):
            if form := find_edit(model.lemma, model.form).apply(lemma):
                yield form, model

    def _find_last_vowel(self, word: Units) -> str:
        return next((unit for unit in reversed(word) if self.kind(unit) == "V"), "")


def rhymes(lemma: Units, entries: list[Entry], count: int) -> list[Entry]:
    """So many on each side of `lemma`, among `entries` that are in the order of their lemmas' endings."""
    place = bisect.bisect(entries, lemma[::-1], key=_backwards)
    return entries[max(place - count, 0) : place + count]


def _backwards(entry: Entry) -> Units:
    return entry.lemma[::-1]


def shared_start(one: Units, other: Units) -> int:
    """How many units two words start with alike."""
    for at, (left, right) in enumerate(zip(one, other, strict=False)):
        if left != right:
            return at
    return min(len(one), len(other))


@functools.lru_cache(maxsize=1 << 16)
def differences(one: Units, other: Units) -> tuple[Difference, ...]:
    """What must change in `one` word to make the `other`, from left to right."""
    start = shared_start(one, other)
    end = shared_start(one[start:][::-1], other[start:][::-1])
    old, new = one[start : len(one) - end], other[start : len(other) - end]
    if set(old).isdisjoint(new):
        return (Difference(start, start + len(old), new),) if old or new else ()
    steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return tuple(Difference(start + a, start + b, new[c:d]) for step, a, b, c, d in steps if step != "equal")


def reweighed(poll: Poll, score: Callable[[Sequence[Entry]], Floats]) -> list[dict[str, float]]:
    """Multiply the votes of each word's strongest forms by exp(`score`), and the rest as the worst one."""
    lexicon, words, answers = Lexicon.of(poll.memory), list(problems(poll)), []
    for first in range(0, len(words), _CASES_AT_ONCE):
        judged = [
            (word, lexicon.doubtful_forms(word, _JUDGED, _HOPELESS))
            for word in words[first:][:_CASES_AT_ONCE]
        ]
        entries = [lexicon.entry(word.lemma.units, word.tags, form) for word, own in judged for form in own]
        scores = iter(score(entries).round(6).tolist() if entries else ())
        for word, forms in judged:
            own = {form: next(scores) for form in forms}
            least, most = min(own.values(), default=0), max(own.values(), default=0)
            votes = {form: vote * math.exp(own.get(form, least) - most) for form, vote in word.shares.items()}
            answers.append(word.written(normalised(votes)))
    return answers
