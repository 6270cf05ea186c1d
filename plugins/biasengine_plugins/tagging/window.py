"""The paper's representation for lexical tagging, as far as words alone give it: a window of five."""

import functools
import itertools
import re
from collections.abc import Mapping, Sequence

import numpy as np

from biasengine.plugin import Batch, Bools, CaseBase, Classes, Ints, Symbols
from biasengine_plugins.tagging import history
from biasengine_plugins.treebank import Sentence, lowered

NEIGHBOURS = {"prev2": -2, "prev1": -1, "next1": 1, "next2": 2}

_BEYOND = ("s", "v", "do", "last", "phrase", "left", "right", "capitals")
_SHAPE_LENGTH = 5
_RUN = re.compile(r"(.)\1+", re.DOTALL)
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


@functools.lru_cache(maxsize=1 << 16)
def spelling(form: str) -> str:
    """A word in lower case and with plain quotes, which one corpus has where another has curly ones."""
    return lowered(form).translate(_PLAIN_QUOTES)


@functools.lru_cache(maxsize=1 << 16)
def shape(form: str) -> str:
    """The kinds of character in a word, each run once: `Xx` for Paris, `9.9` for 3.50."""
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in form)
    return _RUN.sub(r"\1", "".join(kinds).translate(_PLAIN_QUOTES))[:_SHAPE_LENGTH]


class Window:
    """The words of some sentences in one row, and features of each, a column at a time."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.words = [word for sentence in sentences for word in sentence.words]
        lengths = np.array([len(sentence.words) for sentence in sentences], np.int64)
        self.sentence = np.repeat(np.arange(len(sentences)), lengths)
        self.start, self.end = (lengths.cumsum() - lengths)[self.sentence], lengths.cumsum()[self.sentence]
        self.place = np.arange(len(self.words))
        self.form = Symbols.of([word.form for word in self.words])
        self.word = self.form.map(spelling)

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
        shapes = self.form.map(shape)
        texts, places = self.word.distinct()
        suffixes = {f"suffix{n}": Symbols.of([text[-n:] for text in texts])[places] for n in (1, 2, 3, 4)}
        prefixes = {f"prefix{n}": Symbols.of([text[:n] for text in texts])[places] for n in (1, 2, 3)}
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

    def history(self, words: Symbols, tags: Symbols) -> dict[str, Symbols]:
        """The earlier tags and the clause so far, where all tags are known."""
        return history.walk(self.sentence, self.place - self.start, words, lambda rows, _: tags[rows])

    def _capitals(self, shapes: Symbols) -> Symbols:
        """How many of the sentence's words have a capital: in a heading, one says little."""
        initial = shapes.map(lambda text: text[0])
        capitals = np.bincount(self.sentence, initial == "X")[self.sentence]
        words = np.bincount(self.sentence, initial.isin("Xx"))[self.sentence]
        level = sum(5 * capitals > fifths * words for fifths in (0, 2, 4))
        return Symbols.of(["none", "few", "many", "most"])[level]

    def cases(self, features: Mapping[str, Symbols], classes: Symbols | None, wanted: Bools) -> CaseBase:
        """The `wanted` words as cases. The window's features have their distance from the focus."""
        chosen = {name: column[wanted] for name, column in features.items()}
        positions = {name: _distance(name) for name in chosen}
        sentence = self.sentence[wanted]
        ids = (f"{one.id}:{word.id}" for one in self.sentences for word in one.words)
        # By its words rather than its id, since files may number their sentences alike.
        forms = (
            [word.form.replace(" ", "\N{NO-BREAK SPACE}") for word in one.words] for one in self.sentences
        )
        texts = Symbols.of(map(" ".join, forms))[sentence]
        carried = {
            "id": Symbols.of(itertools.compress(ids, wanted.tolist())),
            "text": texts,
            "sentence": texts,
            "position": Symbols.of((self.place - self.start + 1)[wanted]),
        }
        if any(documents := [one.document for one in self.sentences]):
            carried["document"] = Symbols.of(documents)[sentence]
        known = self.word.where(np.zeros(len(wanted), bool)) if classes is None else classes
        return CaseBase(Batch.from_columns(chosen, positions), Classes.plain(known[wanted]), carried)


def _distance(name: str) -> int:
    """Steps from the focus. What lies beyond the window has no fixed distance."""
    about = name.partition("-")[0]
    return -1 if about in _BEYOND else abs(NEIGHBOURS.get(about, 0))
