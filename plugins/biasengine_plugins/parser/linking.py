"""What the tasks share that ask about some words of a text, most often for an earlier phrase."""

import abc
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import Annotated, ClassVar, Literal

from biasengine.plugin import (
    NONE,
    Case,
    CaseBase,
    InputError,
    Label,
    Predictor,
    Symbols,
    notice,
    without_notices,
)
from biasengine_plugins.parser.gold import Tree
from biasengine_plugins.parser.state import name
from biasengine_plugins.parser.steps import (
    Decision,
    Decisions,
    NewModel,
    Passage,
    Site,
    StepModel,
    StepTask,
    decisions_of,
)
from biasengine_plugins.parser.task import LanguageOption, LexiconOption, TaggerOption
from biasengine_plugins.treebank import Sentence, Treebank, Word, lowered

WordsOption = Annotated[
    str | None, "The words to resolve, with commas between. Default: the language's list."
]
VariantOption = Annotated[
    Literal["paper", "pipeline"], "The cases and the plan: as in the paper, or as the pipeline has them."
]
SHORTLIST_VOTE = "uniform + 200*focus(lead) -> knn(k=100, metric=numeric(lead), vote=exponential, decay=0.25)"
"""How the pipeline's plans end: the neighbours vote on the candidates that `shortlist` has kept."""
_QUESTIONS_AT_ONCE = 500


@dataclass(slots=True)
class Question:
    """A word to resolve, the focus, with the site that each constituent of its case stands for."""

    sentence: Sentence
    word: Word
    features: Mapping[str, str]
    options: Sequence[str] | None
    """The right answers, if they are known."""
    sites: Mapping[str, Site] | None = None
    """None where the answer is a plain word."""
    context: Mapping[str, str] | None = None

    def case(self, with_words: bool = False) -> Case:
        """Its case. `with_words` gives each constituent its head word as `text`, for an explanation."""
        constituents = {
            label: {**site.long, "text": site.phrase.head.form} if with_words else site.long
            for label, site in (self.sites or {}).items()
        }
        return Case(
            constituents=None if self.sites is None else constituents,
            context=self.context,
            features=self.features,
            class_=self.options,
            id=f"{self.sentence.id}:{self.word.id}",
            text=self.sentence.around(self.word),
            document=self.sentence.document,
        )

    def reference(self, answer: str) -> str:
        """An answer as it is written in MISC: the `word` that heads each of its constituents."""
        sites = self.sites or {}
        return "+".join(sites[part].long["word"] for part in answer.split("+") if part in sites) or NONE


class AskingTask(StepTask):
    """A task whose cases are questions about some of the words."""

    @abc.abstractmethod
    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        """The words to resolve. If `solved`, those that the annotation settles, with their options."""

    @abc.abstractmethod
    def interpret(self, passage: Passage, question: Question, answer: Decision) -> Decision:
        """The decision that the model's `answer` to a question leads to."""

    @abc.abstractmethod
    def unfitted(self, new_model: NewModel) -> StepModel:
        """The model that `fit_in_pipeline` fits."""

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        self.prepare(part)
        questions = self.questions(Passage(part, self.lexicon, alone=True), solved)
        found = [(question.case(), question.sentence) for question in questions]
        cases = CaseBase.of(case for case, _ in found)
        # By its words rather than its id, since files may number their sentences alike.
        texts = {sentence: sentence.text() for sentence in {sentence for _, sentence in found}}
        sentences = Symbols.of(texts[sentence] for _, sentence in found)
        return replace(cases, carried={**cases.carried, "sentence": sentences})

    def fit_in_pipeline(self, passages: Sequence[Passage], new_model: NewModel) -> "StepModel | None":
        questions = (question for passage in passages for question in self.questions(passage, solved=True))
        cases = CaseBase.concatenate([cases for _, cases in _in_batches(questions, _QUESTIONS_AT_ONCE)])
        if all(label in ((), (NONE,)) for label in cases.classes.tidied().labels):
            return None
        with without_notices():  # a small treebank lacks some of the plan's features, which does no harm
            return self.unfitted(new_model).fit(cases)

    def decide(self, passage: Passage, model: Predictor, votes: bool) -> Decisions:
        decisions: Decisions = {}
        votes = votes or not passage.alone  # the pipeline's rules and annotations go by the shares
        size = None if passage.alone else _QUESTIONS_AT_ONCE  # all at once is quicker, but takes more room
        for questions, cases in _in_batches(self.questions(passage, solved=False), size):
            answers = decisions_of([one.word for one in questions], model.predict(cases), votes)
            decisions |= {one.word: self.interpret(passage, one, answers[one.word]) for one in questions}
        return decisions

    def cases_to_explain(self, passage: Passage, model: Predictor) -> CaseBase:
        questions, answered = self.questions(passage, solved=False), set(passage.part.sentences)
        return CaseBase.of(one.case(with_words=True) for one in questions if one.sentence in answered)


