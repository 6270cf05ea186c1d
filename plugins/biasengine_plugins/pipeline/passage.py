"""What the steps of the pipeline work on, and what they ask."""

import abc
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import ClassVar, cast

from biasengine.plugin import Case, CaseBase
from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.lexicon import Lexicon
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.treebank import Sentence, Treebank, Word

_QUESTIONS_AT_ONCE = 500


@dataclass(eq=False)
class Passage:
    """Tagged sentences in their order, with what earlier steps have found in them."""

    sentences: Sequence[Sentence]
    lexicon: Lexicon
    file: str
    context: int = 0
    """How many of the first sentences are only there to be referred to."""
    classes: dict[Word, str] = field(default_factory=dict)
    """The semantic class of each noun."""
    uses: dict[Word, str] = field(default_factory=dict)
    """How each "it" and "that" is used."""
    prepositions: set[Word] = field(default_factory=set)
    """The words that may be prepositions."""
    _parses: dict[Sentence, Parse] = field(default_factory=dict)

    @classmethod
    def of(cls, part: Treebank, lexicon: Lexicon) -> "Passage":
        """A part of a file, after the sentences that come `before` it."""
        return cls([*part.before, *part.sentences], lexicon, part.file, len(part.before))

    @property
    def answered(self) -> Sequence[Sentence]:
        """The sentences that get answers."""
        return self.sentences[self.context :]

    def treebank(self) -> Treebank:
        """All the sentences, as other tasks take them."""
        return Treebank(list(self.sentences), self.file)

    def parse(self, sentence: Sentence) -> Parse:
        """A sentence's phrases. All steps share them, and so agree on each phrase's head."""
        if sentence not in self._parses:
            self._parses[sentence] = Parse(sentence, self.lexicon)
        return self._parses[sentence]


@dataclass(frozen=True, slots=True)
class Site:
    """A phrase that a word may be linked to, `back` sentences before it."""

    sentence: Sentence
    phrase: Phrase
    back: int = 0

    def reference(self) -> str:
        """The site as it is written in MISC."""
        return f"{self.sentence.id}:{self.phrase.head.id}" if self.back else str(self.phrase.head.id)


@dataclass(frozen=True, slots=True)
class Question:
    """A word to resolve: its case, and the site that each of the case's constituents stands for."""

    sentence: Sentence
    word: Word
    case: Case
    sites: Mapping[str, Site]

    def with_words(self) -> Case:
        """The case, with each constituent's head word as its `text`, for an explanation to show."""
        if self.case.constituents is None:
            return self.case
        named = {
            name: {**cast(Mapping[str, str], long), "text": self.sites[name].phrase.head.form}
            for name, long in self.case.constituents.items()
        }
        return replace(self.case, constituents=named)


def ask(
    sentence: Sentence,
    word: Word,
    features: Mapping[str, str],
    candidates: Sequence[tuple[Site, Mapping[str, str]]] | None,
    right: Sequence[bool] | str | None,
) -> Question:
    """The question about a word.

    Parameters
    ----------
    sentence, word, features
        The focus, and what describes it.
    candidates
        The sites from left to right, each with its long form; None where the class is a plain word.
    right
        Whether each candidate is right, or else the class; None if that is not known.
    """
    found = list(candidates or ())
    # Named by type and place from the right, since the paper's names would make hundreds of columns.
    names = [f"{site.phrase.type}{len(found) - place}" for place, (site, _) in enumerate(found)]
    constituents = {
        n: {**long, "word": site.reference()} for n, (site, long) in zip(names, found, strict=True)
    }
    if not (right is None or isinstance(right, str)):
        options: Sequence[str] | str | None = [n for n, yes in zip(names, right, strict=True) if yes][::-1]
    else:
        options = right
    case = Case(
        constituents=None if candidates is None else constituents,
        features={"focus": word.lower, **features},
        class_=options,
        id=f"{sentence.id}:{word.id}",
        text=sentence.around(word),
        document=sentence.document,
    )
    return Question(sentence, word, case, {n: site for n, (site, _) in zip(names, found, strict=True)})


def in_batches(questions: Iterable[Question]) -> Iterator[tuple[list[Question], CaseBase]]:
    """Some questions at a time, with their cases as arrays, which take a fraction of the room."""
    rest = iter(questions)
    while batch := list(islice(rest, _QUESTIONS_AT_ONCE)):
        yield batch, CaseBase.of(question.case for question in batch)


class Asker(abc.ABC):
    """A step of the pipeline that finds its own cases."""

    name: ClassVar[str]
    plan: ClassVar[str]

    @property
    def task(self) -> str:
        """The task whose default rule answers where nothing votes."""
        return self.name

    @abc.abstractmethod
    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        """The words to resolve. If `solved`, those that the annotation settles, with their classes."""


class Linker(Asker):
    """A step that links a word to an earlier phrase, under `key` in its MISC column."""

    key: ClassVar[str]
    corefers: ClassVar[bool]


def pairs(*lines: str) -> str:
    """A list of conjunctions for a plan. `a & b c` stands for `a&b` and `a&c`."""
    groups = (product(*(group.split() for group in line.split("&"))) for line in lines)
    return json.dumps(["&".join(names) for group in groups for names in group])


def ranking(relabel: str, crossed: str, penalty: float, keep: str) -> str:
    """A plan that shortlists the candidates that `relabel` makes, and lets their neighbours vote."""
    return (
        f"{relabel} | biasengine.shortlist(pairs={crossed}, penalty={penalty}, keep=[{keep}])"
        " | uniform + 200*focus(lead) -> knn(k=100, metric=numeric(lead), vote=exponential, decay=0.25)"
    )


def has_tree(sentence: Sentence) -> bool:
    """Whether HEAD is filled in."""
    return any(word.head >= 0 for word in sentence.words)
