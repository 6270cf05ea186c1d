"""Answering the items of an experiment: each problem case once, and each condition from its own cases."""

import functools
from dataclasses import replace

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Ints
from biasengine.cases.casebase import CaseBase
from biasengine.evaluation.measures import Measured
from biasengine.evaluation.people.responses import Responses
from biasengine.model.consult import nearest
from biasengine.model.fitted import Fitted
from biasengine.model.last_stage import Remembered, WithLastStage
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet
from biasengine.plugin.tasks import Task

_FITS_KEPT = 32


class ItemAnswerer:
    """Fits plans on the `stored` cases, and answers the items of `responses`.

    Plans that differ only in their last stage on answers share one fit and its votes.
    """

    def __init__(self, responses: Responses, stored: TrainingSet, task: Task, jobs: int) -> None:
        self._measure, self._task, self._jobs = responses.measure, task, jobs
        _, firsts, self._places = np.unique(responses.problem, return_index=True, return_inverse=True)
        problems = responses.cases.take(firsts).unsolved()
        problems = replace(problems, batch=problems.batch.replace(seed=stored.seed))
        self._conditions: list[tuple[TrainingSet, CaseBase, Ints]] = [
            (stored, problems, np.arange(len(firsts)))
        ]
        if name := responses.condition:
            self._conditions = []
            for value in problems.carried[name].distinct()[0]:
                training = TrainingSet(
                    stored.cases.take(stored.cases.carried[name] == value), stored.seed, task
                )
                numbers = np.flatnonzero(problems.carried[name] == value)
                self._conditions.append((training, problems.take(numbers), numbers))
        self._remembered = functools.lru_cache(_FITS_KEPT * len(self._conditions))(
            lambda training, plan: Remembered(Fitted.on(training, plan, task, jobs, more_stages=True))
        )

    def fit_and_answer(self, plan: Plan) -> tuple[Fitted, Answers]:
        """The plan as it is fitted for the last condition, and its answers to all the items."""
        parts = []
        for training, problems, numbers in self._conditions:
            fitted = self._fitted(training, training.settled(plan))
            parts.append((numbers, self._answers(fitted, problems)))
        return fitted, Answers.gather(parts).take(self._places)

    def _fitted(self, training: TrainingSet, plan: Plan) -> Fitted:
        if not plan.answer_stages or plan.answer_stages[-1].implied:
            return Fitted.on(training, plan, self._task, self._jobs)
        return WithLastStage(
            self._remembered(training, replace(plan, answer_stages=plan.answer_stages[:-1])), plan
        )

    def _answers(self, fitted: Fitted, problems: CaseBase) -> Answers:
        stored = fitted.store.whole().cases
        model = Measured(stored, fitted.predict, lambda cases, count: nearest(fitted, cases.batch, count))
        return self._measure.answers(model, problems)
