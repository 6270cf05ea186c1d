"""The paper's representation for lexical tagging, as far as words alone give it: a window of five."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from biasengine.plugin import Batch, Bools, CaseBase, Classes, Ints, Symbols, Vocabulary
from biasengine_plugins.treebank import Sentence, lowered

NEIGHBOURS = {"prev3": -3, "prev2": -2, "prev1": -1, "next1": 1, "next2": 2, "next3": 3}

_BEYOND = ("s", "v", "do", "last", "phrase", "left", "right", "capitals", "name", "enclosed")
_SHAPE_LENGTH = 5
_RUN = re.compile(r"(.)\1+", re.DOTALL)
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


@functools.lru_cache(maxsize=1 << 16)
def spelling(form: str) -> str:
    """A word in lower case and with plain quotes, which one corpus has where another has curly ones."""
    return lowered(form).translate(_PLAIN_QUOTES)


class _Kinds(dict[int, str]):
    """For `str.translate`: each character's kind, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        c = chr(code).translate(_PLAIN_QUOTES)
        self[code] = "X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c
        return self[code]


_KINDS = _Kinds()


def pattern(form: str) -> str:
    """The kind of each character in a word: `Xxxxx` for Paris, `9.99` for 3.50."""
    return form.translate(_KINDS)


def shape(form: str) -> str:
    """The kinds of character in a word, each run once: `Xx` for Paris, `9.9` for 3.50."""
    return _without_runs(pattern(form))


@functools.lru_cache(maxsize=1 << 12)
def _without_runs(kinds: str) -> str:
    return _RUN.sub(r"\1", kinds)[:_SHAPE_LENGTH]


