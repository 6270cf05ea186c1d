"""Lemmas and FEATS for tagged words, from the counts of a treebank.

A word's lemma is its commonest; an unknown word's comes from the edit that is usual for its ending.
FEATS are chosen by naive Bayes, from the word, its ending and three clues in its context.

The tables map text to text, with tabs between the cells, since a model opens such tables quickly.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from biasengine.plugin import State, Symbols
from biasengine_plugins.tagging.pairs import distinct_pairs
from biasengine_plugins.tagging.window import TreebankWindow, Window, spelling
from biasengine_plugins.treebank import Treebank

_LONGEST_ENDING = 5
_LEAST_SHARE = 0.01
_FUNCTION_WORDS = ("AUX", "PART", "PRON")
_ABSENT = "_"
_MARKS = "<^>"
"""What tells the three clues apart in the keys of their counts."""
_WORDS_CACHED = 1 << 16


def _clues(window: Window, tags: Symbols) -> list[Symbols]:
    """For each word: what precedes it but for adverbs, the auxiliary that awaits a verb, and the next tag."""
    vocabulary = window.word.vocabulary
    codes = np.where(tags.isin(_FUNCTION_WORDS), window.word.codes, tags.codes_in(vocabulary, add=True))
    seen_as, ends_wait = Symbols(codes, vocabulary), tags.isin(("AUX", "VERB", "PUNCT", "SCONJ"))
    return [
        window.at(seen_as, window.before(tags != "ADV")),
        window.at(seen_as.where(tags == "AUX"), window.before(ends_wait)),
        window.at(tags, window.place + 1),
    ]


def _endings(word: str) -> list[str]:
    """From the shortest, which is empty."""
    return [word[len(word) - n :] for n in range(min(len(word), _LONGEST_ENDING) + 1)]


def learn(parts: Iterable[Treebank], state: State) -> State:
    """The counts of `state` and those of `parts`, and the tables that follow from them."""
    words, clues = (Counter[str](state[key] if state else {}) for key in ("words", "clues"))
    for part in parts:
        window = TreebankWindow(part.sentences)
        rows = (word.line.split("\t", 6) for word in window.words)
        analyses = Symbols.of([f"{row[3]}\t{row[1]}\t{row[2]}\t{row[5]}" for row in rows])
        words.update(analyses)
        tags = analyses.map(lambda key: key.partition("\t")[0])
        kinds = analyses.map(lambda key: "{0}\t{3}\t".format(*key.split("\t")))
        clues.update(kinds)  # with no clue after it, a key counts them all
        for mark, clue in zip(_MARKS, _clues(window, tags), strict=True):
            pairs, places = distinct_pairs(kinds, clue)
            keys = (kind + mark + value for kind, value in pairs)
            clues.update(dict(zip(keys, np.bincount(places).tolist(), strict=True)))
    counts = {"words": dict(sorted(words.items())), "clues": dict(sorted(clues.items()))}
    return counts | _tables(counts["words"])


def _tables(words: Mapping[str, int]) -> State:
    lemmas, feats, feats_of_ending, edits = (defaultdict[str, Counter[str]](Counter) for _ in range(4))
    capitals = Counter[str]()
    for key, count in words.items():
        tag, form, lemma, analysis = key.split("\t")
        word, plain = spelling(form), spelling(lemma)
        feats[f"{tag}\t{word}"][analysis] += count
        if lemma != _ABSENT:
            lemmas[f"{tag}\t{form}"][lemma] += 1000 * count  # the very form outweighs its other spellings
            lemmas[f"{tag}\t{word}"][lemma] += count
            capitals[tag] += form[0].isupper() * (1 if lemma[:1].isupper() else -1)
        stem = next(n for n in range(len(word), -1, -1) if plain.startswith(word[:n]))
        for ending in _endings(word):
            # Each word counts once, since it is the rare words that a new one resembles.
            feats_of_ending[f"{tag}\t{ending}"][analysis] += 1
            if lemma != _ABSENT and len(word) - stem <= len(ending):
                edits[f"{tag}\t{ending}"][f"{word[stem:]}\t{plain[stem:]}"] += 1

    by_ending: dict[str, dict[str, float]] = {}
    for key in sorted(feats_of_ending, key=len):
        tag, ending = key.split("\t")
        by_ending[key] = _smoothed(feats_of_ending[key], by_ending[f"{tag}\t{ending[1:]}"] if ending else {})
    by_word = {}
    for key, seen in feats.items():
        tag, word = key.split("\t")
        by_word[key] = _smoothed(seen, by_ending[f"{tag}\t{word[-_LONGEST_ENDING:]}"])
    shared = {key for key, seen in feats_of_ending.items() if seen.total() > 1}
    return {
        "lemmas": {key: _commonest(seen) for key, seen in lemmas.items()},
        "edits": {key: _commonest(seen) for key, seen in edits.items() if key in shared},
        "capitalised": sorted(tag for tag, balance in capitals.items() if balance > 0),
        "by_word": {key: _cells(shares) for key, shares in by_word.items()},
        "by_ending": {key: _cells(shares) for key, shares in by_ending.items() if key in shared},
    }


def _commonest(counts: Mapping[str, int]) -> str:
    return min(counts, key=lambda key: (-counts[key], key))


def _smoothed(counts: Mapping[str, int], prior: Mapping[str, float]) -> dict[str, float]:
    """Relative frequencies, with `prior` worth one more observation. The rarest are left out."""
    total = sum(counts.values()) + bool(prior)
    shares = ((key, (counts.get(key, 0) + prior.get(key, 0)) / total) for key in sorted({*counts, *prior}))
    return {key: share for key, share in shares if share >= _LEAST_SHARE}


def _cells(shares: Mapping[str, float]) -> str:
    return "\t".join(f"{share:.2g} {feats}" for feats, share in shares.items())


def analyse(state: State, window: Window, tags: Symbols) -> tuple[list[str], list[str]]:
    """The lemma and the FEATS of each word of a `window`, given the words' `tags` and what `learn` gave."""
    state = state or learn([], None)
    known, count = state.setdefault("_cache", {}), state["clues"].get
    if len(known) > _WORDS_CACHED:
        known = state["_cache"] = {}
    pairs, pair = distinct_pairs(tags, window.form)
    entries = [known.get(key) or known.setdefault(key, _look_up(state, *key)) for key in pairs]
    options = [(tag, *option) for (tag, _), entry in zip(pairs, entries, strict=True) for option in entry[1]]
    kinds = Symbols.of([f"{tag}\t{feats}\t" for tag, feats, _ in options])

    # One row for each option of each word.
    sizes = np.array([len(entry[1]) for entry in entries])
    word, starts = np.repeat(window.place, sizes[pair]), sizes[pair].cumsum() - sizes[pair]
    option = ((sizes.cumsum() - sizes)[pair] - starts)[word] + np.arange(len(word))
    scores = np.array([share for _, _, share in options])[option]
    for mark, clue in zip(_MARKS, _clues(window, tags), strict=True):
        seen, places = distinct_pairs(kinds[option], clue[word])
        scores *= np.array([(count(k + mark + c, 0) + 0.1) / (count(k, 0) + 10) for k, c in seen])[places]
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[word])
    chosen = option[best[np.diff(word[best], prepend=-1) > 0]]
    feats = np.array(["" if feats == _ABSENT else feats for _, feats, _ in options], object)
    return np.array([entry[0] for entry in entries], object)[pair].tolist(), feats[chosen].tolist()


def _look_up(state: State, tag: str, form: str) -> tuple[str, list[tuple[str, float]]]:
    """A word's lemma, and its likely FEATS with their probabilities."""
    word = spelling(form)

    def by_ending(table: str, default: str) -> str:
        keys = (f"{tag}\t{ending}" for ending in reversed(_endings(word)))
        return next(filter(None, map(state[table].get, keys)), default)

    lemma = state["lemmas"].get(f"{tag}\t{form}") or state["lemmas"].get(f"{tag}\t{word}")
    if not lemma:
        base = form if tag in state["capitalised"] else form.lower()
        lost, gained = by_ending("edits", "\t").split("\t")
        lemma = base[: len(base) - len(lost)] + gained if len(base) > len(lost) else base
    cells = state["by_word"].get(f"{tag}\t{word}") or by_ending("by_ending", f"1 {_ABSENT}")
    return lemma, [(feats, float(share)) for share, feats in (c.split(" ", 1) for c in cells.split("\t"))]
