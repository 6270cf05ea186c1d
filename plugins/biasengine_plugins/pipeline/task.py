"""The task `pipeline`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from biasengine.plugin import AnnotatedSentence, CaseBase, PipelineTask, Predictor, State, Step
from biasengine_plugins.parser.task import LanguageOption, LexiconOption
from biasengine_plugins.pipeline.annotating import annotated
from biasengine_plugins.pipeline.passage import Passage
from biasengine_plugins.pipeline.steps import LINKERS, POS, SEMCLASS, USES, Decisions, decide
from biasengine_plugins.tagging.tagger import word_cases
from biasengine_plugins.text.tasks.semclass import Semclass
from biasengine_plugins.treebank import Treebank

if TYPE_CHECKING:
    from biasengine import Model, Registry

_MISC_KEYS = {SEMCLASS: "SemClass", **{linker.name: linker.key for linker in LINKERS}}


class Pipeline(PipelineTask):
    """Tags words, and answers `semclass`, `relpron`, `pronoun` and `ppattach` from those tags.

    One model holds the tagger and every other step that the treebanks can teach.
    """

    name = "pipeline"

    def __init__(self, language: LanguageOption = "en", lexicon: LexiconOption = None) -> None:
        self._options: dict[str, Any] = {"language": language, "lexicon": lexicon}
        self._semclass = Semclass(**self._options)

    def summary_of(self, option: str) -> str | None:
        return self._semclass.summary_of(option)

    def fit_steps(self, parts: Iterable[Treebank], *, seed: int, jobs: int, registry: "Registry") -> State:
        from biasengine_plugins.pipeline.fitting import Fitter

        models = Fitter(self._options, seed, jobs, registry).fit(list(parts))
        return {"models": {step: np.frombuffer(model.to_bytes(), np.uint8) for step, model in models.items()}}

    def sizes(self, model: Predictor) -> Mapping[str, int]:
        return {step: len(inner) for step, inner in _models(model).items()}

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

    def records(self, part: Treebank, model: Predictor) -> list[dict[str, Any]]:
        _, decisions = self._decide(part, model, votes=True)
        return [
            {"id": f"{sentence.id}:{word.id}", "task": step, "prediction": one.prediction, "votes": one.votes}
            for sentence in part.sentences
            for word in sentence.words
            for step, by_word in decisions.items()
            if (one := by_word.get(word))
        ]

    def steps(self, part: Treebank, model: Predictor) -> Iterator[Step]:
        passage, _ = self._decide(part, model, votes=False)
        models = _models(model)
        answered = set(part.sentences)
        for asker in (*LINKERS, USES):
            if asker.name in models:
                questions = asker.questions(passage, solved=False)
                cases = CaseBase.of(one.with_words() for one in questions if one.sentence in answered)
                yield Step(asker.name, models[asker.name], cases)
        if SEMCLASS in models:
            yield Step(SEMCLASS, models[SEMCLASS], self._semclass.extract(part, solved=False))
        yield Step(POS, models[POS], word_cases(part, solved=False))

    def annotate(self, part: Treebank, model: Predictor) -> list[AnnotatedSentence]:
        _, decisions = self._decide(part, model, votes=False)
        return [annotated(sentence, decisions) for sentence in part.sentences if sentence.words]

    def _decide(self, part: Treebank, model: Predictor, *, votes: bool) -> tuple[Passage, Decisions]:
        passage = Passage.of(part, self._semclass.lexicon)
        return passage, decide(passage, _models(model), self._semclass, votes=votes)


def _models(model: Predictor) -> Mapping[str, "Model"]:
    """The steps' models, which are opened once."""
    from biasengine import Model

    outer, state = cast(Model, model), model.task_state
    if "_cache" not in state:
        state["_cache"] = {
            step: Model.from_bytes(content, jobs=outer.jobs, registry=outer.registry)
            for step, content in state["models"].items()
        }
    return cast(Mapping[str, Model], state["_cache"])
