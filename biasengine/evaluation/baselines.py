"""The answers of the default rule and of a task's other rules, which every plan has to beat."""

from collections.abc import Iterable

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.evaluation.judging import without_votes
from biasengine.model.memory import class_counts, commonest
from biasengine.plan.training import TrainingSet
from biasengine.plugin.tasks import Task


def baseline_answers(task: Task, splits: Iterable[tuple[TrainingSet, CaseBase, Ints]]) -> dict[str, Answers]:
    """Each rule's answers to the held-out cases of all `splits`. The default rule's name is `default`."""
    found: dict[str, list[tuple[Ints, Answers]]] = {}
    for training, problems, numbers in splits:
        default = task.default(problems.batch, commonest(class_counts(training.cases.classes), training.seed))
        for name, answers in {"default": default, **task.baselines(training.cases, problems)}.items():
            found.setdefault(name, []).append((numbers, without_votes(answers)))
    return {name: Answers.gather(parts) for name, parts in found.items()}
