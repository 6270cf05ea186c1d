"""Fits the pipeline's steps, each on the held-out answers of the tagger and of `semclass`."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from biasengine import Model, Registry
from biasengine.plugin import NONE, CaseBase, InputError, notice, without_notices, working
from biasengine_plugins.parser.gold import RELATIVE_CLAUSE_LABELS
from biasengine_plugins.pipeline.passage import Asker, Passage, in_batches
from biasengine_plugins.pipeline.steps import LINKERS, POS, SEMCLASS, USES, class_nouns
from biasengine_plugins.tagging.tagger import fit_tagger
from biasengine_plugins.text.tasks.semclass import Semclass
from biasengine_plugins.treebank import Sentence, Treebank

_NEEDS = {
    SEMCLASS: "`Entity=` or `Supersense=` in MISC",
    "relpron": f"relative clauses labelled {RELATIVE_CLAUSE_LABELS}",
    "pronoun": "`Entity=` in MISC, and trees",
    "ppattach": "HEAD and DEPREL",
}


class Fitter:
    """Fits the steps in order. `options` are the task's `language` and `lexicon`."""

    def __init__(self, options: Mapping[str, Any], seed: int, jobs: int, registry: Registry) -> None:
        self.options, self.seed, self.jobs, self.registry = options, seed, jobs, registry
        self.semclass = Semclass(**options)
        self.models: dict[str, Model] = {}

    def fit(self, parts: Sequence[Treebank]) -> dict[str, Model]:
        """The model of each step that the treebanks can teach."""
        if not any(sentence.words for part in parts for sentence in part.sentences):
            raise InputError("there are no sentences to learn from", "Give a treebank.", file=parts[0].file)
        with working(f"Fitting {POS}"):
            language = self.options["language"]
            self._keep(POS, fit_tagger(parts, seed=self.seed, jobs=self.jobs, language=language))
        passages = [Passage.of(part, self.semclass.lexicon) for part in parts]
        with working(f"Fitting {SEMCLASS}"):
            self._keep(SEMCLASS, self._fit_semclass(passages))
        for asker in (USES, *LINKERS):
            with working(f"Fitting {asker.name}"):
                self._keep(asker.name, self._fit_asker(asker, passages))
        return self.models

    def _keep(self, step: str, model: Model | None) -> None:
        if model is not None and len(model):
            self.models[step] = model
            notice(f"fitted {step}")
        elif step in _NEEDS:
            notice(f"left out {step}: the treebanks have no case of it; it needs {_NEEDS[step]}")

    def _model(self, plan: str | None, task: str) -> Model:
        return Model(plan, task=f"biasengine.{task}", seed=self.seed, jobs=self.jobs, registry=self.registry)

    def _fit_semclass(self, passages: Sequence[Passage]) -> Model | None:
        """It also gives all nouns their classes: held-out guesses, for those that it learns from."""
        taught = _annotated(passages, "Entity") or _annotated(passages, "Supersense")
        cases = CaseBase.concatenate([self.semclass.extract(part, solved=True) for part in taught])
        if not len(cases):
            return None
        provenance = replace(
            cases.provenance,
            options={"task": "biasengine.semclass"},
            task_state=self.semclass.learn(taught, None),
        )
        model = self._model(None, SEMCLASS).fit(replace(cases, provenance=provenance))
        for passage in passages:
            class_nouns(passage, self.semclass, model, votes=False)
        words = (word for part in taught for word in self.semclass.words(part, solved=True))
        held_out = dict(zip(words, model.rows.column("guess"), strict=True))
        for passage in passages:
            passage.classes |= {word: held_out[word] for word in passage.classes.keys() & held_out.keys()}
        return model

    def _fit_asker(self, asker: Asker, passages: Sequence[Passage]) -> Model | None:
        questions = (question for passage in passages for question in asker.questions(passage, solved=True))
        cases = CaseBase.concatenate([cases for _, cases in in_batches(questions)])
        if all(label in ((), (NONE,)) for label in cases.classes.tidied().labels):
            return None
        with without_notices():  # a small treebank lacks some of the plan's features, which does no harm
            return self._model(asker.plan, asker.task).fit(cases)


def _annotated(passages: Sequence[Passage], key: str) -> list[Treebank]:
    """For each passage that has any, the documents in which some word has `key` in its MISC column."""

    def sentences(passage: Passage) -> Iterator[Sentence]:
        for _, group in itertools.groupby(passage.answered, lambda sentence: sentence.document):
            document = list(group)
            if any(word.misc(key) for sentence in document for word in sentence.words):
                yield from document

    return [Treebank(found, passage.file) for passage in passages if (found := list(sentences(passage)))]
