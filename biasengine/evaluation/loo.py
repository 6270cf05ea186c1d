"""Leave-one-out without fitting once for every case, where that gives the same answers."""

from dataclasses import replace

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.evaluation.baselines import default_left_out
from biasengine.evaluation.design import answers_in_sequence
from biasengine.model import consult
from biasengine.model.fitted import Fitted
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet
from biasengine.plugin.tasks import Task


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
    default = default_left_out(task, training, cases).codes_in(vocabulary, add=True)
    codes = np.where(answers.by_default, default, answers.predictions.codes)
    return replace(answers, predictions=Symbols(codes, vocabulary))
