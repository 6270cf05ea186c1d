"""What lets a task be a step of the pipeline: the text that the steps share, and their decisions about it."""

import abc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from biasengine.plugin import Answers, CaseBase, Predictor
from biasengine_plugins.parser.chunker import Phrase
from biasengine_plugins.parser.lexicon import Lexicon
from biasengine_plugins.parser.state import Parse
from biasengine_plugins.parser.task import TreebankTask
from biasengine_plugins.treebank import Sentence, Treebank, Word

if TYPE_CHECKING:
    from biasengine import Model

StepModel: TypeAlias = "Model"
"""Steps name `Model` so, since importing it would slow down the commands that only list tasks."""
NewModel = Callable[..., StepModel]
"""`Model`, with the seed, the jobs and the plugins already given."""
EMPTY, RELATIVE = "empty", "relative"
"""The uses of a word that later steps ask about."""


@dataclass(eq=False)
class Passage:
    """A part of a file, with what earlier steps have found in it. For a task on its own, that is nothing."""

    part: Treebank
    lexicon: Lexicon
    alone: bool = False
    """Whether just one task reads it, so that earlier sentences' parses need not be kept."""
    classes: dict[Word, str] = field(default_factory=dict)
    """The semantic class of each noun."""
    uses: dict[Word, str] = field(default_factory=dict)
    """How each "it" and "that" is used."""
    prepositions: set[Word] = field(default_factory=set)
    """The words that may be prepositions, whatever their tag."""
    _parses: dict[Sentence, Parse] = field(default_factory=dict)

    @property
    def whole(self) -> Treebank:
        """The part's sentences, after those before it, which are only there to be referred to."""
        return Treebank([*self.part.before, *self.part.sentences], self.part.file)

    def parse(self, sentence: Sentence) -> Parse:
        """A sentence's phrases. All steps share them, and so agree on each phrase's head."""
        if sentence not in self._parses:
            if self.alone:
                self._parses.clear()
            self._parses[sentence] = Parse(sentence, self.lexicon)
        return self._parses[sentence]


@dataclass(slots=True)
class Site:
    """A phrase that a word may be linked to, `back` sentences before it, with its `long` form."""

    parse: Parse
    phrase: Phrase
    long: Mapping[str, str]
    back: int = 0


@dataclass(slots=True)
class Decision:
    """One step's answer about one word, as it is written in CoNLL-U."""

    prediction: str
    votes: Mapping[str, float]
    """Empty where a rule answered, or where they were not asked for."""
    site: Site | None = None
    """The phrase that the word is linked to, if any."""

    @property
    def share(self) -> float:
        """The answer's share of the votes; 1 if there are none."""
        total = sum(self.votes.values())
        return self.votes.get(self.prediction, 0) / total if total else 1.0


Decisions = dict[Word, Decision]
"""A step's decision about each word that it answers."""


def decisions_of(words: Sequence[Word], answers: Answers, votes: bool) -> Decisions:
    """The answer to each of some words, with its votes if `votes`."""
    found = enumerate(zip(words, answers.predictions, strict=True))
    return {word: Decision(label, answers.votes(number) if votes else {}) for number, (word, label) in found}


class StepTask(TreebankTask):
    """A task that answers words, on its own or as a step of the pipeline."""

    key: ClassVar[str] = ""
    """The entry of the MISC column that takes its answers, if any does."""
    needs: ClassVar[str] = ""
    """The annotation that it learns from, for the notice that the pipeline has to leave it out."""

    @abc.abstractmethod
    def fit_in_pipeline(self, passages: Sequence[Passage], new_model: NewModel) -> "StepModel | None":
        """Its model, if the `passages` can teach it. It leaves in them what later steps learn from."""

    @abc.abstractmethod
    def decide(self, passage: Passage, model: Predictor, votes: bool) -> Decisions:
        """The answers of `model`; unless `votes`, perhaps without theirs. It notes what later steps need."""

    def cases_to_explain(self, passage: Passage, model: Predictor) -> CaseBase:
        """The cases behind its decisions."""
        self.state = model.task_state
        return self.extract(passage.part, solved=False)

    def write(self, part: Treebank, model: Predictor, proba: bool) -> str:
        self.prepare(part)
        self.write_decisions(part, self.decide(Passage(part, self.lexicon, alone=True), model, proba), proba)
        return part.conllu()

    def write_decisions(self, part: Treebank, decisions: Decisions, proba: bool) -> None:
        """Put the `decisions` in their words' lines; with `proba`, their shares too."""
        for word, decision in decisions.items() if self.key else ():
            word.write_misc(self.key, decision.prediction)
            if proba:
                word.write_misc(f"{self.key}Share", f"{decision.share:.3f}")
