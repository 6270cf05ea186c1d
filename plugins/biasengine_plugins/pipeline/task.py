"""The task `pipeline`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from biasengine.plugin import AnnotatedSentence, CaseBase, InputError, Predictor, Task
from biasengine_plugins.parser.task import LanguageOption, LexiconOption
from biasengine_plugins.pipeline.annotating import annotated
from biasengine_plugins.pipeline.passage import Passage
from biasengine_plugins.pipeline.steps import LINKERS, POS, SEMCLASS, USES, Decisions, decide
from biasengine_plugins.tagging.tagger import word_cases
from biasengine_plugins.text.tasks.semclass import Semclass
from biasengine_plugins.treebank import Treebank

if TYPE_CHECKING:
    from biasengine import Model

_MISC_KEYS = {SEMCLASS: "SemClass", **{linker.name: linker.key for linker in LINKERS}}


class Pipeline(Task):
    """Tags words, and answers `semclass`, `relpron`, `pronoun` and `ppattach` from those tags.

    One model holds the tagger and every other step that the treebanks can teach.
    """

    name, reads = "pipeline", "sentences"
    steps = (POS, SEMCLASS, USES.name, *(linker.name for linker in LINKERS))

    def __init__(self, language: LanguageOption = "en", lexicon: LexiconOption = None) -> None:
        self._options: dict[str, Any] = {"language": language, "lexicon": lexicon}
        self._semclass = Semclass(**self._options)

    def summary_of(self, option: str) -> str | None:
        return self._semclass.summary_of(option)

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        """Refuse, since each step has cases of another kind."""
        raise InputError(
            f"the task `{self.name}` joins several others, and has no cases of its own",
            "It works with `fit`, `predict` and `annotate`, and in Python with `fit_pipeline`."
            " For anything else, name one of the other tasks.",
        )

    def fit_steps(self, parts: Sequence[Treebank], new_model: Callable[..., "Model"]) -> dict[str, "Model"]:
        from biasengine_plugins.pipeline.fitting import Fitter

        like = new_model()
        return Fitter(self._options, like.seed, like.jobs, like.registry).fit(parts)

    def write(self, part: Treebank, model: Predictor, proba: bool) -> str:
        _, decisions = self._decide(part, model, votes=proba)
        for step, key in _MISC_KEYS.items():
            for word, decision in decisions.get(step, {}).items():
                word.write_misc(key, decision.prediction)
                if proba:
                    word.write_misc(f"{key}Share", f"{decision.share:.3f}")
        for word, decision in decisions.get(POS, {}).items() if proba else ():
            word.write_misc("UposShare", f"{decision.share:.3f}")
        return part.conllu()

    def step_records(self, part: Treebank, model: Predictor) -> list[dict[str, Any]]:
        _, decisions = self._decide(part, model, votes=True)
        return [
            {"id": f"{sentence.id}:{word.id}", "task": step, "prediction": one.prediction, "votes": one.votes}
            for sentence in part.sentences
            for word in sentence.words
            for step, by_word in decisions.items()
            if (one := by_word.get(word))
        ]

    def step_cases(self, part: Treebank, model: Predictor) -> Iterator[tuple[str, CaseBase]]:
        passage, _ = self._decide(part, model, votes=False)
        models = _models(model)
        answered = set(part.sentences)
        for asker in (*LINKERS, USES):
            if asker.name in models:
                questions = asker.questions(passage, solved=False)
                cases = CaseBase.of(one.with_words() for one in questions if one.sentence in answered)
                yield asker.name, cases
        if SEMCLASS in models:
            yield SEMCLASS, self._semclass.extract(part, solved=False)
        yield POS, word_cases(part, solved=False)

    def annotate(self, part: Treebank, model: Predictor) -> list[AnnotatedSentence]:
        _, decisions = self._decide(part, model, votes=False)
        return [annotated(sentence, decisions) for sentence in part.sentences if sentence.words]

    def _decide(self, part: Treebank, model: Predictor, *, votes: bool) -> tuple[Passage, Decisions]:
        passage = Passage.of(part, self._semclass.lexicon)
        return passage, decide(passage, _models(model), self._semclass, votes=votes)


def _models(model: Predictor) -> Mapping[str, "Model"]:
    return cast(Mapping[str, "Model"], model.steps)
