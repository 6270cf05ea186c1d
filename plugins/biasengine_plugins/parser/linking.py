"""What the tasks share whose answer is an earlier phrase."""

import abc
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from biasengine.plugin import NONE, Case, CaseBase, InputError, Label, Predictor, Symbols, notice
from biasengine_plugins.parser.task import LanguageOption, LexiconOption, TaggerOption, TreebankTask
from biasengine_plugins.treebank import Sentence, Treebank, Word, lowered

WordsOption = Annotated[
    str | None, "The words to resolve, with commas between. Default: the language's list."
]


def ranked(relabel: str, learned: str, decay: float) -> str:
    """A plan that ranks the candidates that `relabel` makes."""
    return f"{relabel} | uniform -> knn(k=100, metric=learned({learned}), vote=exponential, decay={decay})"


@dataclass(frozen=True)
class Focus:
    """A word to resolve, as a case whose constituents each have the `word` that heads them."""

    sentence: Sentence
    word: Word
    constituents: Mapping[str, Mapping[str, str]]
    context: Mapping[str, str]
    features: Mapping[str, str]
    options: Sequence[str] | None = None

    def case(self) -> Case:
        return Case(
            constituents=self.constituents,
            context=self.context,
            features=self.features,
            class_=self.options,
            id=f"{self.sentence.id}:{self.word.id}",
            text=self.sentence.around(self.word),
            document=self.sentence.document,
        )

    def reference(self, answer: str) -> str:
        """An answer as it is written in MISC."""
        heads = [self.constituents[part]["word"] for part in answer.split("+") if part in self.constituents]
        return "+".join(heads) or NONE


class LinkingTask(TreebankTask):
    """Links a word to the head of an earlier phrase, under `key` in its MISC column."""

    key: ClassVar[str]

    def __init__(
        self,
        language: LanguageOption = "en",
        words: WordsOption = None,
        lexicon: LexiconOption = None,
        tagger: TaggerOption = None,
    ) -> None:
        super().__init__(language, lexicon, tagger)
        self.words = None if words is None else frozenset(map(lowered, words.replace(",", " ").split()))
        if self.words is not None and not self.words:
            raise InputError(
                "--words names no word", "Give some, as in `--words who,which`, or leave it out."
            )

    @abc.abstractmethod
    def foci(self, part: Treebank, solved: bool) -> Iterator[Focus]:
        """The words to resolve. If `solved`, those that can be scored, with their options."""

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        self.prepare(part)
        return _case_base(list(self.foci(part, solved)))

    def write(self, part: Treebank, model: Predictor, proba: bool) -> str:
        self.prepare(part)
        if foci := list(self.foci(part, False)):
            answers = model.predict(_case_base(foci))
            for number, (focus, answer) in enumerate(zip(foci, answers.predictions, strict=True)):
                focus.word.write_misc(self.key, focus.reference(answer))
                if proba:
                    votes = answers.votes(number)
                    share = votes.get(answer, 0) / total if (total := sum(votes.values())) else 1
                    focus.word.write_misc(f"{self.key}Share", f"{share:.3f}")
        elif part.sentences and part.sentences[0].line <= 1:
            notice(
                f"{part.file}: no word to resolve so far; if there should be, check --language and --words"
            )
        return part.conllu()

    def correct(self, label: Label, prediction: str, refers: bool) -> bool:
        """Any of the conjuncts is right, and so are several of them."""
        if not refers:
            return prediction in label
        return set(prediction.split("+")) <= {part for option in label for part in option.split("+")}

    def require_tree(self, part: Treebank, sentence: Sentence) -> None:
        if all(word.head < 0 for word in sentence.words):
            raise InputError(
                f"this sentence has no tree, and the task `{self.name}` learns from HEAD and DEPREL",
                "Fit and evaluate on a treebank. For answers on other text, use `biasengine predict`.",
                file=part.file,
                line=sentence.line or None,
            )


def _case_base(foci: list[Focus]) -> CaseBase:
    cases = CaseBase.of(focus.case() for focus in foci)
    # By its words rather than its id, since files may number their sentences alike.
    texts = {sentence: sentence.text() for sentence in {focus.sentence for focus in foci}}
    return replace(cases, carried={**cases.carried, "sentence": Symbols.of(texts[f.sentence] for f in foci)})
