"""Leave-one-out without fitting once for every case, where that gives the same answers."""

from dataclasses import replace

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.design import answers_in_sequence
from biasengine.model import consult
from biasengine.model.fitted import Fitted
from biasengine.model.memory import class_counts, commonest
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet
from biasengine.plugin.tasks import Task


def default_left_out(cases: CaseBase, task: Task, seed: int) -> Symbols:
    """The default rule's answers, each given without the case's own class."""
    counts, classes = class_counts(cases.classes), cases.classes
    usual = commonest(counts, seed)
    answers = task.default(cases.batch, usual)
    codes = answers.codes.copy()
    own = np.array([label[:1] == (usual,) for label in classes.labels])[classes.codes]
    counts[usual] -= 1
    codes[own] = task.default(cases.batch.take(own), commonest(counts, seed)).codes_in(
        answers.vocabulary, add=True
    )
    return Symbols(codes, answers.vocabulary)


def left_out(plan: Plan, cases: CaseBase, training: TrainingSet, task: Task, jobs: int) -> Answers | None:
    """Each case's answer from all the others; None if this plan must be fitted again for each."""
    weighted = training.stored_classes.weights is not None
    if (
        not consult.leaves_out(plan, weighted=weighted)
        or answers_in_sequence(task)
        or len(training.cases) < 2
    ):
        return None
    if training.stored(plan).rows.source is not None:
        return None
    fitted = Fitted.on(training, plan, task, jobs)
    stored = cases.classes.answerable & (cases.classes.weights_or_ones() > 0)
    answers = consult.left_out(fitted).answers
    if not stored.all():  # a case with no right answer or no weight was never stored
        rest = fitted.classify(cases.batch.take(~stored))
        answers = Answers.gather([(np.flatnonzero(stored), answers), (np.flatnonzero(~stored), rest)])
    vocabulary = answers.predictions.vocabulary
    default = default_left_out(cases, task, training.seed).codes_in(vocabulary, add=True)
    codes = np.where(answers.by_default, default, answers.predictions.codes)
    return replace(answers, predictions=Symbols(codes, vocabulary))