class Window:
    """The words of some sentences in one row, and features of each, a column at a time.

    Parameters
    ----------
    forms
        All the words, as they were written.
    lengths
        How many of them each sentence has.
    """

    def __init__(self, forms: Sequence[str], lengths: Sequence[int]) -> None:
        sizes = np.array(lengths, np.int64)
        ends = sizes.cumsum()
        self._forms, self._bounds = forms, [0, *ends.tolist()]
        self.sentence = np.repeat(np.arange(len(ends)), sizes)
        self.start, self.end = (ends - sizes)[self.sentence], ends[self.sentence]
        self.place = np.arange(len(forms))
        self.first = self.place == self.start
        vocabulary = Vocabulary()  # which all the features share, so that a batch need not translate them
        self.form = Symbols(vocabulary.encode(forms), vocabulary)
        self._distinct = vocabulary.texts[1:]
        self._spellings = list(map(spelling, self._distinct))
        self.word = self._per_form(self._spellings)

    def _per_form(self, values: Iterable[str]) -> Symbols:
        """For each word, its value among `values`, which has one for each distinct form."""
        vocabulary = self.form.vocabulary
        return Symbols(np.insert(vocabulary.encode(values), 0, 0)[self.form.codes], vocabulary)

    def column(self, values: Sequence[str]) -> Symbols:
        """A feature from its `values`, one for each word."""
        return Symbols(self.form.vocabulary.encode(values), self.form.vocabulary)

    def of_form(self, describe: Callable[[str], str]) -> Symbols:
        """What `describe` says of each word as it was written."""
        return self._per_form(map(describe, self._distinct))

    def affix(self, letters: slice) -> Symbols:
        """Some `letters` of each word, in lower case."""
        return self._per_form([word[letters] for word in self._spellings])

    def at(self, column: Symbols, places: Ints) -> Symbols:
        """For each word, the value of the word at its entry of `places`; nil outside its sentence."""
        inside = (places >= self.start) & (places < self.end)
        return column[np.where(inside, places, 0)].where(inside)

    def around(self, column: Symbols, suffix: str = "", reach: int = 2) -> dict[str, Symbols]:
        """The neighbours' values of `column`, under names such as `prev1-shape`."""
        near = {name: step for name, step in NEIGHBOURS.items() if abs(step) <= reach}
        return {name + suffix: self.at(column, self.place + step) for name, step in near.items()}

    def before(self, wanted: Bools) -> Ints:
        """For each word, the place of the nearest `wanted` word before it, or -1."""
        return np.maximum.accumulate(np.concatenate([[-1], np.where(wanted, self.place, -1)]))[:-1]

    def after(self, wanted: Bools) -> Ints:
        """For each word, the place of the nearest `wanted` word after it, or one past the last."""
        places = np.append(np.where(wanted, self.place, len(wanted)), len(wanted))
        return np.minimum.accumulate(places[::-1])[::-1][1:]

    def features(self) -> dict[str, Symbols]:
        """The five words, the focus word's morphology, and a little of its neighbours'."""
        shapes = self.of_form(shape)
        suffixes = {f"suffix{n}": self.affix(slice(-n, None)) for n in (1, 2, 3, 4)}
        prefixes = {f"prefix{n}": self.affix(slice(n)) for n in (1, 2, 3)}
        return {
            "word": self.word,
            "form": self.form,
            "shape": shapes,
            **suffixes,
            **prefixes,
            **self.around(self.word),
            **self.around(shapes, "-shape", 1),
            **self.around(suffixes["suffix3"], "-suffix", 1),
            "capitals": self._capitals(shapes),
        }

    def _capitals(self, shapes: Symbols) -> Symbols:
        """How many of the sentence's words have a capital: in a heading, one says little."""
        initial = shapes.map(lambda text: text[0])
        capitals = np.bincount(self.sentence, initial == "X")[self.sentence]
        words = np.bincount(self.sentence, initial.isin("Xx"))[self.sentence]
        level = sum(5 * capitals > fifths * words for fifths in (0, 2, 4))
        return Symbols.of(["none", "few", "many", "most"])[level]

    def cases(self, features: Mapping[str, Symbols], classes: Symbols | None, wanted: Bools) -> CaseBase:
        """The `wanted` words as cases. The window's features have their distance from the focus."""
        rows = slice(None) if wanted.all() else wanted
        chosen = {name: column[rows] for name, column in features.items()}
        # A sentence goes by its words rather than its id, since files may number their sentences alike.
        forms = self._forms
        if any(" " in form for form in self._distinct):
            forms = [form.replace(" ", "\N{NO-BREAK SPACE}") for form in forms]
        texts = Symbols.of(" ".join(forms[a:b]) for a, b in itertools.pairwise(self._bounds))[self.sentence]
        positions = Symbols.of(self.place - self.start + 1)
        carried = {"text": texts[rows], "sentence": texts[rows], "position": positions[rows]}
        known = self.word.where(np.zeros(len(wanted), bool)) if classes is None else classes
        batch = Batch.from_columns(chosen, {name: _distance(name) for name in chosen})
        return CaseBase(batch, Classes.plain(known[rows]), carried)

    def identified(
        self, cases: CaseBase, wanted: Bools, sentences: Sequence[str], documents: Sequence[str]
    ) -> CaseBase:
        """The `cases` of the `wanted` words with ids, given each sentence's name and its document's."""
        sentence, position = self.sentence[wanted], (self.place - self.start + 1)[wanted]
        ids = (f"{sentences[s]}:{p}" for s, p in zip(sentence.tolist(), position.tolist(), strict=True))
        carried = {"id": Symbols.of(ids), **cases.carried}
        if any(documents):
            carried["document"] = Symbols.of(documents)[sentence]
        return replace(cases, carried=carried)


class TreebankWindow(Window):
    """A window on the words of a treebank's `sentences`."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.words = [word for sentence in sentences for word in sentence.words]
        super().__init__([word.form for word in self.words], [len(one.words) for one in sentences])

    def named(self, cases: CaseBase, wanted: Bools) -> CaseBase:
        """The `cases` of the `wanted` words with the ids and documents that the treebank gives them."""
        names, documents = [one.id for one in self.sentences], [one.document for one in self.sentences]
        return self.identified(cases, wanted, names, documents)


def _distance(name: str) -> int:
    """Steps from the focus. What lies beyond the window has no fixed distance."""
    about = name.partition("-")[0]
    return -1 if about in _BEYOND else abs(NEIGHBOURS.get(about, 0))
