"""Lemmas and FEATS for tagged words, from the counts of a treebank.

A word's lemma is its commonest; an unknown word's comes from the edit that is usual for its ending.
FEATS are chosen by naive Bayes, from the word, its ending and three clues in its context.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias, TypeVar

from biasengine.plugin import State
from biasengine_plugins.tasks._window import spelling
from biasengine_plugins.treebank import Sentence

_LONGEST_ENDING = 5
_LEAST_SHARE = 0.01
_FUNCTION_WORDS = ("AUX", "PART", "PRON")

_Key = TypeVar("_Key", str, bool, tuple[str, str])
Analyse: TypeAlias = Callable[[Sequence[str], Sequence[str]], Iterator[tuple[str, str, str]]]


def _clues(forms: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """For each word: what precedes it but for adverbs, the auxiliary that awaits a verb, and the next tag."""
    before = auxiliary = ""
    for form, tag, after in zip(forms, tags, [*tags[1:], ""], strict=False):
        yield f"<{before}", f"^{auxiliary}", f">{after}"
        if tag != "ADV":
            before = spelling(form) if tag in _FUNCTION_WORDS else tag
        if tag in ("AUX", "VERB", "PUNCT", "SCONJ"):
            auxiliary = before if tag == "AUX" else ""


def learn(sentences: Iterable[Sentence], state: State) -> State:
    """The counts of `state` and those of `sentences`. Keys are cells with tabs between them."""
    words, clues = (Counter[str](state[key] if state else {}) for key in ("words", "clues"))
    for sentence in sentences:
        rows = [word.line.split("\t") for word in sentence.words]
        for row, found in zip(rows, _clues([row[1] for row in rows], [row[3] for row in rows]), strict=True):
            _, form, lemma, tag, _, feats, *_ = row
            words[f"{tag}\t{form}\t{lemma}\t{feats}"] += 1
            clues.update([f"{tag}\t{feats}\t{clue}" for clue in found])
    return {"words": dict(sorted(words.items())), "clues": dict(sorted(clues.items()))}


def analyser(state: State) -> Analyse:
    """A function from a sentence's forms and tags to each word's lemma, tag and FEATS."""
    if not state:
        return _Analyser({}, {})
    if "_cache" not in state:
        state["_cache"] = _Analyser(state["words"], state["clues"])
    analyse: Analyse = state["_cache"]
    return analyse


def _commonest(counts: Mapping[_Key, int]) -> _Key:
    return min(counts, key=lambda key: (-counts[key], key))


def _endings(word: str) -> list[str]:
    """From the shortest, which is empty."""
    return [word[len(word) - n :] for n in range(min(len(word), _LONGEST_ENDING) + 1)]


class _Analyser:
    def __init__(self, words: Mapping[str, int], clues: Mapping[str, int]) -> None:
        self.clues = clues
        self.totals = Counter[tuple[str, str]]()
        self.entries = defaultdict[tuple[str, str], list[tuple[str, str, str, int]]](list)
        for key, count in words.items():
            tag, form, lemma, feats = key.split("\t")
            self.entries[tag, spelling(form)].append((form, lemma, feats, count))
            self.totals[tag, feats] += count
        self.by_ending = defaultdict[tuple[str, str], list[str]](list)
        for tag, word in self.entries:
            for ending in _endings(word):
                self.by_ending[tag, ending].append(word)
        self.look_up = functools.lru_cache(maxsize=1 << 16)(self._look_up)
        self.feats_of_ending = functools.cache(self._feats_of_ending)
        self.edit_of_ending = functools.cache(self._edit_of_ending)
        self.keeps_capitals = functools.cache(self._keeps_capitals)

    def __call__(self, forms: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        for form, tag, clues in zip(forms, tags, _clues(forms, tags), strict=True):
            lemma, options = self.look_up(tag, form)
            best, feats = 0.0, options[0][0]
            for option, score in options if len(options) > 1 else ():
                total = self.totals[tag, option] + 10
                for clue in clues:
                    score *= (self.clues.get(f"{tag}\t{option}\t{clue}", 0) + 0.1) / total
                if score > best:
                    best, feats = score, option
            yield lemma, tag, "" if feats == "_" else feats

    def _look_up(self, tag: str, form: str) -> tuple[str, list[tuple[str, float]]]:
        """A word's lemma, and its likely FEATS with their probabilities."""
        word = spelling(form)
        entries = self.entries.get((tag, word), [])
        endings = [ending for ending in _endings(word) if (tag, ending) in self.by_ending]
        lemmas, seen = Counter[str](), Counter[str]()
        for written, lemma, feats, count in entries:
            seen[feats] += count
            if lemma != "_":
                lemmas[lemma] += count * (1000 if written == form else 1)
        shares = _smoothed(seen, self.feats_of_ending(tag, endings[-1]) if endings else {})
        options = [(feats, share) for feats, share in sorted(shares.items()) if share >= _LEAST_SHARE]
        return _commonest(lemmas) if lemmas else self._new_lemma(tag, form, endings), options or [("_", 1)]

    def _feats_of_ending(self, tag: str, ending: str) -> Mapping[str, float]:
        """Each word counts once, since it is the rare words that a new one resembles."""
        entries = (entry for word in self.by_ending[tag, ending] for entry in self.entries[tag, word])
        return _smoothed(
            Counter(entry[2] for entry in entries), self.feats_of_ending(tag, ending[1:]) if ending else {}
        )

    def _new_lemma(self, tag: str, form: str, endings: Sequence[str]) -> str:
        base = form if self.keeps_capitals(tag) else form.lower()
        for ending in reversed(endings):
            if (edit := self.edit_of_ending(tag, ending)) and len(base) > len(edit[0]):
                return base[: len(base) - len(edit[0])] + edit[1]
        return base

    def _edit_of_ending(self, tag: str, ending: str) -> tuple[str, str] | None:
        """What most words with this ending lose and gain to become their lemmas."""
        edits = Counter[tuple[str, str]]()
        for word in self.by_ending[tag, ending]:
            for lemma in {spelling(entry[1]) for entry in self.entries[tag, word]} - {"_"}:
                stem = next(n for n in range(len(word), -1, -1) if lemma.startswith(word[:n]))
                if len(word) - stem <= len(ending):
                    edits[word[stem:], lemma[stem:]] += 1
        return _commonest(edits) if edits else None

    def _keeps_capitals(self, tag: str) -> bool:
        entries = (entry for word in self.by_ending.get((tag, ""), ()) for entry in self.entries[tag, word])
        kept = Counter(lemma[:1].isupper() for form, lemma, _, _ in entries if form[:1].isupper())
        return kept[True] > kept[False]


def _smoothed(counts: Mapping[str, int], prior: Mapping[str, float]) -> dict[str, float]:
    """Relative frequencies, with `prior` worth one more observation."""
    total = sum(counts.values()) + bool(prior)
    shares = {key: (counts.get(key, 0) + prior.get(key, 0)) / total for key in {*counts, *prior}}
    return {key: share for key, share in shares.items() if share >= _LEAST_SHARE / 10}
