"""The task `pipeline`."""

from collections.abc import Iterator, Sequence
from typing import Any

from biasengine.plugin import AnnotatedSentence, CaseBase, InputError, Predictor, notice, working
from biasengine_plugins.parser.linking import LinkingTask
from biasengine_plugins.parser.steps import Decisions, NewModel, Passage, StepModel, StepTask
from biasengine_plugins.parser.task import LanguageOption, LexiconOption, TreebankTask
from biasengine_plugins.pipeline.annotating import annotated
from biasengine_plugins.pipeline.uses import Uses
from biasengine_plugins.text.tasks.pos import Pos
from biasengine_plugins.text.tasks.ppattach import Ppattach
from biasengine_plugins.text.tasks.pronoun import Pronoun
from biasengine_plugins.text.tasks.relpron import Relpron
from biasengine_plugins.text.tasks.semclass import Semclass
from biasengine_plugins.treebank import Treebank

_LINKING = (Relpron, Pronoun, Ppattach)


class Pipeline(TreebankTask):
    """Tags words, and answers `semclass`, `relpron`, `pronoun` and `ppattach` from those tags.

    One model holds the tagger and every other step that the treebanks can teach.
    """

    name = "pipeline"
    steps = tuple(task.name for task in (Pos, Semclass, Uses, *_LINKING))

    def __init__(self, language: LanguageOption = "en", lexicon: LexiconOption = None) -> None:
        super().__init__(language, lexicon)
        linking = (task(language, variant="pipeline") for task in _LINKING)
        self.tasks: list[StepTask] = [Pos(language), Semclass(language, lexicon), Uses(language), *linking]

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        """Refuse, since each step has cases of another kind."""
        raise InputError(
            f"the task `{self.name}` joins several others, and has no cases of its own",
            "It works with `fit`, `predict` and `annotate`, and in Python with `fit_pipeline`."
            " For anything else, name one of the other tasks.",
        )

    def fit_steps(self, parts: Sequence[Treebank], new_model: NewModel) -> dict[str, StepModel]:
        """Each step learns from the held-out answers of the tagger and of `semclass`."""
        if not any(part.words for part in parts):
            raise InputError("there are no sentences to learn from", "Give a treebank.", file=parts[0].file)
        passages, models = [Passage(part, self.lexicon) for part in parts], {}
        for task in self.tasks:
            with working(f"Fitting {task.name}"):
                model = task.fit_in_pipeline(passages, new_model)
            if model is not None and len(model):
                models[task.name] = model
                notice(f"fitted {task.name}")
            elif task.needs:
                notice(f"left out {task.name}: the treebanks have no case of it; it needs {task.needs}")
        return models

    def _decide(self, passage: Passage, model: Predictor, votes: bool) -> dict[StepTask, Decisions]:
        """The decisions of each step that `model` has, each made on those of the earlier ones."""
        steps = model.steps
        return {
            task: task.decide(passage, steps[task.name], votes) for task in self.tasks if task.name in steps
        }

    def write(self, part: Treebank, model: Predictor, proba: bool) -> str:
        tagger, *others = self._decide(Passage(part, self.lexicon), model, proba).items()
        for task, decisions in (*others, tagger):
            task.write_decisions(part, decisions, proba)
        return part.conllu()

    def step_records(self, part: Treebank, model: Predictor) -> list[dict[str, Any]]:
        decided = self._decide(Passage(part, self.lexicon), model, votes=True)
        return [
            {"id": f"{one.id}:{word.id}", "task": task.name, "prediction": it.prediction, "votes": it.votes}
            for one in part.sentences
            for word in one.words
            for task, decisions in decided.items()
            if (it := decisions.get(word))
        ]

    def step_cases(self, part: Treebank, model: Predictor) -> Iterator[tuple[str, CaseBase]]:
        """The most particular steps come first: a word's link, before its class and its tag."""
        passage = Passage(part, self.lexicon)
        tasks = list(self._decide(passage, model, votes=False))
        linking = [task for task in tasks if isinstance(task, LinkingTask)]
        for task in (*linking, *(task for task in reversed(tasks) if task not in linking)):
            yield task.name, task.cases_to_explain(passage, model.steps[task.name])

    def annotate(self, part: Treebank, model: Predictor) -> list[AnnotatedSentence]:
        passage = Passage(part, self.lexicon)
        decided = self._decide(passage, model, votes=False)
        links = {task: found for task, found in decided.items() if isinstance(task, LinkingTask)}
        return [annotated(sentence, passage.classes, links) for sentence in part.sentences if sentence.words]