def _in_batches(questions: Iterator[Question], size: int | None) -> Iterator[tuple[list[Question], CaseBase]]:
    """Some questions at a time, with their cases as arrays, which take a fraction of the room."""
    while batch := list(islice(questions, size)):
        yield batch, CaseBase.of(question.case() for question in batch)


class LinkingTask(AskingTask):
    """Links a word to the head of an earlier phrase, under `key` in its MISC column."""

    plans: ClassVar[tuple[str, str]]
    """The recommended plans: that of the variant `paper`, and that of `pipeline`."""
    corefers: ClassVar[bool]
    """Whether the word and the phrase stand for the same thing."""

    def __init__(
        self,
        language: LanguageOption = "en",
        words: WordsOption = None,
        lexicon: LexiconOption = None,
        tagger: TaggerOption = None,
        variant: VariantOption = "paper",
    ) -> None:
        super().__init__(language, lexicon, tagger)
        self.variant = variant
        self.words = None if words is None else frozenset(map(lowered, words.replace(",", " ").split()))
        if self.words is not None and not self.words:
            raise InputError(
                "--words names no word", "Give some, as in `--words who,which`, or leave it out."
            )

    @property
    def recommended(self) -> str:
        return self.plans[self.variant == "pipeline"]

    def unfitted(self, new_model: NewModel) -> StepModel:
        return new_model(task=f"biasengine.{self.name}", options={"variant": self.variant})

    def named(self, sites: Sequence[Site]) -> dict[str, Site]:
        """Some `sites`, from left to right, under their names as constituents."""
        if self.variant == "paper":
            return dict(zip(name([(site.parse, site.phrase) for site in sites]), sites, strict=True))
        # By type and place from the right, since the paper's names make hundreds of columns.
        return {f"{site.phrase.type}{len(sites) - place}": site for place, site in enumerate(sites)}

    def ask(
        self,
        sentence: Sentence,
        word: Word,
        features: Mapping[str, str],
        sites: Sequence[Site],
        right: Sequence[bool] | None,
    ) -> Question:
        """The question about a `word`. `right` says which of the `sites` are right, if that is known."""
        named, focus = self.named(sites), {"focus": word.lower}
        options = None if right is None else list(compress(named, right))[::-1]
        if self.variant == "paper":
            return Question(sentence, word, features, options, named, context=focus)
        return Question(sentence, word, {**focus, **features}, options, named)

    def tree(self, passage: Passage, sentence: Sentence) -> Tree | None:
        """A sentence's annotated tree. The pipeline passes over a sentence that has none."""
        if sentence.has_tree:
            return Tree(sentence)
        if self.variant == "pipeline":
            return None
        raise InputError(
            f"this sentence has no tree, and the task `{self.name}` learns from HEAD and DEPREL",
            "Fit and evaluate on a treebank. For answers on other text, use `biasengine predict`.",
            file=passage.part.file,
            line=sentence.line or None,
        )

    def interpret(self, passage: Passage, question: Question, answer: Decision) -> Decision:
        votes: dict[str, float] = {}
        for option, vote in answer.votes.items():
            written = question.reference(option)
            votes[written] = votes.get(written, 0) + vote
        site = (question.sites or {}).get(answer.prediction)
        return Decision(question.reference(answer.prediction), votes, site)

    def write_decisions(self, part: Treebank, decisions: Decisions, proba: bool) -> None:
        if self.variant == "paper" and not decisions and part.sentences and part.sentences[0].line <= 1:
            notice(
                f"{part.file}: no word to resolve so far; if there should be, check --language and --words"
            )
        super().write_decisions(part, decisions, proba)

    def correct(self, label: Label, prediction: str, refers: bool) -> bool:
        """Any of the conjuncts is right, and so are several of them."""
        if not refers:
            return prediction in label
        return set(prediction.split("+")) <= {part for option in label for part in option.split("+")}
