"""The answers of the default rule and of a task's other rules, which every plan has to beat."""

import math
from collections.abc import Iterable

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.model.default import default_answers
from biasengine.plan.training import TrainingSet
from biasengine.plugin.scores import judge
from biasengine.plugin.tasks import Task


def without_votes(predictions: Symbols) -> Answers:
    """A rule's predictions as answers."""
    count, no_votes = len(predictions), predictions[:0]
    return Answers(predictions, np.ones(count, bool), np.zeros(count + 1, np.int64), no_votes, np.zeros(0))


def baseline_answers(
    task: Task, whole: TrainingSet, scored: CaseBase, splits: Iterable[tuple[TrainingSet, CaseBase, Ints]]
) -> dict[str, Answers]:
    """Each rule's answers to the `scored` cases, which the `splits` hold out.

    The default rule, whose name is `default`, is a reference and no model. It goes by the `whole` training
    set, since taking out a fold would turn it against that fold's commonest class, and so below chance.
    """
    found: dict[str, list[tuple[Ints, Answers]]] = {}
    for training, problems, numbers in splits:
        for name, answers in task.baselines(training.cases, problems).items():
            found.setdefault(name, []).append((numbers, without_votes(answers)))
    rows, classes = scored.batch.replace(seed=whole.seed), whole.stored_classes
    totals = classes.totals()
    if task.adapts and classes.counts().max(initial=0) > 1:
        totals *= classes.counts() > 1  # or a word that no other's edit suits would get its own
    default = without_votes(default_answers(task, rows, classes, totals, whole.seed))
    return {"default": default} | {name: Answers.gather(parts) for name, parts in found.items()}


def default_left_out(task: Task, training: TrainingSet, cases: CaseBase) -> Symbols:
    """The default rule's answers to the cases that `training` was made of, each without its own class."""
    classes, weights = training.stored_classes, cases.classes.weights_or_ones()
    if classes.numeric:
        weighted = cases.classes.first_options().numbers() * weights
        others = math.fsum(weights) - weights
        return Symbols.of((math.fsum(weighted) - weighted) / np.where(others > 0, others, 1))
    answers = default_answers(task, cases.batch, classes, totals := classes.totals(), training.seed)
    stored_label = np.full(len(cases), -1)
    stored_label[np.flatnonzero(cases.classes.answerable)[training.places]] = classes.codes
    # Leaving a case out can change its answer only if its own class gave that answer.
    stored_label[~judge(task, cases, answers)] = -1
    codes = answers.codes.copy()
    for label in np.unique(stored_label[stored_label >= 0]).tolist():
        for weight in np.unique(weights[stored_label == label])[::-1].tolist():
            own = (stored_label == label) & (weights == weight)
            less = totals - weight * (np.arange(len(totals)) == label)
            without = default_answers(task, cases.batch.take(own), classes, less, training.seed)
            codes[own] = without.codes_in(answers.vocabulary, add=True)
            if not task.adapts and (codes[own] == answers.codes[own]).all():
                break  # so a lighter case would change nothing either
    return Symbols(codes, answers.vocabulary)
